import type { RuleSpec } from '../../rules/rule-schema.ts';
import { type Screen, type ScreenContext, screenOf } from './screen.ts';

/** A screen starts cold: over 5,000 objects it costs more than it saves, and over 50,000 it saves a tenth. */
const RUNS_WITHOUT_SCREEN = 10_000;

/** Gives a rule its screen once it runs often. */
export class Screening {
  #runs = 0;
  #isTried = false;
  #screen: Screen | undefined;

  constructor(private readonly spec: RuleSpec) {}

  /** Whether the rule is known to have nothing to say. */
  passes(context: ScreenContext, screenAfter = RUNS_WITHOUT_SCREEN): boolean {
    try {
      if (!this.#isTried && this.#runs++ >= screenAfter) {
        this.#isTried = true;
        this.#screen = screenOf(this.spec);
      }
      return this.#screen?.(context) ?? false;
    } catch {
      return false;
    }
  }

  /** A rule that passes its limits must not do so twice for each object. */
  stop(): void {
    this.#screen = undefined;
  }
}
