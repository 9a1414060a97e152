const SPECIAL = /[\\\t\n\r]/g;
const ESCAPES: Record<string, string> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' };

/** In the text format of COPY, as are the two below. */
export const COPY_NULL = '\\N';
export const copyText = (text: string) => text.replace(SPECIAL, (special) => ESCAPES[special] ?? special);
export const copyJson = (json: string) => json.replaceAll('\\', '\\\\');
