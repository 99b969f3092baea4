/** Turns a syntax tree into closures, which run straight on JSON. */
import { isUndecided } from '../kube/undecided.ts';
import { dispatcherFor } from './calls.ts';
import { type Context, type Expression, ExpressionError } from './context.ts';
import { compileFact, FUNCTIONS } from './fact-calls.ts';
import { LOOPS, type Loop, type Steps, weightier } from './loops.ts';
import { negate, OPERATIONS, type Operation } from './operators.ts';
import { Optional, TYPE_NAMES, TypeValue } from './scalars.ts';
import { isMap, isOrdinaryField, itemsOf, keysOf, mapOf, select, selectField } from './select.ts';
import { type Binder, binderOf } from './syntax/macros.ts';
import type { Node, NodeOf } from './syntax/tree.ts';
import { childrenOf, dottedNameOf, isOptionalChain } from './syntax/walk.ts';
import { exact } from './values.ts';

/** Holds a loop's current item. An expression is never running twice at once, so one for each variable is enough. */
interface Cell {
  value: unknown;
}

type Variables = ReadonlyMap<string, Cell>;

type Access = NodeOf<'.' | '.?' | '[]' | '[?]'>;

function failure(node: Node, code: string, message: string): ExpressionError {
  return new ExpressionError(code, message, node.input);
}

/** Operators and functions throw plain errors, which do not know their expression. */
function located(error: unknown, node: Node): unknown {
  if (error instanceof ExpressionError || isUndecided(error)) return error;
  return failure(node, 'failed', (error as Error).message);
}

function asBool(value: unknown, node: Node): boolean {
  if (typeof value === 'boolean') return value;
  throw failure(node, 'not_a_bool', 'A condition gave something other than true or false');
}

function compileName(node: Node, name: string, variables: Variables): Expression {
  const cell = variables.get(name);
  if (cell) return () => cell.value;
  if (name === 'object') return (context) => context.object;
  const type = TYPE_NAMES.includes(name) ? new TypeValue(name) : undefined;
  return (context) => {
    const value = context.get(name);
    if (value !== undefined) return value;
    if (type) return type;
    throw failure(node, 'unknown_variable', `Unknown variable: ${name}`);
  };
}

/** Splits `a.b.?c.d` into `a.b` and the fields that are optional. */
function fieldsAtEndOf(node: Node, later: readonly string[] = []): [Node, readonly string[]] {
  if (!isOptionalChain(node)) return [node, later];
  const [from, key] = (node as Access).args;
  return typeof key === 'string' && isOrdinaryField(key) ? fieldsAtEndOf(from, [key, ...later]) : [node, later];
}

/** An optional's value, or undefined for none, without making an Optional for each link of a chain. */
function compileUnwrapped(node: Node, variables: Variables, required: boolean): Expression {
  if (isOptionalChain(node)) {
    const [start, fields] = fieldsAtEndOf(node);
    if (fields.length > 0) {
      const root = compileUnwrapped(start, variables, false);
      return (context) => {
        let value = root(context);
        for (let at = 0; at < fields.length && value !== undefined; at++)
          value = selectField(value, fields[at] as string);
        return value;
      };
    }
    const [from, key] = (node as Access).args;
    const holder = compileUnwrapped(from, variables, false);
    const index = typeof key === 'string' ? () => key : compile(key, variables);
    return (context) => select(holder(context), index(context));
  }
  const expression = compile(node, variables);
  if (!required && node.op === 'id' && node.args === 'object' && !variables.has('object')) return expression;
  return (context) => {
    const value = expression(context);
    if (value instanceof Optional) return value.value;
    if (required) throw failure(node, 'optional_expected', 'This is not an optional');
    return value;
  };
}

