import { distance } from 'fastest-levenshtein';

const MAX_EDITS = 3;

/** The choice that `typed` was most likely meant to be, if any is close. */
export function nearest(typed: string, choices: readonly string[]): string | undefined {
  const word = simplify(typed);
  const ranked = choices
    .map((choice) => ({ choice, edits: edits(word, choice) }))
    .filter(({ edits }) => edits <= MAX_EDITS)
    .sort((a, b) => a.edits - b.edits);
  return ranked[0]?.choice;
}

function edits(word: string, choice: string): number {
  const whole = simplify(choice);
  if (word === whole) return 0;
  // A kind without its provider, or a word cut short, such as "prod".
  if (word === simplify(choice.slice(choice.indexOf('.') + 1))) return 1;
  if (Math.abs(word.length - whole.length) <= MAX_EDITS) {
    const count = distance(word, whole);
    // Any two short words are a few edits apart, so about half of a word must survive.
    if (count <= Math.min(MAX_EDITS, Math.max(word.length, whole.length) / 2)) return count;
  }
  return word.length >= 4 && !choice.includes('.') && whole.startsWith(word) ? MAX_EDITS : Infinity;
}

/** `keep_old_port`, `keep-old-port` and `KeepOldPort` are all the same slip. */
function simplify(word: string): string {
  return word.toLowerCase().replace(/[\s_.-]/g, '');
}
