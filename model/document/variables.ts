import type { Flaw, Tree } from './tree.ts';

export type Variables = Readonly<Record<string, string | undefined>>;

const REFERENCE = /\$\$\{|\$\{(?:([A-Za-z_]\w*)\})?/g;

/** Replaces `${NAME}` in every value. The text is parsed by now, so a secret cannot reshape it. */
export function expandVariables(tree: Tree, variables: Variables): Flaw[] {
  switch (tree.type) {
    case 'empty':
      return [];
    case 'list':
      return tree.items.flatMap((item) => expandVariables(item, variables));
    case 'mapping':
      return [...tree.entries.values()].flatMap(({ value }) => expandVariables(value, variables));
    case 'text': {
      const messages: string[] = [];
      tree.text = tree.text.replace(REFERENCE, (match, name: string | undefined) => {
        if (match === '$${') return '${';
        const value = name === undefined ? undefined : variables[name];
        if (typeof value === 'string' && value !== '') return value;
        messages.push(
          name === undefined
            ? 'Write a variable as ${NAME}, and a literal "${" as "$${".'
            : `The environment variable ${name} is ${value === '' ? 'empty' : 'not set'}.`,
        );
        return match;
      });
      return messages.map((message) => ({ offset: tree.offset, message }));
    }
  }
}
