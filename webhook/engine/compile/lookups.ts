import type { Expression } from '../../expression/context.ts';
import { mayCarrySecret, originalOf, visibleForm } from '../../expression/values.ts';
import { requireCoverage } from '../../kube/cluster-state.ts';
import { BUILT_IN_KINDS } from '../../kube/kinds.ts';
import { perObject } from '../../kube/memo.ts';
import { type KubeObject, qualifiedName } from '../../kube/object.ts';
import { operatorEntry, operatorOf } from '../../kube/operators/table.ts';
import { matchesSelector } from '../../kube/selector.ts';
import { undecided } from '../../kube/undecided.ts';
import type { Lookup } from '../../rules/rule-schema.ts';

const visibleForms = perObject((objects: readonly KubeObject[]) => objects.map(visibleForm));

/** A rule that looks up `Workload` or `Claim` may count on the fields of Kubernetes' own kinds. */
const builtInOnly = perObject((objects: readonly KubeObject[]) =>
  objects.some(operatorOf) ? objects.filter((object) => !operatorOf(object)) : objects,
);

/** The lookup's `name`, `namespace` and `key`, compiled. */
export type LookupParts = readonly (Expression | undefined)[];

export function compileLookup(lookup: Lookup, [name, namespace, key]: LookupParts): Expression {
  const { kind, index, labels } = lookup;
  const carriesLabels = (object: KubeObject): boolean =>
    matchesSelector({ matchLabels: labels }, object.metadata.labels);
  const clusterScoped = BUILT_IN_KINDS.get(kind)?.namespaced === false;

  return (context) => {
    const { state } = context;
    const from = originalOf(context.object) as KubeObject;
    if (index !== undefined) {
      requireCoverage(state, kind);
      const wanted = key ? String(key(context)) : '';
      const found = lookup.nearby
        ? state.objects.near(kind, index, wanted, from)
        : state.objects.find(kind, index, wanted);
      const members = operatorEntry(kind) ? found : builtInOnly(found);
      const selected = labels ? members.filter(carriesLabels) : members;
      return mayCarrySecret(kind) ? visibleForms(selected) : selected;
    }
    const wanted = name ? String(name(context)) : '';
    const within = clusterScoped ? undefined : namespace ? String(namespace(context)) : from.metadata.namespace;
    // Nothing offline says whether a custom kind has a namespace, so both are tried.
    const found = state.objects.get(kind, within, wanted, from) ?? state.objects.get(kind, undefined, wanted, from);
    if (found && carriesLabels(found)) return visibleForm(found);
    if (lookup.optional) return null;
    throw undecided(`${kind} ${qualifiedName(within, wanted)}`);
  };
}
