import { existsSync, statfsSync } from 'node:fs';
import { totalmem } from 'node:os';

export const POSTGRES_PORT = 5432;
const MB = 1024 * 1024;
const MAX_SHARED_BUFFERS_MB = 2048;
const ROOMY_SHM_MB = 1024;

/** Command-line settings, so that they follow the machine and the release rather than the data. */
export function postgresSettings(overrides: Record<string, string | number> = {}): string[] {
  const memoryBytes = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  const settings = {
    listen_addresses: '',
    // Relative to the data folder, so that no path is too long for a socket.
    unix_socket_directories: '.',
    unix_socket_permissions: '0700',
    port: POSTGRES_PORT,
    max_connections: 200,
    fsync: 'on',
    shared_buffers: `${Math.min(Math.floor(memoryBytes / 4 / MB), MAX_SHARED_BUFFERS_MB)}MB`,
    // Parallel queries allocate in /dev/shm, which has just 64 MB in a container.
    dynamic_shared_memory_type: hasSmallShm() ? 'mmap' : 'posix',
    // After each checkpoint every index page that is touched is logged whole, so keep them rare.
    max_wal_size: '8GB',
    checkpoint_timeout: '15min',
    wal_compression: 'off',
    jit: 'off',
    log_checkpoints: 'off',
    // Statements and error details hold shoppers' ids.
    log_min_error_statement: 'panic',
    log_error_verbosity: 'terse',
    ...overrides,
  };
  return Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
}

function hasSmallShm(): boolean {
  if (!existsSync('/dev/shm')) return false;
  const { bavail, bsize } = statfsSync('/dev/shm');
  return bavail * bsize < ROOMY_SHM_MB * MB;
}
