/** Plain text, wiki markup, HTML and Atlassian's document format, as text and its code blocks. */
import { Parser } from 'htmlparser2';
import { isObject } from '../../model/json.ts';

export interface Content {
  text: string;
  blocks: string[];
}

/** Markdown's, Jira's wiki markup's and ServiceNow's, each with what closes it. */
const OPENING = /(`{3,})[\w-]*|\{(code|noformat)(?::[^{}\n]{0,200})?\}|\[code\]/gi;
const HTML = /^\s*<[a-z][a-z\d]*[\s/>]|<pre[\s>]/i;
const HTML_LINES = ['p', 'div', 'li', 'tr', 'pre', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6'];

export function contentOf(source: unknown): Content {
  const { text, blocks } = rawContentOf(source);
  const tidy = tidied(text);
  return {
    text: tidy,
    blocks: (blocks.length > 0 ? blocks.map(tidied) : fencedIn(tidy)).map(trimmed),
  };
}

function rawContentOf(source: unknown): Content {
  if (typeof source === 'string')
    return HTML.test(source) ? fromHtml(source) : { text: source, blocks: [] };
  const blocks: string[] = [];
  return { text: fromAdf(source, blocks), blocks };
}

/** Editors indent with non-breaking spaces, and leave invisible characters behind. */
function tidied(text: string): string {
  return text
    .replace(/\r\n?|\u2028/g, '\n')
    .replace(/[\u00a0\u2007\u202f]/g, ' ')
    .replace(/[\u200b\u2060\ufeff]/g, '');
}

/** Lines are counted from the first that its author sees in the block. */
function trimmed(block: string): string {
  return block.replace(/^[ \t]*\n/, '');
}

function fencedIn(text: string): string[] {
  const blocks: string[] = [];
  const opening = new RegExp(OPENING);
  for (let match; (match = opening.exec(text));) {
    const [, backticks, macro] = match;
    const closing = new RegExp(backticks ?? (macro ? `\\{${macro}\\}` : '\\[/code\\]'), 'gi');
    closing.lastIndex = opening.lastIndex;
    // A block that is never closed runs to the end, as in Markdown.
    const end = closing.exec(text);
    blocks.push(text.slice(opening.lastIndex, end?.index));
    if (!end) break;
    opening.lastIndex = closing.lastIndex;
  }
  return blocks;
}

function fromHtml(html: string): Content {
  const blocks: string[] = [];
  let text = '';
  let isLineStart = true;
  let block: { tag: string; start: number } | undefined;
  const add = (more: string): void => {
    text += more;
    if (more) isLineStart = more.endsWith('\n');
  };
  const parser = new Parser({
    onopentag(tag) {
      if (tag === 'br' || (HTML_LINES.includes(tag) && !isLineStart)) add('\n');
      if (tag === 'pre' || tag === 'code') block ??= { tag, start: text.length };
    },
    ontext(words) {
      // Outside a block, a line break in the source only lays the source out.
      add(block ? words : words.replace(/[\r\n]+/g, isLineStart ? '' : ' '));
    },
    onclosetag(tag) {
      if (tag === block?.tag) {
        const code = text.slice(block.start);
        if (tag === 'pre' || code.includes('\n')) blocks.push(code);
        block = undefined;
      }
      if (HTML_LINES.includes(tag) && !isLineStart) add('\n');
    },
  });
  parser.end(html);
  return { text, blocks };
}

function fromAdf(node: unknown, blocks: string[]): string {
  if (!isObject(node)) return '';
  if (typeof node.text === 'string') return node.text;
  if (node.type === 'hardBreak') return '\n';
  // The editor makes a card of a URL that is pasted into a paragraph.
  if (isObject(node.attrs) && typeof node.attrs.url === 'string') return node.attrs.url;
  const text = [node.content ?? []]
    .flat()
    .map((child) => fromAdf(child, blocks))
    .join('');
  if (node.type === 'codeBlock') blocks.push(text);
  return ['paragraph', 'heading', 'codeBlock'].some((type) => type === node.type)
    ? `${text}\n`
    : text;
}
