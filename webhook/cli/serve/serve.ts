import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import type { Identity } from '../../../certs/identity.ts';
import { type ClusterClient, connect } from '../../cluster/client.ts';
import { createApp, createMetricsApp } from '../../server/app.ts';
import { Enforcer } from '../../server/enforcer.ts';
import { LargeReviews } from '../../server/large-reviews/large-reviews.ts';
import { type Listener, listen } from '../../server/listen.ts';
import { createLog } from '../../server/log.ts';
import { createMetrics } from '../../server/metrics.ts';
import { packageRoot } from '../built-in-rules.ts';
import { EXIT, type ExitCode, UsageError } from '../exit.ts';
import type { ServeFlags } from './flags.ts';
import { followRulebook } from './reload.ts';
import { identityFor } from './tls.ts';

export async function serve(flags: ServeFlags): Promise<ExitCode> {
  const stopping = new AbortController();
  // A second signal finds no handler, and ends the process at once.
  for (const name of ['SIGTERM', 'SIGINT']) process.once(name, () => stopping.abort());
  try {
    await run(flags, stopping.signal);
  } catch (error) {
    if (!stopping.signal.aborted) throw error;
  }
  return EXIT.passed;
}

function prepareHeapForCache(): void {
  // V8 lets the garbage of a list grow to several times the live heap, and then keeps the memory.
  setFlagsFromString('--heap-growing-percent=20');
  // Cached objects and reviews are copied by the same code. V8 would learn from the first that all of them live long,
  // and then need a full collection for every few hundred reviews.
  setFlagsFromString('--no-allocation-site-pretenuring');
}

async function run(flags: ServeFlags, signal: AbortSignal): Promise<void> {
  const stopped = once(signal, 'abort');
  const log = createLog(flags.logLevel);
  const metrics = createMetrics(() => enforcer.caches());
  const client = await clientFor(flags);
  if (client) prepareHeapForCache();
  const enforcer: Enforcer = new Enforcer({ client, registration: flags.registration, log, metrics });
  const largeReviews = new LargeReviews(join(packageRoot(), 'dist/large-reviews.cjs'));
  const cleanUp: (() => unknown)[] = [() => enforcer.stop(), () => largeReviews.stop()];
  try {
    cleanUp.push(await followRulebook(flags, { log, metrics, onLoad: (rulebook) => enforcer.use(rulebook) }));

    let webhook: Listener | undefined;
    const onChange = (identity: Identity): void => {
      webhook?.useKeyPair(identity);
      metrics.setCertificateExpiry(identity.notAfter);
      log.info({ notAfter: identity.notAfter }, 'certificate changed');
    };
    const onError = ({ message }: Error): void => log.error({ cause: message }, 'certificate not updated');
    const certificate = await identityFor(flags, client, { onChange, onError, signal });
    cleanUp.push(certificate.stop);
    metrics.setCertificateExpiry(certificate.identity.notAfter);

    const notReady = (): string | undefined => (signal.aborted ? 'shutting down' : enforcer.notReady());
    const app = createApp({ context: () => enforcer.context(), notReady, largeReviews, metrics, log });
    webhook = await listen(app, flags, certificate.identity);
    cleanUp.push(webhook.close);
    const { host, metricsPort: port } = flags;
    const exporter = port === undefined ? undefined : await listen(createMetricsApp(metrics), { host, port });
    cleanUp.push(() => exporter?.close());
    log.info({ url: webhook.url, metricsUrl: exporter?.url, cluster: client?.server ?? null }, 'listening');

    await stopped;
    // The API server learns that we are leaving some time after we do, and calls until then.
    log.info({ seconds: flags.drain / 1000 }, 'draining');
    webhook.shedConnections();
    await sleep(flags.drain);
  } finally {
    for (const step of cleanUp.reverse()) await step();
  }
}

/** Never the user's own kubeconfig by default: trying the server out must not reach a real cluster. */
async function clientFor({ kubeconfig, context }: ServeFlags): Promise<ClusterClient | undefined> {
  if (context && !kubeconfig) throw new UsageError('--context needs --kubeconfig.');
  const inCluster = Boolean(process.env.KUBERNETES_SERVICE_HOST);
  return kubeconfig || inCluster ? connect({ kubeconfig, context, inCluster }) : undefined;
}
