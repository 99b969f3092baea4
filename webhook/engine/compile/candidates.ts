/** The rules that may apply to an object, so that no other is looked at. */

import { createCel } from '../../expression/cel.ts';
import { BUILT_IN_KINDS, type Kind } from '../../kube/kinds.ts';
import { getOrCreate, perObject } from '../../kube/memo.ts';
import { impliedMatchesOf } from '../../rules/operators.ts';
import type { Match, Rule } from '../../rules/rule.ts';
import type { Rulebook } from '../../rules/rulebook.ts';
import { compileRule, type Program } from './program.ts';

export interface Candidate {
  readonly program: Program;
  /** Its matches that fit the occasion. */
  readonly matches: readonly Match[];
}

/** All that decides on a match, but for the object's labels and pod. */
export interface Occasion {
  readonly kind: Kind;
  readonly hasClaims: boolean;
  readonly request?: { readonly operation: Match['operations'][number]; readonly subresource?: string };
}

export type Misfit = 'request' | 'operation' | 'subresource' | 'claims';

/** For a match of the occasion's kind. */
export function misfitOf(rule: Rule, match: Match, { hasClaims, request }: Occasion): Misfit | undefined {
  if (!request && rule.guard) return 'request';
  if (!match.operations.includes(request?.operation ?? 'CREATE')) return 'operation';
  if ((match.subresource ?? '') !== (request?.subresource ?? '')) return 'subresource';
  return match.perClaim && !hasClaims ? 'claims' : undefined;
}

export function matchesForKind(rule: Rule, kind: Kind): Match[] {
  return [...rule.matches.filter((match) => match.kind === kind), ...impliedMatchesOf(rule, kind)];
}

/** V8 reads a field fastest where all objects have the same fields, and each rule's match is read for each object. */
function inOneShape({ kind, perClaim, podSpecAt, labels, operations, subresource, register, implied }: Match): Match {
  return { kind, perClaim, podSpecAt, labels, operations, subresource, register, implied };
}

const cacheOf = perObject((_: Rulebook) => ({
  cel: createCel(),
  programs: new Map<Rule, Program>(),
  byKind: new Map<Kind, Map<string, readonly Candidate[]>>(),
}));

export function candidatesOf(rulebook: Rulebook, occasion: Occasion): readonly Candidate[] {
  const { cel, programs, byKind } = cacheOf(rulebook);
  const { kind, hasClaims, request } = occasion;
  const claims = hasClaims ? 'claims' : '';
  const key = request ? [claims, request.operation, request.subresource ?? ''].join(' ') : claims;
  const known = byKind.get(kind)?.get(key);
  if (known) return known;
  const candidates: Candidate[] = [];
  for (const rule of rulebook.rules) {
    const matches = matchesForKind(rule, kind).filter((match) => !misfitOf(rule, match, occasion));
    if (matches.length === 0) continue;
    candidates.push({
      program: getOrCreate(programs, rule, () => compileRule(cel, rule, rulebook.config)),
      matches: matches.map(inOneShape),
    });
  }
  // A request may name any kind and subresource, so those without rules are not kept.
  if (candidates.length > 0 || !request || (BUILT_IN_KINDS.has(kind) && !request.subresource))
    getOrCreate(byKind, kind, () => new Map()).set(key, candidates);
  return candidates;
}
