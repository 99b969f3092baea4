import type { ClusterState } from '../kube/cluster-state.ts';
import { imagesWith } from '../kube/databases/images.ts';
import type { KubeObject } from '../kube/object.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import type { Result } from './finding.ts';
import { type Fixed, type FixOptions, fix } from './fix/fix.ts';
import { type EngineContext, type JudgeOptions, judge, judgeTogether } from './judge.ts';
import type { Snapshot } from './snapshot/snapshot.ts';

export type EngineOptions = Pick<EngineContext, 'now' | 'trace' | 'screenAfter'>;

/** Takes several objects at once, which is faster than one by one. */
export type Judge = (objects: readonly KubeObject[]) => ReadonlyMap<KubeObject, Result>;

/** Modes and waivers are applied here, so that every command agrees: an error denies. */
export interface Engine {
  /** The snapshot should hold the object. */
  judge(object: KubeObject, options?: JudgeOptions): Result;
  /** The same results as one by one, sooner. Their traces would be interleaved. */
  judgeTogether(objects: readonly KubeObject[], optionsOf?: (object: KubeObject) => JudgeOptions): ReturnType<Judge>;
  fix(object: KubeObject, options?: FixOptions): Fixed;
}

export function stateOf(rulebook: Rulebook, snapshot: Snapshot): ClusterState {
  return {
    objects: snapshot,
    settings: rulebook.config.cluster,
    drivers: rulebook.drivers,
    images: imagesWith(rulebook.config.images),
    memo: new Map(),
  };
}

/** The violations stay here: they hold nodes of the object, which may be a Secret. */
function resultIn({ findings, waived, unknown, failures }: Result): Result {
  return { findings, waived, unknown, failures };
}

/** It remembers facts, so the snapshot must not change while it is in use: make one for each run or review. */
export function createEngine(rulebook: Rulebook, snapshot: Snapshot, options: EngineOptions): Engine {
  const { now, trace, screenAfter } = options;
  const context: EngineContext = {
    rulebook,
    state: stateOf(rulebook, snapshot),
    now,
    trace,
    screenAfter,
    runaways: new Map(),
  };
  return {
    judge: (object, options = {}) => resultIn(judge(context, object, options)),
    judgeTogether: (objects, optionsOf = () => ({})) =>
      new Map(judgeTogether(context, objects, optionsOf).map((judged) => [judged.object, resultIn(judged)])),
    fix: (object, options = {}) => fix(context, object, options),
  };
}
