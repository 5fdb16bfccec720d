/** Whatever a name holds, it stays text. */

const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function hclValue(value: string | number | boolean): string {
  if (typeof value !== 'string') return String(value);
  const text = value.toWellFormed().replace(/["\\]/g, '\\$&').replace(UNPRINTABLE, escaped);
  return `"${text.replace(/([$%])\{/g, '$1$1{')}"`;
}

/** Terraform escapes a `${` in the keys of its addresses. Its old releases, and people, do not. */
export function hclAddress(address: string): string {
  return address.replace(/(?<!\$)\$(?=\{)|(?<!%)%(?=\{)/g, '$&$&');
}

/** For a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** In HCL and in a shell alike. */
export function comment(text: string): string {
  return `# ${text.replace(UNPRINTABLE, escaped)}`.trimEnd();
}

/** Nothing is markup inside a code span whose fence is longer than any run of backticks in it. */
export function markdownCode(text: string): string {
  const runs = text.match(/`+/g) ?? [];
  const fence = '`'.repeat(runs.reduce((most, { length }) => Math.max(most, length), 0) + 1);
  const gap = runs.length > 0 ? ' ' : '';
  return fence + gap + text.replace(UNPRINTABLE, escaped) + gap + fence;
}
