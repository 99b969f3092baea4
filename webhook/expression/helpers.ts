/** General functions for rules, which know nothing of storage. */

import type { Fact } from '../kube/facts/fact.ts';
import type { Described } from '../kube/facts/records.ts';
import { closestTo } from '../kube/names.ts';
import { childOf } from '../kube/pointer.ts';
import { undecided } from '../kube/undecided.ts';
import { compareVersions } from '../kube/version.ts';
import { select } from './select.ts';
import { originalOf } from './values.ts';

interface Repeat {
  readonly item: unknown;
  readonly first: unknown;
}

export const REPEAT_FIELDS: Described<Repeat> = {
  item: ['T', 'The item that repeats a value.'],
  first: ['T', 'The first item with that value.'],
};

function repeatsOf(items: readonly unknown[], field: string): Repeat[] {
  const repeats: Repeat[] = [];
  if (items.length < 2) return repeats;
  const firsts = new Map<unknown, unknown>();
  for (const item of items) {
    const value = childOf(originalOf(item), field);
    const first = firsts.get(value);
    if (first !== undefined) repeats.push({ item, first });
    else if (value) firsts.set(value, item);
  }
  return repeats;
}

function firstByOf(items: readonly unknown[], field: string): Map<unknown, unknown> {
  const firsts = new Map<unknown, unknown>();
  for (let index = items.length - 1; index >= 0; index--) firsts.set(select(items[index], field), items[index]);
  return firsts;
}

export const HELPERS: readonly Fact[] = [
  {
    signature: 'repeats(items: list<T>, field: string): list<Repeat<T>>',
    description: 'Each `item` whose field equals that of an earlier one, with the `first`. Empty values do not count.',
    call: (_, items: readonly unknown[], field: string) => repeatsOf(items, field),
  },
  {
    signature: 'firstBy(items: list<T>, field: string): map<T>',
    description: 'For each value of that field, the first item that has it.',
    call: (_, items: readonly unknown[], field: string) => firstByOf(items, field),
  },
  {
    signature: 'unknown(needs: string): dyn',
    description: 'Makes the check unknown, unless the other side of an `&&` or `||` decides it.',
    call: (_, needs: string) => {
      throw undecided(needs);
    },
  },
  {
    signature: 'atLeast(version: string, minimum: string): bool',
    description: 'Compares versions such as `1.35` and `v1.34.3-eks-1`, ignoring suffixes.',
    call: (_, version: string, minimum: string) => compareVersions(version, minimum) >= 0,
  },
  {
    signature: 'closest(word: string, candidates: list<string>): string',
    description: "The candidate whose spelling is closest to the word, or `''` if none is close.",
    call: (_, word: string, candidates: readonly string[]) => closestTo(word, candidates),
  },
];
