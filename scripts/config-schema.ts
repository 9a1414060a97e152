// Prints config/bestboard.schema.json. `npm run config:schema` writes it.
import { configFileSchema } from '@bestboard/ranking';
import { z } from 'zod';

const schema = z.toJSONSchema(configFileSchema.meta({ title: 'bestboard config file' }), {
  io: 'input',
  // The draft that every editor knows.
  target: 'draft-7',
  // Validators divide in floating point, and would refuse 0.7 as no multiple of 0.001.
  override: ({ jsonSchema }) => delete jsonSchema.multipleOf,
});
console.log(JSON.stringify(schema, null, 2));
