import type { Delivery } from "../dialects/outcome.js";

/** The hooks of a session that have yet to end, and what those in the background have left. */
export class Activity {
  readonly #running = new Map<Promise<unknown>, AbortController>();
  readonly #waiting: (() => void)[] = [];
  #deliveries: Delivery[] = [];
  #freeSlots: number;
  #lastId = 0;

  constructor(backgroundSlots: number) {
    this.#freeSlots = backgroundSlots;
  }

  nextId(): number {
    return ++this.#lastId;
  }

  track(work: Promise<unknown>, controller: AbortController): void {
    const forget = () => this.#running.delete(work);
    this.#running.set(work, controller);
    work.then(forget, forget);
  }

  /** Runs background work when its turn comes. */
  async inSlot<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#freeSlots > 0) this.#freeSlots--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await work();
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#freeSlots++;
    }
  }

  leave(delivery: Delivery): void {
    const { context, feedback, systemMessages } = delivery;
    if (context.length + feedback.length + systemMessages.length > 0) this.#deliveries.push(delivery);
  }

  take(): Delivery {
    const all = this.#deliveries;
    this.#deliveries = [];
    return {
      context: all.flatMap(({ context }) => context),
      feedback: all.flatMap(({ feedback }) => feedback),
      systemMessages: all.flatMap(({ systemMessages }) => systemMessages),
      wake: all.some(({ wake }) => wake),
    };
  }

  async idle(): Promise<void> {
    while (this.#running.size > 0) await Promise.allSettled(this.#running.keys());
  }

  cancel(): void {
    for (const controller of this.#running.values()) controller.abort();
  }
}
