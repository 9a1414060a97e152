import { createHash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { describeError, type Logger } from '@bestboard/runtime';
import pLimit from 'p-limit';
import pRetry from 'p-retry';
import pinnedJars from '../../pins/kafka-jars.json' with { type: 'json' };
import { cached, fingerprint } from './cache.ts';
import { findProgram, majorVersion, type Requirement } from './find-program.ts';

const MAVEN_CENTRAL = 'https://repo.maven.apache.org/maven2';
const PARALLEL_DOWNLOADS = 6;
const DOWNLOAD_TIMEOUT_MS = 5 * 60_000;

const JAVA: Requirement = {
  title: 'Java 17 or later',
  executables: ['java'],
  folders: () => (process.env.JAVA_HOME ? [join(process.env.JAVA_HOME, 'bin')] : []),
  accepts: async (path) => (await majorVersion(path)) >= 17,
  conda: { cacheName: 'openjdk', spec: 'openjdk>=17' },
  apt: 'default-jre-headless',
  brew: '--cask temurin',
};

const JVM_OPTIONS = [
  '-Xmx512m',
  // A quick start and a small footprint matter more here than peak speed.
  '-XX:+UseSerialGC',
  '-XX:TieredStopAtLevel=1',
  '-XX:-UsePerfData',
  '-Djava.net.preferIPv4Stack=true',
  '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn',
  '-Dorg.slf4j.simpleLogger.showDateTime=true',
];

/** Installs what is missing. The command runs the Kafka class that is appended to its arguments. */
export async function installKafka(log: Logger): Promise<{ program: string; args: string[] }> {
  const program = await findProgram(JAVA, log);
  const jars = await cached(`kafka-${fingerprint(JSON.stringify(pinnedJars))}`, async (folder) => {
    log.info('Downloading Apache Kafka from Maven Central (45 MB, once)');
    await downloadJars(pinnedJars, folder);
  });
  return { program, args: [...JVM_OPTIONS, '-cp', join(jars, '*')] };
}

/** Fetches each jar, given as its path in the repository and its SHA-256, into `folder`. */
export async function downloadJars(
  jars: Record<string, string>,
  folder: string,
  repository = process.env.BESTBOARD_MAVEN_URL || MAVEN_CENTRAL,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  const limit = pLimit(PARALLEL_DOWNLOADS);
  await limit
    .map(Object.entries(jars), async ([path, sha256]) => {
      const url = `${repository.replace(/\/$/, '')}/${path}`;
      const bytes = await pRetry(() => download(url), { retries: 3 });
      if (createHash('sha256').update(bytes).digest('hex') !== sha256) {
        throw new Error(`${url} does not match its pinned checksum.`);
      }
      await writeFile(join(folder, basename(path)), bytes);
    })
    .finally(() => limit.clearQueue());
}

async function download(url: string): Promise<Buffer> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    throw new Error(`Could not download ${url}: ${describeError((error as Error).cause ?? error)}`);
  }
}
