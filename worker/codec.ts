import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { DataConverter, Payload } from '@temporalio/common';

/** Payloads below this size stay JSON, which Temporal's own tools can show. */
const COMPRESS_FROM_BYTES = 4096;
const ENCODING = 'binary/gzip';
const INNER_ENCODING = 'inner-encoding';

const compress = promisify(gzip);
const expand = promisify(gunzip);

async function encode(payload: Payload): Promise<Payload> {
  const { data, metadata } = payload;
  if (!data || !metadata?.encoding || data.length < COMPRESS_FROM_BYTES) return payload;
  return {
    metadata: { ...metadata, encoding: Buffer.from(ENCODING), [INNER_ENCODING]: metadata.encoding },
    data: await compress(data),
  };
}

async function decode(payload: Payload): Promise<Payload> {
  const { [INNER_ENCODING]: inner, encoding, ...rest } = payload.metadata ?? {};
  if (!payload.data || !inner || Buffer.from(encoding ?? []).toString() !== ENCODING)
    return payload;
  return { metadata: { ...rest, encoding: inner }, data: await expand(payload.data) };
}

/** Keeps a large plan under Temporal's 2 MB limit. Every client and worker must use it. */
export const dataConverter: DataConverter = {
  payloadCodecs: [
    {
      encode: (payloads) => Promise.all(payloads.map(encode)),
      decode: (payloads) => Promise.all(payloads.map(decode)),
    },
  ],
};
