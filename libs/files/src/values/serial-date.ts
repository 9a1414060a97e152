const SERIAL_OF_1970 = 25_569;
const SECONDS_PER_DAY = 86_400;

/** A spreadsheet's count of days since 1900, as a date whose UTC fields are the wall-clock time. */
export function dateOfSerial(serial: number): Date {
  return new Date(Math.round((serial - SERIAL_OF_1970) * SECONDS_PER_DAY) * 1000);
}

/** From 1970 to 2099. Any other number in a time column is not a serial date. */
export function isLikelySerial(number: number): boolean {
  return number >= SERIAL_OF_1970 && number < 73_051;
}
