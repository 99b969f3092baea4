import type { ServerResponse } from 'node:http';
import express, { type Express, type NextFunction, type Request, type RequestHandler, type Response } from 'express';
import { handleReview, type Webhook } from '../admission/handler.ts';
import type { AdmissionContext } from '../admission/result.ts';
import { MalformedReview } from '../admission/review.ts';
import { createBodyReader, Refusal } from './body.ts';
import { LARGE_REVIEW_BYTES, type LargeReviews } from './large-reviews/large-reviews.ts';
import { type Log, logDecision } from './log.ts';
import type { Metrics } from './metrics.ts';
import { together } from './together.ts';

interface AppOptions {
  /** Asked once for each review, so that a reload never changes the rules halfway through one. */
  readonly context: () => AdmissionContext;
  /** Why no reviews should be sent here just now, if there is a reason. */
  readonly notReady: () => string | undefined;
  readonly largeReviews: LargeReviews;
  readonly metrics: Metrics;
  readonly log: Log;
}

export function createApp({ context, notReady, largeReviews, metrics, log }: AppOptions): Express {
  const readBody = createBodyReader();

  function reviews(webhook: Webhook): RequestHandler {
    return async (incoming, response) => {
      const body = await readBody(incoming);
      const started = performance.now();
      await together();
      const { request, result, answer } = await (body.length < LARGE_REVIEW_BYTES
        ? handleReview(webhook, body.toString(), context())
        : largeReviews.handle(webhook, body, context()));
      send(response, 200, answer, 'application/json');
      const milliseconds = performance.now() - started;
      metrics.countReview(webhook, result, milliseconds);
      logDecision(log, webhook, request, result, milliseconds);
    };
  }

  // A failure of ours is an HTTP error and never a denial, so that the registration's failurePolicy decides.
  function fail(error: unknown, _request: Request, response: Response, _next: NextFunction): void {
    const status = error instanceof Refusal ? error.status : error instanceof MalformedReview ? 400 : 500;
    metrics.countRefusal(status);
    if (status === 500) {
      log.error({ stack: framesOf(error) }, 'review failed');
      send(response, status, 'stowguard failed on this review; its log says where.\n');
      return;
    }
    const { message: cause } = error as Error;
    log.warn({ status, cause }, 'review refused');
    send(response, status, `Cannot read this AdmissionReview: ${cause}.\n`);
  }

  return bareApp()
    .post('/validate', reviews('validate'))
    .post('/mutate', reviews('mutate'))
    .get('/healthz', (_request, response) => send(response, 200, 'ok\n'))
    .get('/readyz', (_request, response) => {
      const reason = notReady();
      send(response, reason ? 503 : 200, `${reason ?? 'ok'}\n`);
    })
    .use(notFound('POST /validate, POST /mutate, GET /healthz and GET /readyz'))
    .use(fail);
}

export function createMetricsApp({ registry }: Metrics): Express {
  return bareApp()
    .get('/metrics', async (_request, response) => send(response, 200, await registry.metrics(), registry.contentType))
    .use(notFound('GET /metrics'));
}

function bareApp(): Express {
  return express().disable('x-powered-by');
}

function notFound(routes: string): RequestHandler {
  return (_request, response) => send(response, 404, `This port serves ${routes}.\n`);
}

/** Express's own `send` would hash every body for an ETag. */
function send(response: ServerResponse, status: number, body: string, type = 'text/plain; charset=utf-8'): void {
  response.writeHead(status, { 'content-type': type, 'content-length': Buffer.byteLength(body) }).end(body);
}

/** The stack without the message, which might quote a Secret. */
function framesOf(error: unknown): string {
  return error instanceof Error ? `${error.name}${error.stack?.slice(String(error).length) ?? ''}` : typeof error;
}
