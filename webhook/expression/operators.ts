/** CEL's operators, but for those that may leave an operand unread. Each throws on operands that it is not for. */
import { perObject } from '../kube/memo.ts';
import { compare, equals } from './compare.ts';
import { type Budget, CHARACTER } from './library/function.ts';
import { checkedInt, typeNameOf, Uint } from './scalars.ts';
import { hasKey, isMap, itemsOf } from './select.ts';
import type { Operator } from './syntax/tree.ts';
import { Duration, Timestamp } from './time.ts';
import { exact } from './values.ts';

export type Operation = (left: unknown, right: unknown, budget: Budget) => unknown;

/** Shorter texts are joined free of charge. */
const LONG_TEXT = 1_000_000;

function noSuchOverload(operator: string, left: unknown, right: unknown): never {
  throw new Error(`no such overload: ${typeNameOf(left)} ${operator} ${typeNameOf(right)}`);
}

function arithmetic(
  operator: string,
  ofInts: (left: bigint, right: bigint) => bigint,
  ofDoubles?: (left: number, right: number) => number,
  ofOthers?: Operation,
): Operation {
  return (left, right, budget) => {
    if (typeof left === 'bigint' && typeof right === 'bigint') return checkedInt(ofInts(left, right));
    if (ofDoubles && typeof left === 'number' && typeof right === 'number') return ofDoubles(left, right);
    if (left instanceof Uint && right instanceof Uint) return new Uint(ofInts(left.value, right.value));
    return ofOthers?.(left, right, budget) ?? noSuchOverload(operator, left, right);
  };
}

function add(left: unknown, right: unknown, budget: Budget): unknown {
  if (typeof left === 'string' && typeof right === 'string') {
    if (left.length + right.length > LONG_TEXT) budget.spend((left.length + right.length) * CHARACTER);
    return left + right;
  }
  if (Array.isArray(left) && Array.isArray(right)) {
    budget.spend(left.length + right.length);
    return exact([...itemsOf(left), ...itemsOf(right)]);
  }
  if (left instanceof Uint8Array && right instanceof Uint8Array) {
    budget.spend((left.length + right.length) * CHARACTER);
    return Buffer.concat([left, right]);
  }
  if (left instanceof Duration && right instanceof Timestamp) return add(right, left, budget);
  if (!(right instanceof Duration)) return undefined;
  if (left instanceof Timestamp) return new Timestamp(left.nanos + right.nanos, left.zone);
  return left instanceof Duration ? new Duration(left.nanos + right.nanos) : undefined;
}

function subtract(left: unknown, right: unknown, budget: Budget): unknown {
  if (left instanceof Timestamp && right instanceof Timestamp) return new Duration(left.nanos - right.nanos);
  return right instanceof Duration ? add(left, new Duration(-right.nanos), budget) : undefined;
}

function quotient(left: bigint, right: bigint): bigint {
  if (right === 0n) throw new Error('division by zero');
  return left / right;
}

const setOf = perObject((list: readonly unknown[]) => new Set(list));

/** A loop may test each of its items against one long list. */
function includes(list: readonly unknown[], item: string): boolean {
  return list.length < 64 ? list.includes(item) : setOf(list).has(item);
}

function isIn(item: unknown, holder: unknown, budget: Budget): boolean {
  if (!Array.isArray(holder)) return isMap(holder) ? hasKey(holder, item) : noSuchOverload('in', item, holder);
  return typeof item === 'string'
    ? includes(holder, item)
    : itemsOf(holder).some((other) => equals(item, other, budget));
}

function ordering(holds: (left: bigint | number, right: bigint | number) => boolean): Operation {
  return (left, right, { isPolicy }) => {
    if (typeof left === 'bigint' && typeof right === 'bigint') return holds(left, right);
    const order = compare(left, right);
    if (isPolicy && Number.isNaN(order)) throw new Error('NaN has no order');
    return holds(order, 0);
  };
}

export const OPERATIONS: Readonly<Record<Exclude<Operator, '&&' | '||'>, Operation>> = {
  '==': equals,
  '!=': (left, right, budget) => !equals(left, right, budget),
  '<': ordering((left, right) => left < right),
  '<=': ordering((left, right) => left <= right),
  '>': ordering((left, right) => left > right),
  '>=': ordering((left, right) => left >= right),
  in: isIn,
  '+': arithmetic(
    '+',
    (a, b) => a + b,
    (a, b) => a + b,
    add,
  ),
  '-': arithmetic(
    '-',
    (a, b) => a - b,
    (a, b) => a - b,
    subtract,
  ),
  '*': arithmetic(
    '*',
    (a, b) => a * b,
    (a, b) => a * b,
  ),
  '/': arithmetic('/', quotient, (a, b) => a / b),
  '%': arithmetic('%', (a, b) => a - (b < 0n ? checkedInt(quotient(a, b)) : quotient(a, b)) * b),
};

export function negate(value: unknown): unknown {
  if (typeof value === 'bigint') return checkedInt(-value);
  if (typeof value === 'number') return -value;
  if (value instanceof Duration) return new Duration(-value.nanos);
  throw new Error(`no such overload: -${typeNameOf(value)}`);
}
