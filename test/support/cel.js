/** Runs one CEL expression, outside any rule. */
import { createCel } from '../../webhook/expression/cel.ts';
import { Generator } from '../../webhook/expression/generate.ts';
import { parse } from '../../webhook/expression/syntax/parse.ts';

const contextOf = (names, more) => ({
  object: names.object,
  get: (name) => names[name],
  checkDeadline() {},
  spend() {},
  ...more,
});

export function evaluateCel(source, names = {}, more = {}) {
  return createCel().compile(source)(contextOf(names, more));
}

/** The same as generated JavaScript. Undefined where that leaves the expression to the closures. */
export function evaluateGenerated(source, names = {}) {
  const generator = new Generator();
  try {
    const code = generator.value(parse(source), (name) => `need(c.get(${JSON.stringify(name)}))`);
    return generator.run(`return (c, t) => ${code};`)(contextOf(names));
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof ReferenceError) throw error;
    return undefined;
  }
}
