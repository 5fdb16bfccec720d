import type { Json, JsonObject } from '../json.ts';
import type { Blocker, Note } from '../plan.ts';
import type { Need, Step } from '../step.ts';
import type { Pinned } from '../work.ts';

type Defaulted = 'action' | 'needs' | 'reversibility';

/** A step as a planner writes it. Its id need only be unique within the operation. */
export type StepSpec = Omit<Step, 'operation' | 'account' | Defaulted> &
  Partial<Pick<Step, Defaulted>>;

/** One operation's share of a plan, which its provider fills in. */
export class Draft<Operation = unknown> {
  readonly steps: Step[] = [];
  readonly blockers: Blocker[] = [];
  readonly notes: Note[] = [];
  /** The value that the operation leaves each of its facts with. */
  readonly wants = new Map<string, Json>();
  /** What its names resolved to. Planning again starts from these, so a rename changes nothing. */
  pins: Json;

  constructor(
    readonly index: number,
    readonly account: string,
    readonly operation: Operation,
    private readonly pinned?: Pinned,
  ) {
    this.pins = pinned?.pins[index] ?? null;
  }

  /** Adds a step and returns its id in the plan. A pinned step of that id takes its place. */
  add(spec: StepSpec): string {
    const id = this.idOf(spec.id);
    const step: Step = {
      action: 'write',
      reversibility: 'reversible',
      ...spec,
      needs: spec.needs ?? [],
      id,
      operation: this.index,
      account: this.account,
    };
    this.steps.push(step);
    if (step.action === 'write' || step.action === 'purchase') this.want(step.fact, step.after);
    return id;
  }

  /** Adds a step that only waits, so that many steps can wait for many others through one. */
  milestone(id: string, phase: Step['phase'], summary: string, needs: Need[]): string {
    const blank = { subject: null, before: null, after: null, locks: [] };
    const fact = this.idOf(id);
    return this.add({
      id,
      kind: 'milestone',
      action: 'milestone',
      phase,
      summary,
      fact,
      needs,
      ...blank,
    });
  }

  /** Declares a fact that needs no step, so that no other operation may change it unnoticed. */
  want(fact: string, value: Json): void {
    this.wants.set(fact, value);
  }

  block(problem: string, advice?: string): void {
    this.blockers.push({ operation: this.index, problem, advice });
  }

  warn(text: string): void {
    this.notes.push({ operation: this.index, level: 'warning', text });
  }

  inform(text: string): void {
    this.notes.push({ operation: this.index, level: 'info', text });
  }

  idOf(step: string): string {
    return `${this.index + 1}/${step}`;
  }

  /** Whether the change has finished this step, or written it. */
  hasBegun(step: string): boolean {
    const id = this.idOf(step);
    return this.pinned?.steps.some((begun) => begun.id === id) ?? false;
  }

  outputsOf(step: string): JsonObject | undefined {
    return this.pinned?.outputs[this.idOf(step)];
  }
}
