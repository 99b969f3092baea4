import type { IncomingMessage } from 'node:http';

const MIB = 1024 * 1024;
/** An update carries two objects of up to 1.5 MiB, and the API server's JSON spends six bytes on each `<`. */
export const MAX_REVIEW_BYTES = 24 * MIB;
export const MAX_PENDING_BYTES = 2 * MAX_REVIEW_BYTES;
export const TOO_MANY = 'too many large reviews are arriving at once';

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

type BodyReader = (request: IncomingMessage) => Promise<Buffer>;

/** Bounds each body, and the bodies that are still arriving taken together. */
export function createBodyReader(): BodyReader {
  let pending = 0;
  return (request) =>
    new Promise((resolve, reject) => {
      const declared = Number(request.headers['content-length'] ?? 0);
      let chunks: Buffer[] = [];
      let size = 0;
      const release = (): void => {
        request.off('data', take);
        pending -= size;
        size = 0;
        chunks = [];
      };
      const refuse = (status: number, cause: string): void => {
        release();
        reject(new Refusal(status, cause));
      };
      const take = (chunk: Buffer): void => {
        const isFirst = chunks.push(chunk) === 1;
        size += chunk.length;
        pending += chunk.length;
        if (Math.max(size, declared) > MAX_REVIEW_BYTES) refuse(413, `it is larger than ${MAX_REVIEW_BYTES / MIB} MiB`);
        // An ordinary review arrives in one piece, and must not fail because large ones are slow.
        else if (pending > MAX_PENDING_BYTES && !isFirst) refuse(503, TOO_MANY);
      };
      request.on('data', take);
      request.on('error', () => refuse(400, 'the request ended early'));
      request.on('end', () => {
        resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks));
        release();
      });
    });
}
