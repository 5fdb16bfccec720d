/** A document with no markup in it. Whoever writes it out must distrust every string. */

export type Span = string | { code: string };
export type Text = Span | Span[];

export interface Item {
  text: Text;
  /** Makes its list a numbered one. Numbers within a list are consecutive. */
  number?: number;
  below?: Block[];
}

export type Block =
  | { type: 'heading'; level: 1 | 2 | 3; text: Text }
  | { type: 'paragraph'; text: Text }
  /** Its line breaks matter, as in a router's commands. */
  | { type: 'verbatim'; text: string }
  | { type: 'list'; items: Item[] }
  | { type: 'table'; head: string[]; rows: Text[][] };

export function paragraph(text: Text): Block {
  return { type: 'paragraph', text };
}

export function list(items: Item[]): Block[] {
  return items.length === 0 ? [] : [{ type: 'list', items }];
}

export function bullets(texts: Text[]): Block[] {
  return list(texts.map((text) => ({ text })));
}

export function table(head: string[], rows: Text[][]): Block[] {
  return rows.length === 0 ? [] : [{ type: 'table', head, rows }];
}

/** A heading over its blocks, or nothing if there are none. */
export function section(text: string, blocks: Block[], level: 2 | 3 = 2): Block[] {
  return blocks.length === 0 ? [] : [{ type: 'heading', level, text }, ...blocks];
}
