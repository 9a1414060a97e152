/** What a record's headers say that its value may leave out. */
export interface Headers {
  typeName?: string | undefined;
  eventId?: string | undefined;
  time?: string | undefined;
  valueSchema?: Buffer | undefined;
  keySchema?: Buffer | undefined;
}

/** Takes in one header: a shop's own, or that of CloudEvents, Spring, Debezium's outbox or Confluent. */
export function readHeader(headers: Headers, name: string, value: Buffer): void {
  switch (name.toLowerCase().replace(/[_-]/g, '')) {
    case 'eventtype':
      headers.typeName = value.toString();
      break;
    case 'cetype':
      headers.typeName ??= value.toString();
      break;
    case 'typeid':
      // A Java class, after its package or the class that it is nested in.
      headers.typeName ??= value.toString().split(/[.$]/).at(-1);
      break;
    case 'eventid':
    case 'ceid':
      headers.eventId = value.toString();
      break;
    case 'id':
      headers.eventId ??= value.toString();
      break;
    case 'cetime':
      headers.time = value.toString();
      break;
    case 'valueschemaid':
      headers.valueSchema = value;
      break;
    case 'keyschemaid':
      headers.keySchema = value;
  }
}
