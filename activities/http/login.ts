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
    /** Trades a token that is near its end for a new one, where the vendor offers that. */
    private readonly refresh?: (token: string, visit: Visit) => Promise<Token>,
  ) {}

  /** Sends with the token. If the vendor calls it expired, logs in once more and sends again. */
  async send(visit: Visit, send: (token: string) => Promise<HttpReply>): Promise<HttpReply> {
    const held = this.token(visit);
    const { value, renewAt } = await held;
    const isAgeing = Date.now() >= renewAt;
    if (!isAgeing) {
      const reply = await send(value);
      if (!this.isExpired(reply)) return reply;
    }
    if (this.current === held) {
      const refreshed = isAgeing ? this.refresh?.(value, visit) : undefined;
      this.current = refreshed && this.hold(refreshed.catch(() => this.logIn(visit)));
    }
    return send((await this.token(visit)).value);
  }

  private token(visit: Visit): NonNullable<Login['current']> {
    return (this.current ??= this.hold(this.logIn(visit)));
  }

  private hold(token: Promise<Token>): NonNullable<Login['current']> {
    return token.then(
      ({ value, lifetimeMs }) => ({ value, renewAt: Date.now() + lifetimeMs * RENEW_AT }),
      (error: unknown) => {
        this.current = undefined;
        throw error;
      },
    );
  }
}
