/** JSONPath that starts at a name, such as `podSpec.volumes[*]`. */
// biome-ignore lint/correctness/noNodejsModules: few paths need jsonpath-plus, so it waits for the first that does.
import { createRequire } from 'node:module';
import type * as jsonpath from 'jsonpath-plus';
import { childOf, type Segment, valueAt } from '../kube/pointer.ts';
import type { Context } from './context.ts';
import { itemOf } from './select.ts';
import { guardedForm, isSecretMap, originalOf } from './values.ts';

/** A node by its parent, which locates scalars too. */
export interface Slot {
  readonly holder: object;
  readonly key: Segment;
}

export interface Selected {
  readonly value: unknown;
  readonly slot?: Slot;
}

/** `$` stands for `object`. */
export function splitPath(path: string): { readonly root: string; readonly steps: string } {
  const root = /^(\$|[A-Za-z_]\w*)/.exec(path)?.[0] ?? '';
  return { root: root === '$' ? 'object' : root, steps: path.slice(root.length) };
}

interface Match {
  readonly value: unknown;
  readonly parent: object | null;
  readonly parentProperty: Segment;
}

function selectionOf({ value, parent, parentProperty: key }: Match): Selected {
  if (!parent) return { value: guardedForm(value), slot: undefined };
  // A Secret's value is read through its parent's getters, which notice that.
  const seen = itemOf(parent, isSecretMap(parent) ? childOf(guardedForm(parent), key) : guardedForm(value));
  return { value: seen, slot: { holder: parent, key } };
}

let library: typeof jsonpath | undefined;

function search(json: object, steps: string): Match[] {
  library ??= createRequire(import.meta.filename)('jsonpath-plus') as typeof jsonpath;
  // Without `eval`, a path can only select: conditions are CEL.
  return library.JSONPath({ path: `$${steps}`, json, eval: false, resultType: 'all' });
}

/** Fields, and at the end `[*]`. Nearly every path is of this form, and JSONPath costs more than the rest of a rule. */
const LIST_PATH = /^((?:\.[A-Za-z]\w*)*)\[\*\]$/;

export function compileSteps(steps: string): (root: unknown) => Selected[] {
  const fields = LIST_PATH.exec(steps)?.[1]?.split('.').slice(1);
  return (root) => {
    const json = originalOf(root);
    if (typeof json !== 'object' || json === null) return [];
    const list = fields && valueAt(json, fields);
    if (fields && list === undefined) return [];
    if (!Array.isArray(list))
      return search(json, steps)
        .filter(({ value }) => value !== null)
        .map(selectionOf);
    const selected: Selected[] = [];
    for (let index = 0; index < list.length; index++)
      if (list[index] !== null) selected.push(selectionOf({ value: list[index], parent: list, parentProperty: index }));
    return selected;
  };
}

export function compilePath(path: string): (context: Context) => Selected[] {
  const { root, steps } = splitPath(path);
  const select = compileSteps(steps);
  return (context) => select(context.get(root));
}
