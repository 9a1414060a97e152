import pg from 'pg';

/** Connection faults, too few resources, a shutdown, a read-only standby, and a conflict to retry. */
const PASSING_FAULT_CLASSES = ['08', '53', '57', '25', '40'];

/** Whether PostgreSQL refused a statement for what it is, so that sending it again cannot help. */
export function isRefusedStatement(error: unknown): boolean {
  return error instanceof pg.DatabaseError && !PASSING_FAULT_CLASSES.includes(error.code?.slice(0, 2) ?? '');
}
