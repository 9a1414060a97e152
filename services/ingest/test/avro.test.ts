import { InputError } from '@bestboard/ranking';
import avro from 'avsc';
import { expect, test } from 'vitest';
import { createAvroReader } from '../src/kafka/values/avro.ts';

const record = (name, fields, more = {}) => ({
  type: 'record',
  name,
  fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
  ...more,
});
const readerOf = (...schemas) => createAvroReader(schemas.map((schema) => JSON.stringify(schema)));
const decimal = { type: 'bytes', logicalType: 'decimal', precision: 9, scale: 2 };

const ORDER = record(
  'OrderCreatedEvent',
  {
    eventId: { type: 'string', 'avro.java.string': 'String' },
    occurredAt: { type: 'long', logicalType: 'local-timestamp-micros' },
    userId: ['null', 'long', 'string'],
    items: {
      type: 'array',
      items: record('Line', { productId: 'long', quantity: 'int', unitPrice: ['null', decimal] }),
    },
  },
  { namespace: 'shop' },
);
/** Written by Apache Avro 1.12's Java library, with its blocking encoder. */
const BY_JAVA = Buffer.from('046a3180e0e99a8ec7a706020a0120d28f808080808080fa010402060080de00', 'hex');

test("Java's record is read with its exact id, decimal and local time", () => {
  expect(readerOf(ORDER)(BY_JAVA)).toEqual({
    recordName: 'OrderCreatedEvent',
    value: {
      eventId: 'j1',
      occurredAt: '2026-04-10T15:04:05.120',
      userId: 5,
      items: [{ productId: '9007199254740993001', quantity: 2, unitPrice: 329.9 }],
    },
  });
});

test('named decimals, enums, maps, recursion and a default that avsc would refuse are read', () => {
  const schema = record('Node', {
    list: { type: 'fixed', name: 'Money', size: 2, logicalType: 'decimal', precision: 4, scale: 1 },
    paid: 'Money',
    weight: record(
      'Scaled',
      { scale: 'int', value: 'bytes' },
      { 'connect.name': 'io.debezium.data.VariableScaleDecimal' },
    ),
    kind: { type: 'enum', name: 'Kind', symbols: ['A', 'B'] },
    tags: { type: 'map', values: ['string', 'boolean'] },
    next: ['null', 'Node'],
  });
  const [list, paid, weight] = [Buffer.of(1, 0), Buffer.of(255, 251), { scale: 1, value: Buffer.of(5) }];
  const node = { list, paid, weight, kind: 'B', tags: { on: false }, next: null };
  const bytes = avro.Type.forSchema(schema as never).toBuffer({ ...node, next: node });
  Object.assign(schema.fields[4], { default: null });
  const plain = { ...node, list: 25.6, paid: -0.5, weight: 0.5 };
  expect(readerOf(schema)(bytes).value).toEqual({ ...plain, next: plain });
});

test('damaged bytes are refused, also where they announce a list of billions', () => {
  const read = readerOf(ORDER);
  for (let length = 0; length < BY_JAVA.length; length++)
    expect(() => read(BY_JAVA.subarray(0, length))).toThrow(InputError);
  const billions = avro.Type.forSchema('long').toBuffer(4e9);
  for (const schema of [
    { type: 'array', items: 'null' },
    { type: 'map', values: 'int' },
  ])
    expect(() => readerOf(schema)(billions)).toThrow('over 1000000 entries');
});
