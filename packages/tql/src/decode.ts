import { fail, LIMITS } from '@headrace/core';

export function refuseTooLarge(): never {
  return fail(
    'flow-too-large',
    `The flow is over ${LIMITS.flowBytes >> 20} MB.`,
    'Split it into several flows.',
  );
}

/** Without a byte order mark, UTF-16 shows as a zero byte in the first character, which is ASCII in TQL. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? 'utf-16be' : 'utf-8';
}

function decodeExactly(bytes: Uint8Array, encoding: string): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** The text of a file in UTF-8, UTF-16 or Windows-1252. Throws a ProblemError for anything else. */
export function decodeTql(bytes: Uint8Array): string {
  if (bytes.length > LIMITS.flowBytes) refuseTooLarge();
  const encoding = encodingOf(bytes);
  const unmarked = encoding === 'utf-8' && bytes[0] !== 0xef;
  const text =
    decodeExactly(bytes, encoding) ?? (unmarked ? decodeExactly(bytes, 'windows-1252') : undefined);
  if (text === undefined || text.includes('\0')) {
    fail(
      'not-text',
      'The file is not text in UTF-8, UTF-16 or Windows-1252.',
      'Save the flow as plain text in UTF-8.',
    );
  }
  return text;
}
