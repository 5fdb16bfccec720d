/** Reading replies, for any vendor that speaks JSON. */
import { unescape } from 'node:querystring';
import { z } from 'zod';
import { parseJson } from '../../model/json.ts';
import { VendorError, type ErrorClass } from '../errors.ts';
import type { HttpReply } from './exchange.ts';

const MAX_QUOTE = 400;
/** Anything shorter would match ordinary words. */
const MIN_SECRET_LENGTH = 8;

export function isSuccess({ status }: HttpReply): boolean {
  return status >= 200 && status < 300;
}

/** Undefined for a body that is not JSON, such as a proxy's error page. */
export function jsonOf({ text }: Pick<HttpReply, 'text'>): unknown {
  return parseJson(text);
}

/** A field that a vendor leaves out, or sends as null. */
export function maybe<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return schema.nullish().transform((value) => value ?? undefined);
}

/** The body of a reply to a read. */
export function parseReply<T>(schema: z.ZodType<T>, reply: HttpReply, vendor: string): T {
  const result = schema.safeParse(jsonOf(reply));
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const where = issue ? ` (${z.core.toDotPath(issue.path) || 'body'}: ${issue.message})` : '';
  throw new VendorError('passing', `${vendor} sent a reply that netsaga cannot read${where}.`);
}

/** What a failing status means where the vendor's words say nothing more. */
export function classOf({ status }: HttpReply, isWrite: boolean): ErrorClass {
  if (status === 401) return 'denied';
  if (!isWrite) return status === 403 ? 'denied' : 'passing';
  return status >= 500 || status === 408 ? 'unknown' : 'refused';
}

/** A vendor's words, fit for one line of a message: short, and with no secret echoed back. */
export function quote(words: string, secrets: (string | undefined)[]): string {
  const hidden = patternsOf(secrets).reduce((text, each) => text.replace(each, '[secret]'), words);
  return hidden.replace(/\s+/g, ' ').trim().slice(0, MAX_QUOTE);
}

export function holdsSecret(text: string, secrets: string[]): boolean {
  return patternsOf(secrets).some((pattern) => pattern.test(text));
}

/** A credential may be echoed without the `Bearer` before it, or the URL around it. */
export function withBareForms(secret: string): string[] {
  const password = /^\w+:\/\/[^/:]*:([^/]*)@/.exec(secret)?.[1] ?? '';
  return [secret, secret.replace(/^\w+[ =]/, ''), password, unescape(password)];
}

/** The longest first, since hiding a part of it would leave the rest unrecognised. */
function patternsOf(secrets: (string | undefined)[]): RegExp[] {
  return secrets
    .flatMap((secret = '') => (secret.length >= MIN_SECRET_LENGTH ? secret : []))
    .sort((a, b) => b.length - a.length)
    .map((secret) => new RegExp(secret.replace(/[^a-z\d]/giu, spellingsOf), 'gi'));
}

/** A character as it is, and as JSON, a URL or HTML may escape it. */
function spellingsOf(character: string): string {
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  const code = character.codePointAt(0) ?? 0;
  const spellings = [
    units.map((unit) => `\\\\u${unit}`).join(''),
    Buffer.from(character).toString('hex').replace(/../g, '%$&'),
    `&(?:#0*${code}|#x0*${code.toString(16)}|amp|lt|gt|quot|apos);`,
    String.raw`\\?` + units.map((unit) => `\\u${unit}`).join(''),
  ];
  return `(?:${spellings.join('|')})`;
}
