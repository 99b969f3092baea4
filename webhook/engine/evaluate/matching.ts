/** Whether a rule's `match` selects an object, and why not. */

import { claimSitesOf } from '../../kube/binding/claim-sites.ts';
import { kindOf } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/object.ts';
import { podOf } from '../../kube/pods/workload.ts';
import { describeLabels, matchesSelector } from '../../kube/selector.ts';
import type { Match, Rule } from '../../rules/rule.ts';
import { type Misfit, matchesForKind, misfitOf, type Occasion } from '../compile/candidates.ts';
import type { RequestAttributes } from './evaluation.ts';

type Obstacle = Misfit | 'labels' | 'pod';

export function occasionOf(object: KubeObject, request: RequestAttributes | undefined): Occasion {
  return { kind: kindOf(object), hasClaims: claimSitesOf(object).length > 0, request };
}

function obstacleIn(object: KubeObject, { labels, implied }: Match): Obstacle | undefined {
  if (labels && !matchesSelector({ matchLabels: labels }, object.metadata.labels)) return 'labels';
  return implied === 'Workload' && !podOf(object) ? 'pod' : undefined;
}

/** Of matches that fit the occasion. */
export function firstMatch(matches: readonly Match[], object: KubeObject): Match | undefined {
  for (const match of matches) if (!obstacleIn(object, match)) return match;
  return undefined;
}

const REASONS: Readonly<Record<Obstacle, (match: Match) => string>> = {
  request: () => 'the rule checks admission requests, so it runs only in the webhook, in `plan` and in `rules test`',
  operation: ({ operations }) => `the operation is not ${operations.join(' or ')}`,
  subresource: ({ subresource }) => `the request is not for ${subresource ?? 'the object itself'}`,
  labels: ({ labels }) => `it is not labelled ${describeLabels(labels).join(', ')}`,
  pod: () => 'it holds no whole pod template',
  claims: () => 'it has no claim template and no ephemeral volume',
};

/** Undefined if the rule applies. */
export function whyNotMatched(rule: Rule, object: KubeObject, request?: RequestAttributes): string | undefined {
  const occasion = occasionOf(object, request);
  const { kind } = occasion;
  const reasons = matchesForKind(rule, kind).map((match) => {
    const obstacle = misfitOf(rule, match, occasion) ?? obstacleIn(object, match);
    return obstacle && REASONS[obstacle](match);
  });
  if (reasons.includes(undefined)) return undefined;
  const kinds = new Set([rule.spec.match].flat().flatMap((match) => match.kinds));
  return [...new Set(reasons)].join(', and ') || `${kind} is not among its kinds (${[...kinds].join(', ')})`;
}
