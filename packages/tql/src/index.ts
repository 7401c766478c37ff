export { decodeTql } from './decode.ts';
export { type ParsedTql, type ParseOptions, parseTql } from './parse.ts';
export { printTql } from './print.ts';
export type { TextPosition } from './source-text.ts';
