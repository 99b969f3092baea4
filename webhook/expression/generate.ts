/**
 * Writes the common part of CEL as JavaScript, which V8 runs several times faster than the closures of compile.ts.
 * The code gives the same value as those, or throws. It absorbs no error and explains none: that is left to them.
 * No text of a rule becomes code: names are numbered, and strings are written as JSON.
 */
import { dispatcherFor } from './calls.ts';
import { callOf, FUNCTIONS } from './fact-calls.ts';
import { OPERATIONS } from './operators.ts';
import { Optional } from './scalars.ts';
import { isMap, isOrdinaryField, itemOf, itemsOf, keysOf, mapOf, select } from './select.ts';
import { type Binder, binderOf } from './syntax/macros.ts';
import type { Node, NodeOf } from './syntax/tree.ts';
import { childrenOf, isOptionalChain } from './syntax/walk.ts';
import { exact, isExact } from './values.ts';

/** The code for a name that the expression does not bind itself. */
export type Names = (name: string) => string;

/** The expression uses a form that only the closures run. */
export class Unsupported extends Error {}

const FAILED: Error = new Error('left to the closures');

function fail(): never {
  throw FAILED;
}

/** What the code calls, under these names. */
const RUNTIME = {
  fail,
  exact,
  select,
  mapOf,
  bool: (value: unknown): boolean => value === true || (value !== false && fail()),
  need: (value: unknown): unknown => (value === undefined ? fail() : value),
  field: (holder: object, value: unknown): unknown =>
    value === null ? (isExact(holder) ? null : undefined) : typeof value === 'number' ? itemOf(holder, value) : value,
  unwrap: (value: unknown): unknown => (value instanceof Optional ? value.value : value),
  optional: (value: unknown): Optional => new Optional(value),
  valueIn: (value: unknown): unknown => (value instanceof Optional ? value.value : fail()),
  range: (value: unknown): readonly unknown[] =>
    Array.isArray(value) ? itemsOf(value) : isMap(value) ? keysOf(value) : fail(),
};

const COMPARISONS: Readonly<Record<string, string>> = {
  '==': '===',
  '!=': '!==',
  '<': '<',
  '<=': '<=',
  '>': '>',
  '>=': '>=',
};

const isSize = (node: Node): node is NodeOf<'call'> =>
  node.op === 'call' && node.args[0] === 'size' && node.args[1].length === 1;

/** In the code, `c` is the context, and `t` holds a value for the few steps in which it is read twice. */
export class Generator {
  readonly #constants = new Map<unknown, string>();
  #nameCount = 0;

  newName(): string {
    return `v${this.#nameCount++}`;
  }

  /** The name under which the code finds a value. */
  constant(value: unknown): string {
    const name = this.#constants.get(value) ?? this.newName();
    this.#constants.set(value, name);
    return name;
  }

  /** Runs statements that end in a `return`. */
  run(statements: string): unknown {
    const names = `{ ${Object.keys(RUNTIME)} } = runtime, [${[...this.#constants.values()]}] = constants`;
    const body = `'use strict'; const ${names};\n${statements}`;
    return new Function('runtime', 'constants', body)(RUNTIME, [...this.#constants.keys()]);
  }

  condition(node: Node, names: Names): string {
    const isBool = ['&&', '||', '!_', 'in'].includes(node.op) || node.op in COMPARISONS;
    return isBool ? this.value(node, names) : `bool(${this.value(node, names)})`;
  }

  value(node: Node, names: Names): string {
    switch (node.op) {
      case 'value':
        return this.#literal(node.args);
      case 'id':
        return names(node.args);
      case '.':
      case '.?':
      case '[]':
      case '[?]':
        return isOptionalChain(node)
          ? `optional(${this.#unwrapped(node, names, 'valueIn')})`
          : `need(${this.#child(this.value(node.args[0], names), node.args[1], names)})`;
      case '&&':
      case '||':
        return `(${node.args.map((side) => this.condition(side, names)).join(` ${node.op} `)})`;
      case '!_':
        return `(!${this.condition(node.args, names)})`;
      case '?:': {
        const [condition, yes, no] = node.args;
        return `(${this.condition(condition, names)} ? ${this.value(yes, names)} : ${this.value(no, names)})`;
      }
      case 'list':
      case 'map':
        return this.#aggregate(node, names);
      case 'call':
        return this.#call(node, names);
      case 'rcall': {
        const binder = binderOf(node);
        return binder ? this.#binder(binder, names) : (this.#optionalMethod(node, names) ?? this.#call(node, names));
      }
      case '-_':
        throw new Unsupported(node.op);
      default:
        return this.#operator(node as NodeOf<keyof typeof OPERATIONS>, names);
    }
  }

  #literal(value: unknown): string {
    if (typeof value === 'string' || typeof value === 'boolean' || value === null) return JSON.stringify(value);
    // A Map takes -0.0 for 0.0.
    return Object.is(value, -0) ? '(-0)' : this.constant(value);
  }

  /** Each read of a field has its own place in the code, so V8 learns where that field lies. */
  #child(holder: string, key: string | Node, names: Names): string {
    if (typeof key !== 'string') return `select(${holder}, ${this.value(key, names)})`;
    const name = JSON.stringify(key);
    if (!isOrdinaryField(key)) return `select(${holder}, ${name})`;
    return `((t = ${holder})?.constructor === Object ? field(t, t[${name}]) : select(t, ${name}))`;
  }

