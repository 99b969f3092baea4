import assert from 'node:assert/strict';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { BIN, interleaved, medianOf, PEERS, report, run, runWithMemory, scratchDirectory, tool } from './measure.js';
import { AWKWARD_SHAPES, FAULTS, fleet, yamlOf } from './objects.js';

const directory = scratchDirectory();
const validate = (file) => runWithMemory(process.execPath, BIN, 'validate', '-o', 'json', file);
const describe = (results) =>
  `${medianOf(results, 'milliseconds').toFixed(0)} ms, ${medianOf(results, 'megabytes').toFixed(0)} MB`;
const ratio = (field, left, right) => medianOf(left, field) / medianOf(right, field);

function write(name, documents) {
  const file = join(directory, name);
  writeFileSync(file, yamlOf(documents));
  return file;
}

export async function againstConftest() {
  await raceConftest(4740, 5);
  await raceConftest(47_400, 3);
}

async function raceConftest(applications, rounds) {
  const { objects, planted } = fleet(applications);
  const file = write('fleet.yaml', objects);
  const conftest = () =>
    runWithMemory(tool('conftest'), 'test', '--combine', '-o', 'json', '-p', join(PEERS, 'storage.rego'), file);
  const [ours, theirs] = await interleaved(rounds, [() => validate(file), conftest]);

  const ourFindings = JSON.parse(ours[0].stdout).findings.map(({ rule, object }) => `${rule} ${object.name}`);
  const theirFindings = JSON.parse(theirs[0].stdout)[0].failures.map(({ msg, metadata }) => {
    const [rule] = FAULTS.find(([, name]) => name === metadata.rule);
    return `${rule} ${/\/(app-\d+):/.exec(msg)[1]}`;
  });
  assert.deepEqual(ourFindings.sort(), planted.sort());
  assert.deepEqual(theirFindings.sort(), planted.sort());

  const detail = `${objects.length} objects, the same ${planted.length} findings: stowguard ${describe(ours)}; conftest ${describe(theirs)}`;
  report('validate, times as fast as conftest', ratio('milliseconds', theirs, ours), { atLeast: 5 }, detail);
  report("validate, share of conftest's memory", ratio('megabytes', ours, theirs), { atMost: 0.5 }, detail);
}

export async function startUp() {
  const file = join(import.meta.dirname, '../examples/broken/shop-web.yaml');
  const [ours, bare] = await interleaved(40, [
    () => run(process.execPath, BIN, 'validate', file),
    () => run(process.execPath, '-e', '0'),
  ]);
  assert.match(ours[0].stdout, /duplicate-claim-in-pod/);
  const detail = `${medianOf(ours, 'milliseconds').toFixed(0)} ms against ${medianOf(bare, 'milliseconds').toFixed(0)} ms`;
  report('one small file, times `node -e 0`', ratio('milliseconds', ours, bare), { atMost: 2.5 }, detail);
}

export function lists() {
  const list = { apiVersion: 'v1', kind: 'List', items: fleet(20_000).objects };
  const shared = { ...list, items: list.items.map((item) => (item.spec?.accessModes ? withSharedModes(item) : item)) };
  for (const [what, text, atMost] of [
    ['in block style', dump(list, { noRefs: true, skipInvalid: true }), 50],
    ['in flow style', dump(list, { noRefs: true, skipInvalid: true, flowLevel: 0 }), 50],
    ['whose items share an anchor', dump(shared, { skipInvalid: true }), 60],
  ]) {
    const file = join(directory, 'list.yaml');
    writeFileSync(file, text);
    const result = validate(file);
    assert.equal(JSON.parse(result.stdout).summary.objects, list.items.length);
    const size = text.length / 2 ** 20;
    const detail = `${size.toFixed(1)} MB: ${describe([result])}`;
    report(`a List ${what}, memory in times its size`, result.megabytes / size, { atMost }, detail);
  }
}

const MODES = ['ReadWriteOnce'];
const withSharedModes = (item) => ({ ...item, spec: { ...item.spec, accessModes: MODES } });

export async function scaling() {
  const list = (size) => [{ apiVersion: 'v1', kind: 'List', items: fleet(size).objects }];
  const shapes = [
    { name: 'Deployments with their claims', size: 20_000, make: (size) => fleet(size).objects },
    ...AWKWARD_SHAPES,
    { name: 'Deployments with their claims in one List', size: 50_000, make: list },
  ];
  for (const { name, size, make } of shapes) {
    const files = [size / 10, size].map((count) => write(`${count}.yaml`, make(count)));
    const [small, large] = await interleaved(
      3,
      files.map((file) => () => validate(file)),
    );
    assert.deepEqual(JSON.parse(large[0].stdout).errors, []);
    const detail = `${size} of them (${(statSync(files[1]).size / 1e6).toFixed(1)} MB): ${describe(large)}; a tenth: ${describe(small)}`;
    report(`ten times the ${name}, times the time`, ratio('milliseconds', large, small), { atMost: 12 }, detail);
  }
}

/** A change to every tenth application, or to all of them. About half get a new claim, and the others a new image. */
function edited(objects, every) {
  return objects.map((object) => {
    const index = Number(/^app-(\d+)$/.exec(object.metadata.name)?.[1]);
    if (index % every !== every - 1) return object;
    const text = JSON.stringify(object);
    const isRenamed = index % 100 > 50 && index % 10 !== 0;
    const field = object.kind === 'Deployment' ? 'claimName' : 'name';
    return JSON.parse(isRenamed ? text.replace(`"${field}":"app-`, `"${field}":"new-`) : text.replace(':1.0', ':1.1'));
  });
}

export async function planAgainstValidate() {
  const { objects } = fleet(4762);
  const before = write('before.yaml', objects);
  for (const [what, every] of [
    ['a tenth', 10],
    ['all', 1],
  ]) {
    const later = edited(objects, every);
    const after = write('after.yaml', later);
    const [plans, validations] = await interleaved(5, [
      () => runWithMemory(process.execPath, BIN, 'plan', '-o', 'json', after, '--before', before),
      () => validate(after),
    ]);
    const renamed = later.filter(({ metadata }) => metadata.name.startsWith('new-')).length;
    const { volumes } = JSON.parse(plans[0].stdout);
    assert.equal(volumes.filter(({ action }) => action === 'destroy').length, renamed);
    const cpu = ratio('cpuSeconds', plans, validations).toFixed(2);
    const detail = `${objects.length} objects a side, ${renamed} claims renamed: plan ${describe(plans)}; validate ${describe(validations)}; ${cpu} times the CPU time`;
    const figure = ratio('milliseconds', plans, validations);
    report(`plan with ${what} of the applications changed, times validate`, figure, { atMost: 2.2 }, detail);
  }
}
