/** Running one rule on many objects before the next changes no result. */
import { expect, test } from 'vitest';
import { loadRulebook } from '../../webhook/cli/rulebook.ts';
import { createEngine } from '../../webhook/engine/engine.ts';
import { ObjectStore } from '../../webhook/engine/snapshot/store.ts';
import { readManifests } from '../../webhook/manifests/read.ts';

const rulebook = await loadRulebook({ config: false });
const { manifests } = readManifests(['test/cases', 'test/placement-cases'].map((path) => ({ path })));
const objects = manifests.map(({ object }) => object);
const newEngine = () => createEngine(rulebook, new ObjectStore(objects), { now: Date.now });

test.each([
  ['with all rules', () => ({})],
  [
    'with other rules and requests for each object',
    (object) => ({
      only: ({ name }) => (name.length + object.metadata.name.length) % 3 > 0,
      request: { operation: object.metadata.name.length % 2 ? 'CREATE' : 'UPDATE', oldObject: object },
    }),
  ],
])('objects that are judged together get the results that they get one by one, %s', (_, optionsOf) => {
  const engine = newEngine();
  const oneByOne = objects.map((object) => engine.judge(object, optionsOf(object)));
  expect(oneByOne.flatMap(({ findings }) => findings).length).toBeGreaterThan(30);
  const together = newEngine().judgeTogether(objects, optionsOf);
  expect(objects.map((object) => together.get(object))).toEqual(oneByOne);
});
