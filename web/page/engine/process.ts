// What stands in for a process, in each language. It is WebAssembly that can reach only what it is given here.

import type { Files } from "./messages.ts";
import type { PageJob, PageReply } from "./protocol.ts";

const KEPT_CHARACTERS = 2000;
/** A pause of the whole worker must not end a quick case, so the code itself has to have run for a while. */
const FEWEST_POLLS = 2;

/** `isAudit` is defined only for a function that plays a match. */
export type Job = PageJob & { isAudit?: boolean };

/** It is thrown through the student's code, which cannot catch it. */
export class Stopped {
  constructor(readonly outcome: PageReply) {}
}

export function stop(outcome: PageReply): never {
  throw new Stopped(outcome);
}

export const OUT_OF_MEMORY: PageReply = { ending: "strained", how: "ran out of memory" };

export abstract class Process {
  protected outcome: PageReply = { ending: "success" };
  private line = "";
  private stdout = "";
  private stderr = "";
  private deadline = 0;
  private polls = 0;

  constructor(readonly job: Job) {}

  /** Loads the file, so that its functions can be called. Gives the harness's reply. */
  protected abstract loadFile(): string;

  /** Gives the harness's reply. */
  protected abstract answer(request: string): string;

  /** Runs the whole program on the job's input. Gives the harness's reply, if the language has one for that. */
  protected abstract runProgram(): string;

  /** How the process has ended, after an error that is not a `Stopped`. */
  protected abstract outcomeOf(error: unknown): PageReply;

  /** Frees what the process holds. */
  end(): void {}

  /** Runs one case from its start to its end. */
  run(): void {
    this.within(this.job.seconds, () => {
      if (!this.job.isCall) {
        return this.runProgram();
      }
      this.loadFile();
      this.stdout = "";
      return this.answer(this.job.input);
    });
  }

  load(): void {
    this.within(this.job.seconds, () => this.loadFile());
  }

  call(seconds: number, request: string): void {
    this.outcome.ending === "success" && this.within(seconds, () => this.answer(request));
  }

  /** What has happened since the last report. */
  report(): PageReply {
    const { line, stdout, stderr } = this;
    [this.line, this.stdout, this.stderr] = ["", "", ""];
    return { ...this.outcome, line, stdout, stderr };
  }

  protected get isMatch(): boolean {
    return this.job.isAudit !== undefined;
  }

  /** The running code calls this every so often. */
  protected poll(): void {
    if (this.stdout.length > this.job.mostOutput) {
      stop({ ending: "flood" });
    }
    if (++this.polls > FEWEST_POLLS && performance.now() > this.deadline) {
      stop({ ending: "timeout" });
    }
  }

  protected print(text: string): void {
    if (this.isMatch) {
      this.complain(text);
    } else if (this.stdout.length <= this.job.mostOutput) {
      this.stdout += text.slice(0, this.job.mostOutput + 1);
    }
  }

  /** Of much text, only the start and the end are kept. */
  protected complain(text: string): void {
    this.stderr += text;
    if (this.stderr.length > 4 * KEPT_CHARACTERS) {
      this.stderr = `${this.stderr.slice(0, KEPT_CHARACTERS)}\n…\n${this.stderr.slice(-KEPT_CHARACTERS)}`;
    }
  }

  private within(seconds: number, work: () => string): void {
    [this.deadline, this.polls] = [performance.now() + 1000 * seconds, 0];
    try {
      this.line = work();
    } catch (error) {
      this.outcome = error instanceof Stopped ? error.outcome : this.outcomeOf(error);
    }
    if (this.stdout.length > this.job.mostOutput) {
      [this.outcome, this.line] = [{ ending: "flood" }, ""];
    }
  }
}

/** How a process has ended that the browser itself has stopped. Linux might have let it go on. */
export function trapped(error: unknown): PageReply {
  // Firefox has an error of its own for a full stack.
  const isStackFull = error instanceof RangeError || (error as Error)?.name === "InternalError";
  const how = isStackFull
    ? "ran out of stack, which happens when a function keeps calling itself"
    : "used memory that is not its own, or called itself too deeply";
  return { ending: "strained", how };
}

/** Python or JavaScript. */
export interface Interpreter {
  /** Whether it can start another process now. */
  readonly isFree: boolean;
  /** The files of the process that it ran last. It starts a process on the same files more quickly. */
  readonly files?: Files;
  /** `files` are those in the job's folder. */
  start(job: Job, files: Files): Process;
}

/** Gives one of the language's files, unpacked. */
export type OpenFile = (name: string) => Response;
