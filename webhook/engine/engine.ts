import type { ClusterState } from '../kube/cluster-state.ts';
import { imagesWith } from '../kube/databases/images.ts';
import type { KubeObject } from '../kube/object.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import type { Result } from './finding.ts';
import { type Fixed, type FixOptions, fix } from './fix/fix.ts';
import { type EngineContext, type JudgeOptions, judge } from './judge.ts';
import type { Snapshot } from './snapshot/snapshot.ts';

export type EngineOptions = Pick<EngineContext, 'now' | 'trace' | 'screenAfter'>;

/** Modes and waivers are applied here, so that every command agrees: an error denies. */
export interface Engine {
  /** The snapshot should hold the object. */
  judge(object: KubeObject, options?: JudgeOptions): Result;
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
    judge(object, options = {}) {
      // The violations stay here: they hold nodes of the object, which may be a Secret.
      const { findings, waived, unknown, failures } = judge(context, object, options);
      return { findings, waived, unknown, failures };
    },
    fix: (object, options = {}) => fix(context, object, options),
  };
}
