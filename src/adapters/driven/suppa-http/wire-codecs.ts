import type { CodecSource } from '../../../domain/ports/codecs.js';
import { automationCodec } from './automation-codec.js';
import { compactSchema } from './compact-schema.js';
import { fieldSetCodec } from './field-set-codec.js';
import { formCodec } from './form-codec.js';
import type { ProfileFolder } from './profile-folder.js';

export function wireCodecs(profiles: ProfileFolder): CodecSource {
  return {
    codecsFor: async ({ origin }) => {
      const wire = await profiles.wireFor(origin);
      return {
        links: wire.links ?? {},
        fieldSets: fieldSetCodec(wire),
        automations: automationCodec,
        forms: formCodec,
        compactSchema,
      };
    },
  };
}
