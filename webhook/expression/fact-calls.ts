/** Calls from CEL to the facts of kube/ and to the general helpers. */

import type { ClusterState } from '../kube/cluster-state.ts';
import { type Fact, nameOfFact } from '../kube/facts/fact.ts';
import { FACTS } from '../kube/facts/facts.ts';
import { getOrCreate } from '../kube/memo.ts';
import type { KubeObject } from '../kube/object.ts';
import { childOf } from '../kube/pointer.ts';
import type { Context, Expression } from './context.ts';
import { asClaim, asObject } from './fact-arguments.ts';
import { HELPERS } from './helpers.ts';
import { isSecretMap, noteSecretRead, originalOf, secretReadCount } from './values.ts';

export const FUNCTIONS: ReadonlyMap<string, Fact> = new Map([
  ...FACTS,
  ...HELPERS.map((helper) => [nameOfFact(helper), helper] as const),
]);

function workloadFor({ embeddedPod }: Context, value: unknown): unknown {
  return embeddedPod && childOf(value, 'metadata') === embeddedPod.metadata ? embeddedPod : value;
}

const asIs = (value: unknown): unknown => value;

function parametersOf({ signature }: Fact): string[] {
  return signature.slice(signature.indexOf('(') + 1, signature.lastIndexOf('):')).split(', ');
}

function takerFor(parameter: string): (value: unknown, context: Context) => unknown {
  const judgedIn = ({ object }: Context): KubeObject => originalOf(object) as KubeObject;
  if (parameter.endsWith(': PersistentVolumeClaim')) return (value, context) => asClaim(value, judgedIn(context));
  if (parameter === 'workload: Object')
    return (value, context) => asObject(workloadFor(context, value), judgedIn(context));
  return /: (Object|StorageClass|PersistentVolume)$|^cluster: /.test(parameter)
    ? (value, context) => asObject(value, judgedIn(context))
    : asIs;
}

type FactCall = (context: Context, first: unknown, second: unknown, third: unknown) => unknown;

const callers = new Map<Fact, FactCall>();

/** Rule after rule asks the same of one object, so the context keeps the last answer of each fact. */
function callerOf(fact: Fact): FactCall {
  const call = fact.call as (state: ClusterState, ...values: unknown[]) => unknown;
  const [takeFirst = asIs, takeSecond = asIs, takeThird = asIs] = parametersOf(fact).map(takerFor);
  const slot = callers.size;
  return (context, first, second, third) => {
    const { state, embeddedPod, answers } = context;
    const last = answers?.[slot];
    if (
      last &&
      first === last.first &&
      second === last.second &&
      third === last.third &&
      embeddedPod === last.embeddedPod
    )
      return last.answer;
    const secretReads = secretReadCount();
    const subject = originalOf(first);
    if (fact.secret && isSecretMap(childOf(subject, 'holder'))) noteSecretRead();
    const result = call(
      state,
      takeFirst(subject, context),
      takeSecond(originalOf(second), context),
      takeThird(originalOf(third), context),
    );
    const answer = typeof result === 'number' ? BigInt(result) : result;
    // Each read of a Secret must be counted.
    if (answers && secretReadCount() === secretReads) answers[slot] = { first, second, third, embeddedPod, answer };
    return answer;
  };
}

export function callOf(fact: Fact): FactCall {
  return getOrCreate(callers, fact, callerOf);
}

export function compileFact(fact: Fact, [first, second, third, ...rest]: readonly Expression[]): Expression {
  if (rest.length > 0) throw new Error(`${nameOfFact(fact)} is called with too many arguments`);
  const call = callOf(fact);
  return (context) => call(context, first?.(context), second?.(context), third?.(context));
}
