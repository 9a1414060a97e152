import { ledgerTables } from './001-ledger.ts';
import { experimentTables } from './002-experiments.ts';
import { importTables } from './003-imports.ts';
import { journalTables } from './004-journal.ts';
import { streamTables } from './005-streams.ts';
import { importReadings } from './006-import-readings.ts';
import { accessTables } from './007-access.ts';
import { historyTables } from './008-history.ts';
import { kafkaOffsetTable } from './009-kafka-offsets.ts';
import { refundTable } from './010-refunds.ts';

/** In order; a migration's number is its place here. Once released, one is never changed. */
export const MIGRATIONS: readonly string[] = [
  ledgerTables,
  experimentTables,
  importTables,
  journalTables,
  streamTables,
  importReadings,
  accessTables,
  historyTables,
  kafkaOffsetTable,
  refundTable,
];
