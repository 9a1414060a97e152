import pg from 'pg';

/** Connection faults, too few resources, a lock held too long, a shutdown, a bad disk, a standby, and a conflict. */
const PASSING_FAULT_CLASSES = ['08', '53', '55', '57', '58', '25', '40'];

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

const UNKNOWN_AUTHORITY = /SELF_SIGNED|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)/;

/** A further sentence for an error of connecting, where the URL works in `psql` and the cause is hard to guess. */
export function remedyFor({ code = '' }: { code?: string }): string {
  const unlikePsql = '. Unlike psql, bestboard checks the certificate with sslmode=require too';
  if (UNKNOWN_AUTHORITY.test(code))
    return `${unlikePsql}. Add sslrootcert=/path/to/authority.pem to DATABASE_URL, or use sslmode=no-verify to encrypt without checking`;
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return `${unlikePsql}. Use the host name that it has, or sslmode=verify-ca&uselibpqcompat=true with sslrootcert to check only its authority`;
  return '';
}
