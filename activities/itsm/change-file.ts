/** What a ticket asks for: its change file, and its planned dates. */
import { readDocument, type Problem } from '../../model/document/index.ts';
import { hashOf } from '../../model/hash.ts';
import { MAX_TITLE } from '../../model/limits.ts';
import { requestSchema } from '../../model/request.ts';
import type { Ticket } from '../../model/ticket.ts';
import { windowSchema, windowSpan } from '../../model/window.ts';
import type { TicketRecord } from './itsm.ts';
import { contentOf } from './rich-text.ts';

const MAX_PROBLEMS = 30;

const OPERATIONS = /(^|[\n{,]) *["']?operations["']? *:/;
/** Ours are dotted and in small letters, which those of a Kubernetes manifest are not. */
const KIND = /\bkind["']? *: *["']?[a-z]+\.[a-z]/;

const fileSchema = requestSchema.partial({ title: true });

export function datesOf({ start, end }: TicketRecord): Pick<Ticket, 'dates' | 'datesProblem'> {
  if (start === undefined && end === undefined) return {};
  if (start === undefined || end === undefined) {
    return { datesProblem: `The ticket has no planned ${start ? 'end' : 'start'} date.` };
  }
  const { data: window, error } = windowSchema.safeParse({ start, end });
  return window
    ? { dates: { window, span: windowSpan(window) } }
    : {
        datesProblem: `The ticket's planned dates make no window. ${error.issues[0]?.message ?? ''}.`,
      };
}

export function fileOf(record: TicketRecord): Ticket['file'] {
  const sources = sourcesOf(record);
  const [source, ...others] = sources;
  if (source === undefined) return undefined;
  const broken = (problems: string[]): Ticket['file'] => ({
    fingerprint: hashOf(sources, 16),
    problems,
  });
  if (others.length > 0)
    return broken([`It holds ${sources.length} change files, and may hold one.`]);

  const reading = readDocument(source, fileSchema);
  if (!reading.ok) return broken(inWords(reading.problems));
  const { title = titleOf(record), window, ...rest } = reading.value;
  const planned = datesOf(record).dates?.window ?? window;
  return {
    fingerprint: hashOf(reading.value, 16),
    request: { ...rest, title, ticket: record.key, ...(planned && { window: planned }) },
    problems: [],
  };
}

/** Whatever is in the field is meant for us. A description may be about anything. */
function sourcesOf({ field, description }: TicketRecord): string[] {
  const own = contentOf(field);
  if (own.text.trim()) return own.blocks.length > 0 ? own.blocks : [own.text];
  const { text, blocks } = contentOf(description);
  if (blocks.length > 0)
    return blocks.filter((block) => OPERATIONS.test(block) || KIND.test(block));
  return OPERATIONS.test(text) && KIND.test(text) ? [text] : [];
}

function titleOf({ title, key }: TicketRecord): string {
  const line = title
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .slice(0, MAX_TITLE)
    .toWellFormed();
  return line.trim() || key;
}

function inWords(problems: Problem[]): string[] {
  const lines = problems
    .slice(0, MAX_PROBLEMS)
    .map(
      ({ line, column, path, message }) =>
        `Line ${line}, column ${column}${path && ` (${path})`}: ${message}`,
    );
  const more = problems.length - lines.length;
  return more > 0 ? [...lines, `And ${more} more.`] : lines;
}
