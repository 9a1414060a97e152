import type { Command } from 'commander';

export const SETTINGS_HELP = `
Settings are environment variables:
  BESTBOARD_TIME_ZONE      the shop's zone, such as Asia/Seoul; needed once
  BESTBOARD_CONFIG         your JSON file of rankings, currency and limits
  BESTBOARD_DATA_DIR       keys, flags and private servers (default .bestboard)
  HOST, PORT               where to listen (default 127.0.0.1 and 3000)
  DATABASE_URL, REDIS_URL  your own servers, instead of private ones
  KAFKA_BROKERS            also read events from Kafka
  UNLEASH_URL              take flags from Unleash, instead of a file`;

/** Follows a mistake in the arguments with where to look. Commands that are added do not inherit this. */
export function pointToHelp(command: Command, typed = command.name()): void {
  command.showHelpAfterError(`"${typed} --help" shows what it takes.`);
  for (const child of command.commands) pointToHelp(child, `${typed} ${child.name()}`);
}
