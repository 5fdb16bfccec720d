/**
 * A session holds the proof that its owner gave, never their roles. Those are looked up at each
 * request, so a token that leaves the config takes its sessions with it.
 */
import { randomBytes } from 'node:crypto';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Caller } from '../../../model/identity.ts';
import { hasUsers } from '../../../model/users.ts';
import { CSRF_HEADER, type UiConfig } from '../../../model/ui.ts';
import type { Access } from '../auth.ts';
import { Directory } from '../directory.ts';
import { ApiError } from '../errors.ts';
import { hashToken } from '../token.ts';
import { SealedCookie, type CookieSettings } from './cookies.ts';

const SESSION_LASTS_MS = 12 * 3_600_000;

const proofSchema = z.union([
  z.object({ token: z.string() }),
  z.object({ claims: z.record(z.string(), z.unknown()) }),
]);
type Proof = z.infer<typeof proofSchema>;

const contentsSchema = z.object({ proof: proofSchema, csrf: z.string() });

export interface BrowserSettings extends Access {
  ui?: UiConfig;
  /** For a config with no `ui.sessionSecret`. With neither, sessions end with this process. */
  keptSecret?: string;
}

export class Sessions {
  /** For any other cookie that sign-in needs. */
  readonly sealing: Pick<CookieSettings, 'secret' | 'isHttps'>;
  readonly #cookie: SealedCookie<z.infer<typeof contentsSchema>>;
  readonly #directory: Directory;
  readonly #operatorToken?: string;
  readonly #lastsMs: number;
  /** When each unused link expires, by the hash of its code. */
  readonly #links = new Map<string, number>();

  constructor({ identities = {}, token, ui = {}, keptSecret }: BrowserSettings) {
    this.#directory = new Directory(identities, token);
    this.#operatorToken = hasUsers(identities) ? undefined : token;
    this.#lastsMs = ui.sessionLasts ?? SESSION_LASTS_MS;
    this.sealing = {
      secret: ui.sessionSecret ?? keptSecret ?? this.#operatorToken ?? randomText(),
      isHttps: /^https:/i.test(ui.url ?? ''),
    };
    this.#cookie = new SealedCookie(contentsSchema, {
      ...this.sealing,
      purpose: 'session',
      lastsMs: this.#lastsMs,
      sameSite: 'strict',
    });
  }

  /** Whose cookie this is. SameSite lets in other ports and subdomains, so a write needs more. */
  readonly callerOf = async (request: FastifyRequest): Promise<Caller | undefined> => {
    if (request.headers.authorization?.toLowerCase().startsWith('bearer')) return undefined;
    const session = await this.read(request);
    if (!session || ['GET', 'HEAD'].includes(request.method)) return session?.caller;
    const sent = String(request.headers[CSRF_HEADER]);
    if (hashToken(sent) === hashToken(session.csrf)) return session.caller;
    throw new ApiError(
      'forbidden',
      'The request did not come from a page of this session: reload the page and try again.',
    );
  };

  async read(request: FastifyRequest): Promise<{ caller: Caller; csrf: string } | undefined> {
    const contents = await this.#cookie.read(request);
    try {
      const caller = contents && this.#ownerOf(contents.proof);
      return caller && { caller, csrf: contents.csrf };
    } catch (error) {
      // Claims that the config no longer accepts must lead to the sign-in page, not bar it.
      if (error instanceof ApiError) return undefined;
      throw error;
    }
  }

  async start(reply: FastifyReply, proof: Proof): Promise<void> {
    const caller = this.#ownerOf(proof);
    if (!caller) {
      throw new ApiError('unauthorized', 'That token is not known here: check it and try again.');
    }
    reply.request.caller = caller;
    await this.#cookie.write(reply, { proof, csrf: randomText() });
  }

  end(reply: FastifyReply): void {
    this.#cookie.clear(reply);
  }

  /** A code that signs in the local operator once. Where there are users, there is no such person. */
  newCode(): string | undefined {
    if (this.#operatorToken === undefined) return undefined;
    const code = randomText();
    this.#links.set(hashToken(code), Date.now() + this.#lastsMs);
    return code;
  }

  async redeem(reply: FastifyReply, code: string): Promise<void> {
    const expiresAt = this.#links.get(hashToken(code)) ?? 0;
    this.#links.delete(hashToken(code));
    if (Date.now() >= expiresAt || this.#operatorToken === undefined) {
      const message = 'That link has been used, or has expired: sign in with the token instead.';
      throw new ApiError('unauthorized', message);
    }
    await this.start(reply, { token: this.#operatorToken });
  }

  #ownerOf(proof: Proof): Caller | undefined {
    return 'token' in proof
      ? this.#directory.holderOf(proof.token)
      : this.#directory.subjectOf(proof.claims);
  }
}

function randomText(): string {
  return randomBytes(32).toString('base64url');
}
