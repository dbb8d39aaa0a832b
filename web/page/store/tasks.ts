// Long work that the user can stop: grading a class, or a tournament.

import { effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { messageOf } from "../engine/ask.ts";
import { classVersion } from "./classes.ts";

/** `share` goes from 0 to 1. */
export interface Progress {
  text?: string;
  share?: number;
}

export class LongTask {
  readonly progress: Signal<Progress | null> = signal(null);
  private readonly lastFailure = signal<{ inputs: string; message: string } | null>(null);
  private controller?: AbortController;

  /** `inputs` is all that the result depends on. A change to the class stops the work, which is then out of date. */
  constructor(
    private readonly inputs: ReadonlySignal<string>,
    private readonly whenStopped: string,
  ) {
    effect(() => {
      classVersion.value;
      this.stop();
    });
  }

  /** Why the last run gave no result, for as long as the inputs are the same as in that run. */
  get failure(): string | undefined {
    return this.lastFailure.value?.inputs === this.inputs.value ? this.lastFailure.value.message : undefined;
  }

  async run(work: (signal: AbortSignal, inputs: string) => Promise<void>): Promise<void> {
    if (this.progress.value) {
      return;
    }
    const [inputs, controller] = [this.inputs.value, new AbortController()];
    [this.controller, this.progress.value, this.lastFailure.value] = [controller, {}, null];
    try {
      await work(controller.signal, inputs);
    } catch (error) {
      this.lastFailure.value = { inputs, message: controller.signal.aborted ? this.whenStopped : messageOf(error) };
    }
    this.progress.value = null;
  }

  stop(): void {
    this.controller?.abort();
  }
}
