/** What the annotations of Helm and Argo CD say of when an object is applied, and when it is deleted. */
import type { KubeObject } from './object.ts';

export interface SyncStep {
  readonly hook: 'argo' | 'helm' | '';
  readonly events: readonly string[];
  readonly deletePolicies: readonly string[];
  readonly phase: number;
  readonly wave: number;
  readonly argo: boolean;
}

const ARGO = 'argocd.argoproj.io/';

/** Argo CD runs Helm's install and upgrade hooks as its own. */
const PHASES: Readonly<Record<string, number>> = {
  PreSync: -1,
  'pre-install': -1,
  'pre-upgrade': -1,
  Sync: 0,
  PostSync: 1,
  'post-install': 1,
  'post-upgrade': 1,
};

const AFTER_SYNC = 2;

const UNMARKED: SyncStep = { hook: '', events: [], deletePolicies: [], phase: 0, wave: 0, argo: false };

const isMark = (key: string): boolean => key.startsWith(ARGO) || key.startsWith('helm.sh/hook');

export function syncStepOf({ metadata }: KubeObject): SyncStep {
  if (!metadata.annotations && !metadata.labels) return UNMARKED;
  const { annotations = {}, labels = {} } = metadata;
  if (!Object.keys(annotations).some(isMark) && !Object.keys(labels).some(isMark)) return UNMARKED;
  const listed = (key: string): string[] =>
    (annotations[key] ?? '')
      .split(',')
      .map((word) => word.trim())
      .filter(Boolean);
  const [argoEvents, helmEvents] = [listed(`${ARGO}hook`), listed('helm.sh/hook')];
  const events = (argoEvents.length > 0 ? argoEvents : helmEvents).filter((event) => event !== 'Skip');
  const phases =
    argoEvents.length + helmEvents.length === 0
      ? [0]
      : events.map((event) => (Object.hasOwn(PHASES, event) ? Number(PHASES[event]) : AFTER_SYNC));
  const wave = [`${ARGO}sync-wave`, 'helm.sh/hook-weight']
    .map((key) => annotations[key])
    .find((text) => /^[+-]?\d{1,15}$/.test(text ?? ''));
  return {
    hook: events.length === 0 ? '' : argoEvents.length > 0 ? 'argo' : 'helm',
    events,
    deletePolicies: [...listed(`${ARGO}hook-delete-policy`), ...listed('helm.sh/hook-delete-policy')],
    phase: Math.min(AFTER_SYNC, ...phases),
    wave: Number(wave ?? 0),
    argo: [annotations, labels].some((keys) => Object.keys(keys).some((key) => key.startsWith(ARGO))),
  };
}
