import { createEngine, type Engine } from '../engine/engine.ts';
import type { Snapshot } from '../engine/snapshot/snapshot.ts';
import type { Rulebook } from '../rules/rulebook.ts';

/** A server runs for days, so a screen repays its making for any rule that is in use. */
const SCREEN_AFTER = 500;

export function createReviewEngine(rulebook: Rulebook, snapshot: Snapshot, now: () => number): Engine {
  return createEngine(rulebook, snapshot, { now, screenAfter: SCREEN_AFTER });
}
