// Runs a student's compiled program. It can reach nothing but the functions that it is given here.

import { wasi as codes, WASIProcExit } from "@bjorn3/browser_wasi_shim";
import { diskWith, input, output, systemWith } from "./disk.ts";
import type { PageJob, PageReply } from "./protocol.ts";

const KEPT_CHARACTERS = 2000;
/** In the order of `enum cause` in runtime.c. */
const CRASHES: PageReply[] = [
  {
    ending: "crash",
    how: "was aborted, which happens when an `assert` fails or when `at` gets an index that is out of range",
  },
  { ending: "crash", how: "used a null pointer" },
  { ending: "missing-return" },
  { ending: "crash", how: "ran out of memory" },
];

class Stopped {
  constructor(readonly outcome: PageReply) {}
}

function outcomeOf(error: unknown): PageReply {
  if (error instanceof Stopped) {
    return error.outcome;
  }
  if (error instanceof WASIProcExit) {
    return error.code === 0
      ? { ending: "success" }
      : { ending: "failure", how: `exited with status ${error.code & 255}` };
  }
  if (/unreachable/i.test(String(error))) {
    return { ending: "missing-return" };
  }
  // Each browser has different error messages for these crashes.
  const crashes: [RegExp, string][] = [
    [/zero/i, "divided by zero"],
    [/stack|recursion/i, "ran out of stack, which happens when a function keeps calling itself"],
  ];
  const how = crashes.find(([sign]) => sign.test(String(error)))?.[1];
  return { ending: "crash", how: how ?? "used memory that is not its own, or called itself too deeply" };
}

export class CompiledProcess {
  private readonly exports: { memory: WebAssembly.Memory; _start(): void; rps_answer(): void };
  private outcome: PageReply = { ending: "success" };
  private deadline = 0;
  private request = "";
  private stdout = "";
  private stderr = "";

  constructor(
    module: WebAssembly.Module,
    private readonly job: PageJob & { isAudit?: boolean },
  ) {
    const isMatch = job.isAudit !== undefined;
    let systemCalls = 0;
    const bytesAt = (start: number, size: number): Uint8Array =>
      new Uint8Array(this.exports.memory.buffer, start >>> 0, size);
    const stop = (outcome: PageReply): never => {
      throw new Stopped(outcome);
    };
    const checkTime = (): unknown => performance.now() > this.deadline && stop({ ending: "timeout" });
    const toStderr = (text: string): void => {
      this.stderr += text;
      if (this.stderr.length > 4 * KEPT_CHARACTERS) {
        this.stderr = `${this.stderr.slice(0, KEPT_CHARACTERS)}\n…\n${this.stderr.slice(-KEPT_CHARACTERS)}`;
      }
    };
    const toStdout = (text: string): void => {
      this.stdout += text;
      this.stdout.length > job.mostOutput && stop({ ending: "flood" });
    };
    const streams = [
      input(job.isCall ? "" : job.input),
      output(isMatch || job.isCall ? toStderr : toStdout),
      output(toStderr),
    ];
    const system = systemWith(streams, diskWith({}));
    // A program that sleeps would hold up the worker, where nothing can stop it.
    system.wasiImport.poll_oneoff = (): number => codes.ERRNO_NOTSUP;
    const counted = Object.entries(system.wasiImport).map(([name, call]) => [
      name,
      (...parameters: unknown[]): unknown => {
        systemCalls += Number(name !== "fd_write");
        checkTime();
        return call(...parameters);
      },
    ]);
    const page = {
      crash: (cause: number): never => stop(CRASHES[cause] ?? { ending: "crash" }),
      check_time: checkTime,
      has_seed: (): boolean => job.seed !== null,
      is_match: (): boolean => isMatch,
      seed: (): number => job.seed ?? 0,
      is_audit: (): boolean => job.isAudit ?? false,
      system_calls: (): number => systemCalls,
      copy_request: (into: number, room: number): unknown =>
        new TextEncoder().encodeInto(`${this.request}\0`, bytesAt(into, room)),
      reply: (start: number, size: number): void => {
        this.stdout = new TextDecoder().decode(bytesAt(start, size));
      },
    };
    const instance = new WebAssembly.Instance(module, { page, wasi_snapshot_preview1: Object.fromEntries(counted) });
    system.inst = instance as unknown as typeof system.inst;
    this.exports = instance.exports as unknown as typeof this.exports;
  }

  run(seconds: number): void {
    this.load(seconds);
    if (this.job.isCall && this.outcome.ending === "success") {
      this.stderr = "";
      this.call(seconds, this.job.input);
    }
  }

  load(seconds: number): void {
    this.deadline = performance.now() + 1000 * seconds;
    try {
      this.exports._start();
    } catch (error) {
      this.outcome = outcomeOf(error);
    }
  }

  call(seconds: number, request: string): void {
    [this.deadline, this.request] = [performance.now() + 1000 * seconds, request];
    try {
      this.exports.rps_answer();
    } catch (error) {
      this.outcome = error instanceof WASIProcExit ? { ending: "crash", how: "called `exit`" } : outcomeOf(error);
    }
  }

  report(): PageReply {
    const { stdout, stderr } = this;
    [this.stdout, this.stderr] = ["", ""];
    return { ...this.outcome, stdout, stderr };
  }

  end(): void {}
}
