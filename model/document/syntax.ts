import { Composer, Lexer, Parser } from 'yaml';
import type { CST, Document, ErrorCode, LineCounter, YAMLError } from 'yaml';
import { Refusal } from './tree.ts';
import type { Flaw } from './tree.ts';

export const MAX_DEPTH = 50;
export const TOO_DEEP = `This is nested more than ${MAX_DEPTH} levels deep.`;

const QUOTE_IT = 'If this is a value, put it in quotes';

/** Where the parser's own words would puzzle someone who has not read the YAML specification. */
const PLAIN_WORDS: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'Indent with spaces, not tabs',
  BLOCK_AS_IMPLICIT_KEY:
    'A value cannot hold ": ". Put it in quotes, or check the indentation of the next line',
  MULTILINE_IMPLICIT_KEY: 'Expected "key: value", with a space after the colon',
  BAD_SCALAR_START: `YAML reserves this character. ${QUOTE_IT}`,
  BAD_DQ_ESCAPE: 'A backslash in double quotes starts an escape. Use single quotes',
  TAG_RESOLVE_FAILED: `YAML reads "!" as a tag. ${QUOTE_IT}`,
};

/** The codes whose messages never repeat the text. */
const DISCREET: readonly ErrorCode[] = ['BAD_INDENT', 'MISSING_CHAR'];

export function parseSyntax(
  text: string,
  lines: LineCounter,
  { confidential = false, typedScalars = false },
): { document: Document.Parsed; flaws: Flaw[] } {
  // The failsafe schema reads every scalar as text, so `0123` and `no` stay as they were typed.
  // Duplicate keys are found later, since the parser's own check takes quadratic time.
  const composer = new Composer({ schema: typedScalars ? 'core' : 'failsafe', uniqueKeys: false });
  let document: Document.Parsed | undefined;
  for (const next of composer.compose(tokensOf(text, lines))) {
    if (isBlank(next)) continue;
    if (document) {
      throw new Refusal('A second document starts here. Keep one to a file.', next.range[0]);
    }
    document = next;
  }
  if (!document) throw new Refusal('The file is empty.');

  // One slip often trips the parser several times on its line.
  const byLine = new Map<number, Flaw>();
  for (const error of [...document.errors, ...document.warnings.filter(isUnknownTag(text))]) {
    const [offset] = error.pos;
    const { line } = lines.linePos(offset);
    if (!byLine.has(line)) byLine.set(line, { offset, message: `${words(error, confidential)}.` });
  }
  return { document, flaws: [...byLine.values()] };
}

/** Feeds the parser by hand, to give up on deep nesting before anything recurses into it. */
function* tokensOf(text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH) throw new Refusal(TOO_DEEP, parser.offset);
  }
  yield* parser.end();
}

function isBlank({ contents, errors }: Document.Parsed): boolean {
  return errors.length === 0 && (contents === null || contents.range[0] === contents.range[1]);
}

/** The standard tags, such as `!!int`, change nothing here. Any other would swallow a word. */
function isUnknownTag(text: string): (warning: YAMLError) => boolean {
  return ({ code, pos }) =>
    code === 'TAG_RESOLVE_FAILED' &&
    !/^!!(int|float|bool|null|timestamp)$/.test(text.slice(...pos));
}

function words({ code, message }: YAMLError, confidential: boolean): string {
  if (confidential && !DISCREET.includes(code)) {
    return PLAIN_WORDS[code] ?? `This is not valid YAML. ${QUOTE_IT}`;
  }
  return PLAIN_WORDS[code] ?? message.slice(0, 200);
}
