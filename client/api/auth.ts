import { createHash, timingSafeEqual } from 'node:crypto';
import { ApiError } from './errors.ts';

const LOCAL_OPERATOR = 'operator';

/** Hashing first makes the lengths equal, so that not even the token's length can be timed. */
function digestOf(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}

/** Who is calling. This is the one place that decides. */
export function authenticate(authorization: string | undefined, token: string): string {
  const [, presented] = /^Bearer +(.+)$/i.exec(authorization ?? '') ?? [];
  if (presented !== undefined && timingSafeEqual(digestOf(presented), digestOf(token))) {
    return LOCAL_OPERATOR;
  }
  throw new ApiError(
    'unauthorized',
    "The token is missing or wrong: set NETSAGA_TOKEN to the server's, or send it as `Authorization: Bearer TOKEN`.",
  );
}
