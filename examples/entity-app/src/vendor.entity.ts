import { BaseEntity, Column, Entity } from '@suppa/sdk';

@Entity({ name: 'Vendors', importKeyFields: ['code'] })
export class Vendor extends BaseEntity {
  @Column({ type: 'text', nullable: false, unique: true })
  code!: string;

  // Wrong on purpose, for the gate to find: a default is SQL, so it should be "'UAH'".
  @Column({ type: 'text', default: 'UAH' })
  currency!: string;
}
