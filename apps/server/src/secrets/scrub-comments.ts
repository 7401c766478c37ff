import { splitPassword } from '@headrace/connectors/catalog';
import type { FlowDocument } from '@headrace/core';
import { blankPasswords } from './blank-passwords.ts';

const URL_TAIL = /:\/\/[^\s'"]{1,2000}/g;

function scrub(text: string): string {
  return blankPasswords(text, '***').replace(URL_TAIL, (url) => splitPassword(url).url);
}

/** TQL files often keep an old connection in a comment. Nothing can use its password, so it is blanked. */
export function scrubComments({ tql, nodes, variables }: FlowDocument): void {
  const lists = [
    tql?.above,
    tql?.beforeEnd,
    tql?.afterEnd,
    ...[...nodes, ...variables].map((each) => each.tql?.above),
  ];
  for (const remarks of lists) {
    remarks?.forEach((remark, index) => {
      remarks[index] = scrub(remark);
    });
  }
  for (const comment of nodes.flatMap((node) => node.tql?.comments ?? [])) comment.text = scrub(comment.text);
}
