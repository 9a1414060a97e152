import { installKafka, run } from '@bestboard/local-stack';
import { createLogger } from '@bestboard/runtime';

export interface JavaProduction {
  brokers: string[];
  topic: string;
  /** One record each, so none may hold a line break. */
  messages: string[];
  compression: 'none' | 'gzip' | 'snappy' | 'lz4' | 'zstd';
}

/** Sends records with Kafka's own console producer, so that they are compressed as a Java shop's are. */
export async function produceWithJava({
  brokers,
  topic,
  messages,
  compression,
}: JavaProduction): Promise<void> {
  const { program, args } = await installKafka(createLogger('warn'));
  const producer = ['-Dfile.encoding=UTF-8', 'org.apache.kafka.tools.ConsoleProducer'];
  const options = [
    '--bootstrap-server',
    brokers.join(),
    '--topic',
    topic,
    '--compression-codec',
    compression,
  ];
  // The console's default of 3 retries can run out while a new topic has no leader yet.
  const patience = ['--message-send-max-retries', '100', '--request-timeout-ms', '30000'];
  await run(program, [...args, ...producer, ...options, ...patience], { input: `${messages.join('\n')}\n` });
}
