import { EntityModule } from '@suppa/sdk';
import { Vendor } from './vendor.entity.js';

export const vendorsSchema = EntityModule.forFeature({ entities: [Vendor] });
