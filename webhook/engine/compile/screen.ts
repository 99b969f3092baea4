/** A rule as one JavaScript function, which tells quickly that the rule has nothing to say. That is nearly always so. */
import type { Context } from '../../expression/context.ts';
import { Generator, type Names, Unsupported } from '../../expression/generate.ts';
import { compileSteps, splitPath } from '../../expression/path.ts';
import { TYPE_NAMES, TypeValue } from '../../expression/scalars.ts';
import { itemsOf } from '../../expression/select.ts';
import { parse } from '../../expression/syntax/parse.ts';
import type { Loop, RuleSpec } from '../../rules/rule-schema.ts';
import { compileLookup, type LookupParts } from './lookups.ts';

export interface ScreenContext extends Context {
  given(name: string): unknown;
}

/** True if every assertion holds. If it is false or throws, the rule must be evaluated, which finds out why. */
export type Screen = (context: ScreenContext) => boolean;

/** A `let`, a lookup or a given name. It is worked out when first read, and kept until a loop that it reads moves on. */
interface Definition {
  readonly variable: string;
  /** The innermost loop that it reads; 0 for none. */
  readonly depth: number;
}

function itemsIn(list: unknown): readonly unknown[] {
  if (!Array.isArray(list)) throw new Error('not a list');
  return itemsOf(list);
}

/** Throws for a rule that uses a rare form of CEL. */
export function screenOf({ forEach: loops = [], when = 'true', assert, ...spec }: RuleSpec): Screen {
  const generator = new Generator();
  const [lets, lookups] = [new Map(Object.entries(spec.let ?? {})), new Map(Object.entries(spec.lookups ?? {}))];
  const items = loops.map(() => generator.newName());
  const definitions = new Map<string, Definition>();
  const functions: string[] = [];
  let deepestRead = 0;

  const functionOf = (source?: string): string =>
    source ? `(c, t) => need(${generator.value(parse(source), names)})` : 'undefined';

  function codeFor(name: string): string {
    const lookup = lookups.get(name);
    if (lookup) {
      const create = generator.constant((parts: LookupParts) => compileLookup(lookup, parts));
      return `${create}([${[lookup.name, lookup.namespace, lookup.key].map(functionOf)}])`;
    }
    if (lets.has(name)) return functionOf(lets.get(name));
    if (TYPE_NAMES.includes(name)) return `() => ${generator.constant(new TypeValue(name))}`;
    return `(c) => need(c.given(${JSON.stringify(name)}))`;
  }

  function define(name: string): Definition {
    const outerRead = deepestRead;
    deepestRead = 0;
    const [variable, code] = [generator.newName(), codeFor(name)];
    functions.push(`let ${variable}; const ${variable}_ = ${code};`);
    const definition = { variable, depth: deepestRead };
    definitions.set(name, definition);
    deepestRead = outerRead;
    return definition;
  }

  const names: Names = (name) => {
    if (name === 'object') return 'c.object';
    const loop = loops.findLastIndex(({ as }) => as === name);
    const { variable, depth } = loop < 0 ? (definitions.get(name) ?? define(name)) : { depth: loop + 1 };
    deepestRead = Math.max(deepestRead, depth);
    return variable ? `(${variable} === undefined ? (${variable} = ${variable}_(c)) : ${variable})` : `${items[loop]}`;
  };

  function listOf({ path, in: source = '' }: Loop, index: number): string {
    deepestRead = 0;
    const { root, steps } = splitPath(path ?? '');
    const list =
      path === undefined
        ? `${generator.constant(itemsIn)}(${generator.value(parse(source), names)})`
        : `${generator.constant(compileSteps(steps))}(${names(root)}).map(({ value }) => value)`;
    if (deepestRead > index) throw new Unsupported('a loop that reads a later one');
    return list;
  }

  const lists = loops.map(listOf);
  const [applies, holds] = [when, assert].map((source) => generator.condition(parse(source), names));
  const forget = (depth: number): string =>
    [...definitions.values()].map((one) => (one.depth === depth ? `${one.variable} = undefined;` : '')).join('');
  const walk = lists.reduceRight(
    (body, list, index) => `
      for (let list${index} = ${list}, at${index} = 0; at${index} < list${index}.length; at${index}++) {
        c.checkDeadline(); ${items[index]} = list${index}[at${index}]; ${forget(index + 1)} ${body}
      }`,
    `if (${applies} && !${holds}) return false;`,
  );
  const declared = items.map((item) => `let ${item};`).join('');
  return generator.run(
    `${declared}${functions.join('\n')} return (c, t) => { ${forget(0)} ${walk} return true; };`,
  ) as Screen;
}
