/** A change's report: as data (`reportOf`), as blocks for any markup (`outlineOf`), and as Markdown. */
import { toMarkdown } from './markdown.ts';
import { outlineOf } from './outline.ts';
import type { Report } from './report.ts';

export { reportOf, reportSchema, type Report } from './report.ts';
export { outlineOf };

export function reportInMarkdown(report: Report): string {
  return toMarkdown(outlineOf(report));
}
