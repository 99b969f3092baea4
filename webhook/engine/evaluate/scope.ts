import type { Answer, Context } from '../../expression/context.ts';
import type { Slot } from '../../expression/path.ts';
import { noteSecretRead, secretReadCount, visibleForm } from '../../expression/values.ts';
import type { ClusterState } from '../../kube/cluster-state.ts';
import type { KubeObject } from '../../kube/object.ts';
import { podSpecOf } from '../../kube/pods/workload.ts';
import type { CompiledLoop, Program } from '../compile/program.ts';
import type { Evaluation } from './evaluation.ts';
import { Limits } from './limits.ts';

interface Entry {
  readonly name: string;
  readonly value: unknown;
  readonly error: unknown;
  readonly slot: Slot | undefined;
  /** The innermost loop that it depends on; 0 for none. */
  readonly depth: number;
  readonly secret: boolean;
}

/**
 * The names of one rule on one object. A value is worked out when first read, and kept until a loop that it read moves on.
 * Most rules end after a step or two, so one scope serves all the rules of an object in turn.
 */
export class Scope extends Limits implements Context {
  readonly object: unknown;
  readonly state: ClusterState;
  readonly answers: (Answer | undefined)[] = [];
  embeddedPod: KubeObject | undefined;
  onBind: ((name: string) => void) | undefined;
  /** How many loops are running. */
  depth = 0;
  // A rule has a handful of names, so a list beats a Map. Those from `#count` on are stale.
  readonly #entries: Entry[] = [];
  #count = 0;
  #deepestRead = 0;
  #program: Program | undefined;
  #claim: unknown;

  constructor(private readonly evaluation: Evaluation) {
    super(evaluation.now);
    this.object = visibleForm(evaluation.object);
    this.state = evaluation.state;
  }

  begin(program: Program, claim: unknown, embeddedPod: KubeObject | undefined): void {
    this.renew();
    this.#program = program;
    this.#claim = claim;
    this.embeddedPod = embeddedPod;
    this.#count = this.#deepestRead = 0;
  }

  get(name: string): unknown {
    const entry = this.#find(name) ?? this.#define(name);
    if (!entry) return this.given(name);
    if (entry.depth > this.#deepestRead) this.#deepestRead = entry.depth;
    if (entry.secret) noteSecretRead();
    if (entry.error) throw entry.error;
    return entry.value;
  }

  /** Where the loop item of that name sits, if a path selected it. */
  slotOf(name: string): Slot | undefined {
    return this.#find(name)?.slot;
  }

  /** Runs `body` with the loop's name bound to each item, and says how many there were. */
  loop({ name, select }: CompiledLoop, body: () => void): number {
    const before = secretReadCount();
    const items = select(this);
    const secret = secretReadCount() !== before;
    for (const { value, slot } of items) {
      this.checkDeadline();
      const depth = ++this.depth;
      this.#entries[this.#count++] = { name, value, error: undefined, slot, depth, secret };
      try {
        this.onBind?.(name);
        body();
      } finally {
        this.depth--;
        this.#forgetFrom(depth);
      }
    }
    return items.length;
  }

  #forgetFrom(depth: number): void {
    const entries = this.#entries;
    let kept = 0;
    for (let index = 0; index < this.#count; index++) {
      const entry = entries[index] as Entry;
      if (entry.depth < depth) entries[kept++] = entry;
    }
    this.#count = kept;
  }

  #find(name: string): Entry | undefined {
    const entries = this.#entries;
    for (let index = this.#count - 1; index >= 0; index--) if (entries[index]?.name === name) return entries[index];
    return undefined;
  }

  /** A name that the engine binds, and not the rule. */
  given(name: string): unknown {
    const { object, request } = this.evaluation;
    switch (name) {
      case 'claim':
        return this.#claim;
      case 'object':
        return this.object;
      case 'podSpec':
        return podSpecOf(this.embeddedPod ?? object);
      case 'params':
        return this.#program?.params;
      case 'oldObject':
        return request?.oldObject ? visibleForm(request.oldObject) : null;
      case 'request': {
        const { operation, subresource = '', userInfo, options, dryRun = false } = request ?? {};
        return { operation, subresource, dryRun, userInfo: userInfo ?? {}, options: options ?? {} };
      }
      default:
        return undefined;
    }
  }

  #define(name: string): Entry | undefined {
    const definition = this.#program?.definitions.get(name);
    if (!definition) return undefined;
    this.checkDeadline();
    const outerRead = this.#deepestRead;
    const before = secretReadCount();
    this.#deepestRead = 0;
    let value: unknown;
    let error: unknown;
    try {
      value = definition(this);
    } catch (thrown) {
      error = thrown;
    }
    const entry = {
      name,
      value,
      error,
      slot: undefined,
      depth: this.#deepestRead,
      secret: secretReadCount() !== before,
    };
    this.#entries[this.#count++] = entry;
    this.#deepestRead = outerRead;
    this.onBind?.(name);
    return entry;
  }
}
