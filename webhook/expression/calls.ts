/** Calls to CEL's and Kubernetes' functions: picks the overload by the types of the values. */
import type { Budget } from './library/function.ts';
import { overloadsOf } from './library.ts';
import { typeNameOf } from './scalars.ts';
import { itemsOf } from './select.ts';
import { exact } from './values.ts';

export type Call = (budget: Budget, values: unknown[]) => unknown;

/** The outermost type of each alternative, or undefined for any. A function checks the items of a list itself. */
function acceptedBy(parameter: string): readonly string[] | undefined {
  const names = parameter.replace(/<.*>/, '').split('|');
  return names.some((name) => name === 'dyn' || name.length === 1) ? undefined : names;
}

export function describeCall(name: string, isMethod: boolean, types: readonly string[]): string {
  return isMethod ? `${types[0]}.${name}(${types.slice(1).join(', ')})` : `${name}(${types.join(', ')})`;
}

const withItems = (value: unknown): unknown => (Array.isArray(value) ? itemsOf(value) : value);

/** `count` includes a method's receiver. */
export function dispatcherFor(name: string, isMethod: boolean, count: number): Call {
  const overloads = overloadsOf(name)
    .filter((overload) => overload.isMethod === isMethod && overload.parameters.length === count)
    .map(({ parameters, result, call }) => ({
      givesList: result.startsWith('list'),
      accepted: parameters.map(acceptedBy),
      call: call as (budget: Budget, ...values: unknown[]) => unknown,
    }));
  return (budget, values) => {
    for (const { accepted, givesList, call } of overloads) {
      let index = 0;
      while (index < count && (accepted[index]?.includes(typeNameOf(values[index])) ?? true)) index++;
      if (index < count) continue;
      const result = call(budget, ...(values.some(Array.isArray) ? values.map(withItems) : values));
      return givesList ? exact(result as unknown[]) : result;
    }
    throw new Error(`no such overload: ${describeCall(name, isMethod, values.map(typeNameOf))}`);
  };
}