function compileAccess(node: Access, variables: Variables): Expression {
  if (isOptionalChain(node)) {
    const unwrapped = compileUnwrapped(node, variables, true);
    return (context) => new Optional(unwrapped(context));
  }
  const [from, key] = node.args;
  // Only the name of a type, such as `net.IP`, has dots in it.
  const name = typeof key === 'string' && key < 'a' && dottedNameOf(node);
  if (name && TYPE_NAMES.includes(name)) return compileName(node, name, variables);
  const holder = compile(from, variables);
  function absent(value: unknown, index: unknown): Optional {
    if (value instanceof Optional) return new Optional(select(value.value, index));
    const key = Array.isArray(index) ? 'a list' : index;
    throw failure(node, Array.isArray(value) ? 'index_out_of_bounds' : 'no_such_key', `No such key: ${key}`);
  }
  if (typeof key === 'string' && isOrdinaryField(key))
    return (context) => {
      const value = holder(context);
      const field = selectField(value, key);
      return field === undefined ? absent(value, key) : field;
    };
  const indexOf = typeof key === 'string' ? () => key : compile(key, variables);
  return (context) => {
    const value = holder(context);
    const index = indexOf(context);
    const item = select(value, index);
    return item === undefined ? absent(value, index) : item;
  };
}

/** Either side decides, even if the other is an error. That is what lets a known side settle an unknown one. */
function compileLogic(node: NodeOf<'&&' | '||'>, variables: Variables): Expression {
  const left = compile(node.args[0], variables);
  let compiled: Expression | undefined;
  // Most conditions are decided by their start, so the rest is compiled when it is first reached.
  const rightSide = (): Expression => {
    compiled ??= compile(node.args[1], variables);
    return compiled;
  };
  const decisive = node.op === '||';
  return (context) => {
    try {
      if (asBool(left(context), node) === decisive) return decisive;
    } catch (error) {
      try {
        if (rightSide()(context) === decisive) return decisive;
      } catch (second) {
        throw weightier(second, error);
      }
      throw error;
    }
    return asBool((compiled ?? rightSide())(context), node);
  };
}

/** With two variables, as pairs. */
function rangeOf(node: Node, range: unknown, isPaired: boolean): readonly unknown[] {
  if (Array.isArray(range))
    return isPaired ? itemsOf(range).map((item, index) => [BigInt(index), item]) : itemsOf(range);
  if (!isMap(range)) throw failure(node, 'not_a_list', 'Only a list or a map can be looped over');
  return isPaired ? keysOf(range).map((key) => [key, select(range, key)]) : keysOf(range);
}

function compileBinder(node: Node, binder: Binder, variables: Variables): Expression {
  const { name } = binder;
  const cells: [Cell, Cell] = [{ value: undefined }, { value: undefined }];
  const [first, second] = cells;
  const inner = new Map([
    ...variables,
    ...binder.variables.map((variable, index) => [variable, cells[index] as Cell] as const),
  ]);
  const isPaired = binder.variables.length === 2;
  const [body, filter] = [compile(binder.body, inner), binder.filter && compile(binder.filter, inner)];
  const enter = (context: Context, item: unknown): Context => {
    context.checkDeadline();
    if (isPaired) [first.value, second.value] = item as unknown[];
    else first.value = item;
    return context;
  };
  if (name === 'optMap' || name === 'optFlatMap') {
    const unwrapped = compileUnwrapped(binder.source, variables, true);
    return (context) => {
      const value = unwrapped(context);
      const result = value === undefined ? undefined : body(enter(context, value));
      return name === 'optMap' || result === undefined ? new Optional(result) : result;
    };
  }
  const source = compile(binder.source, variables);
  if (name === 'bind') return (context) => body(enter(context, source(context)));
  const loop = LOOPS[name] as Loop;
  const steps: Steps = {
    enter,
    body,
    holds: (context) => asBool(body(context), node),
    passes: filter && ((context) => asBool(filter(context), node)),
    failure: (message) => failure(node, 'failed', message),
  };
  return (context) => loop(context, rangeOf(node, source(context), isPaired), steps);
}

function compileOptionalMethod(node: NodeOf<'rcall'>, variables: Variables): Expression | undefined {
  const [name, receiver, [argument, extra]] = node.args;
  if (argument ? extra || (name !== 'orValue' && name !== 'or') : name !== 'hasValue') return undefined;
  const unwrapped = compileUnwrapped(receiver, variables, true);
  if (!argument) return (context) => unwrapped(context) !== undefined;
  const fallback = compile(argument, variables);
  return (context) => {
    const value = unwrapped(context);
    return value === undefined ? fallback(context) : name === 'or' ? new Optional(value) : value;
  };
}