  /** An optional's value, or undefined for none. The start of a chain may be a plain value, which `unwrap` lets pass. */
  #unwrapped(node: Node, names: Names, atStart: 'valueIn' | 'unwrap'): string {
    if (!isOptionalChain(node)) return `${atStart}(${this.value(node, names)})`;
    const [from, key] = (node as NodeOf<'.' | '[]'>).args;
    return this.#child(this.#unwrapped(from, names, 'unwrap'), key, names);
  }

  #optionalMethod({ args: [name, receiver, [argument, extra]] }: NodeOf<'rcall'>, names: Names): string | undefined {
    if (argument ? extra || (name !== 'orValue' && name !== 'or') : name !== 'hasValue') return undefined;
    const value = this.#unwrapped(receiver, names, 'valueIn');
    if (!argument) return `(${value} !== undefined)`;
    return `((t = ${value}) === undefined ? ${this.value(argument, names)} : ${name === 'or' ? 'optional(t)' : 't'})`;
  }

  #call(node: NodeOf<'call' | 'rcall'>, names: Names): string {
    const [name] = node.args;
    const children = childrenOf(node);
    const [first] = children;
    if (node.op === 'call' && name === 'has' && first?.op === '.')
      return `(${this.#child(this.#unwrapped(first.args[0], names, 'unwrap'), first.args[1], names)} !== undefined)`;
    const operands = children.map((child) => this.value(child, names));
    const fact = node.op === 'call' && FUNCTIONS.get(name);
    if (fact) return `${this.constant(callOf(fact))}(c, ${operands})`;
    return `${this.constant(dispatcherFor(name, node.op === 'rcall', operands.length))}(c, [${operands}])`;
  }

  #operator(node: NodeOf<keyof typeof OPERATIONS>, names: Names): string {
    const [left, right] = node.args;
    const literal = right.op === 'value' ? right.args : undefined;
    const comparison = COMPARISONS[node.op];
    if ((node.op === '==' || node.op === '!=') && (typeof literal === 'string' || literal === null))
      return `(${this.value(left, names)} ${comparison} ${this.#literal(literal)})`;
    if (comparison && typeof literal === 'bigint' && isSize(left)) {
      const [list, size] = [this.value(left.args[1][0] as Node, names), this.constant(dispatcherFor('size', false, 1))];
      return `((Array.isArray(t = ${list}) ? t.length : Number(${size}(c, [t]))) ${comparison} ${Number(literal)})`;
    }
    return `${this.constant(OPERATIONS[node.op])}(${this.value(left, names)}, ${this.value(right, names)}, c)`;
  }

  #aggregate(node: NodeOf<'list' | 'map'>, names: Names): string {
    if (node.optional.length > 0) throw new Unsupported('an optional entry');
    if (node.op === 'map')
      return `mapOf([${node.args.map((entry) => `[${entry.map((part) => this.value(part, names))}]`)}])`;
    if (node.args.every(({ op }) => op === 'value')) return this.constant(exact(node.args.map(({ args }) => args)));
    return `exact([${node.args.map((item) => this.value(item, names))}])`;
  }

  #binder({ name, variables, source, filter, body }: Binder, names: Names): string {
    if (variables.length > 1) throw new Unsupported('a loop with two variables');
    const item = this.newName();
    const inner: Names = (wanted) => (wanted === variables[0] ? item : names(wanted));
    const step = (code: string): string => `(${item}, t) => (c.checkDeadline(), ${code})`;
    const start = this.value(source, names);
    const where = (condition: Node): string => `range(${start}).filter(${step(this.condition(condition, inner))})`;
    switch (name) {
      case 'bind':
        return `(${step(this.value(body, inner))})(${start})`;
      case 'all':
      case 'exists':
        return `range(${start}).${name === 'all' ? 'every' : 'some'}(${step(this.condition(body, inner))})`;
      case 'filter':
        return `exact(${where(body)})`;
      case 'map':
        return `exact(${filter ? where(filter) : `range(${start})`}.map(${step(this.value(body, inner))}))`;
      default:
        throw new Unsupported(name);
    }
  }
}
