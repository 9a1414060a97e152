import pg from 'pg';

/** Connection faults, too few resources, a shutdown, a read-only standby, and a conflict to retry. */
const PASSING_FAULT_CLASSES = ['08', '53', '57', '25', '40'];

/** Whether PostgreSQL refused a statement for what it is, so that sending it again cannot help. */
export function isRefusedStatement(error: unknown): boolean {
  return error instanceof pg.DatabaseError && !PASSING_FAULT_CLASSES.includes(error.code?.slice(0, 2) ?? '');
}

/** A bad value, a broken constraint, and a value past a limit. */
const BAD_DATA_CLASSES = ['22', '23', '54'];

/** Whether the values were at fault, unlike a missing table or privilege, which would refuse any values. */
export function isRefusedData(error: unknown): error is Error & { code: string } {
  return error instanceof pg.DatabaseError && BAD_DATA_CLASSES.includes(error.code?.slice(0, 2) ?? '');
}