function compileCall(node: NodeOf<'call' | 'rcall'>, variables: Variables): Expression {
  const [name] = node.args;
  const children = childrenOf(node);
  const [first] = children;
  if (node.op === 'call' && name === 'has' && first?.op === '.') {
    const [holder, field] = [compileUnwrapped(first.args[0], variables, false), first.args[1]];
    const read = isOrdinaryField(field) ? selectField : select;
    return (context) => read(holder(context), field) !== undefined;
  }
  const operands = children.map((child) => compile(child, variables));
  const fact = node.op === 'call' && FUNCTIONS.get(name);
  if (fact) return compileFact(fact, operands);
  const call = dispatcherFor(name, node.op === 'rcall', operands.length);
  function run(context: Context, values: unknown[]): unknown {
    try {
      return call(context, values);
    } catch (error) {
      throw located(error, node);
    }
  }
  const [only] = operands;
  if (name !== 'size' || !only || operands.length > 1)
    return (context) =>
      run(
        context,
        operands.map((operand) => operand(context)),
      );
  return (context) => {
    const value = only(context);
    return Array.isArray(value) ? BigInt(value.length) : run(context, [value]);
  };
}

function compileOperation(node: Node, operation: Operation, [left, right]: readonly Expression[]): Expression {
  return (context) => {
    const first = left?.(context);
    const second = right?.(context);
    try {
      return operation(first, second, context);
    } catch (error) {
      throw located(error, node);
    }
  };
}

function compileOperator(node: NodeOf<keyof typeof OPERATIONS>, variables: Variables): Expression {
  const [left, right] = [compile(node.args[0], variables), compile(node.args[1], variables)];
  const { op, args: constant } = node.args[1];
  if (op === 'value' && (typeof constant === 'string' || constant === null)) {
    if (node.op === '==') return (context) => left(context) === constant;
    if (node.op === '!=') return (context) => left(context) !== constant;
  }
  return compileOperation(node, OPERATIONS[node.op], [left, right]);
}

function compileAggregate(node: NodeOf<'list' | 'map'>, variables: Variables): Expression {
  const children = childrenOf(node);
  const values = (node.op === 'list' ? node.args : node.args.map(([, value]) => value)).map((value, index) =>
    node.optional.includes(index) ? compileUnwrapped(value, variables, true) : compile(value, variables),
  );
  const keys = node.op === 'map' && node.args.map(([key]) => compile(key, variables));
  const build: Expression = (context) => {
    const items = values.map((value) => value(context));
    if (!keys) return exact(node.optional.length > 0 ? items.filter((item) => item !== undefined) : items);
    const entries = keys.map((key, index) => [key(context), items[index]] as const);
    return mapOf(entries.filter(([, value]) => value !== undefined));
  };
  if (children.some((child) => child.op !== 'value')) return build;
  let constant: unknown;
  return (context) => {
    constant ??= build(context);
    return constant;
  };
}

export function compile(node: Node, variables: Variables = new Map()): Expression {
  switch (node.op) {
    case 'value': {
      const value = node.args;
      return () => value;
    }
    case 'id':
      return compileName(node, node.args, variables);
    case '.':
    case '.?':
    case '[]':
    case '[?]':
      return compileAccess(node, variables);
    case '&&':
    case '||':
      return compileLogic(node as NodeOf<'&&' | '||'>, variables);
    case '!_': {
      const operand = compile(node.args, variables);
      return (context) => !asBool(operand(context), node);
    }
    case '-_':
      return compileOperation(node, negate, [compile(node.args, variables)]);
    case '?:': {
      const [condition, yes, no] = node.args.map((child) => compile(child, variables)) as [
        Expression,
        Expression,
        Expression,
      ];
      return (context) => (asBool(condition(context), node) ? yes(context) : no(context));
    }
    case 'list':
    case 'map':
      return compileAggregate(node, variables);
    case 'call':
      return compileCall(node, variables);
    case 'rcall': {
      const binder = binderOf(node);
      if (binder) return compileBinder(node, binder, variables);
      return compileOptionalMethod(node, variables) ?? compileCall(node, variables);
    }
    default:
      return compileOperator(node as NodeOf<keyof typeof OPERATIONS>, variables);
  }
}
