import type { Visit } from '../visit.ts';
import type { HttpReply } from './exchange.ts';

export interface Token {
  value: string;
  lifetimeMs: number;
}

/** Renewed at this share of its life, so that it cannot expire on the way. */
const RENEW_AT = 0.9;

/** One token for an account, however many activities want it at once. */
export class Login {
  private current?: Promise<{ value: string; renewAt: number }>;

  constructor(
    private readonly logIn: (visit: Visit) => Promise<Token>,
    private readonly isExpired: (reply: HttpReply) => boolean,
  ) {}

  /** Sends with the token. If the vendor calls it expired, logs in once more and sends again. */
  async send(visit: Visit, send: (token: string) => Promise<HttpReply>): Promise<HttpReply> {
    const held = this.token(visit);
    const { value, renewAt } = await held;
    if (Date.now() < renewAt) {
      const reply = await send(value);
      if (!this.isExpired(reply)) return reply;
    }
    if (this.current === held) this.current = undefined;
    return send((await this.token(visit)).value);
  }

  private token(visit: Visit): NonNullable<Login['current']> {
    this.current ??= this.logIn(visit).then(
      ({ value, lifetimeMs }) => ({ value, renewAt: Date.now() + lifetimeMs * RENEW_AT }),
      (error: unknown) => {
        this.current = undefined;
        throw error;
      },
    );
    return this.current;
  }
}
