// Runs a student's compiled program. runtime.c is the other side.

import { wasi as codes, WASIProcExit } from "@bjorn3/browser_wasi_shim";
import { diskWith, input, output, systemWith } from "./disk.ts";
import type { Files } from "./messages.ts";
import { type Job, OUT_OF_MEMORY, Process, stop, trapped } from "./process.ts";
import type { PageReply } from "./protocol.ts";

const THREW = 'threw an exception, as `stoi("rock")` does, or `at` with an index that is out of range';
/** In the order of `enum cause` in runtime.c. */
const CRASHES: PageReply[] = [
  { ending: "crash", how: "was aborted, which happens when an `assert` fails" },
  { ending: "crash", how: "used a null pointer" },
  { ending: "crash", how: "divided by zero" },
  { ending: "missing-return" },
  OUT_OF_MEMORY,
];
/** The system calls that printing makes, and the one that ends the loading. An audit does not count them. */
const HARMLESS = ["fd_write", "fd_fdstat_get", "proc_exit"];
const SYSTEM_CALLS_FOR_A_POLL = 256;

interface Exports {
  memory: WebAssembly.Memory;
  _start(): void;
  rps_answer(): void;
  /** It is exported if the program has a `try` or a `throw`. */
  rps_may_catch?: unknown;
}

export class CompiledProcess extends Process {
  private readonly exports: Exports;
  private request = "";
  private reply = "";

  constructor(module: WebAssembly.Module, job: Job, files: Files) {
    super(job);
    let [allCalls, outsideCalls] = [0, 0];
    const bytesAt = (start: number, size: number): Uint8Array =>
      new Uint8Array(this.exports.memory.buffer, start >>> 0, size);
    const streams = [
      input(job.isCall ? "" : job.input),
      output((text) => this.print(text)),
      output((text) => this.complain(text)),
    ];
    const copies = Object.entries(files).map(([path, bytes]) => [path, bytes.slice()]);
    const system = systemWith(streams, diskWith(Object.fromEntries(copies)));
    // A program that sleeps would hold up the worker, where nothing can stop it.
    system.wasiImport.poll_oneoff = (): number => codes.ERRNO_NOTSUP;
    const counted = Object.entries(system.wasiImport).map(([name, call]) => [
      name,
      (...parameters: unknown[]): unknown => {
        outsideCalls += Number(!HARMLESS.includes(name));
        ++allCalls % SYSTEM_CALLS_FOR_A_POLL === 0 && this.poll();
        return call(...parameters);
      },
    ]);
    const page = {
      crash: (cause: number): never => stop(CRASHES[cause] ?? { ending: "crash" }),
      thrown: (): never =>
        stop(
          this.exports.rps_may_catch
            ? { ending: "strained", how: `${THREW} (the page cannot follow an exception to its \`catch\`)` }
            : { ending: "crash", how: THREW },
        ),
      poll: (): void => this.poll(),
      has_seed: (): boolean => job.seed !== null,
      is_match: (): boolean => this.isMatch,
      seed: (): number => job.seed ?? 0,
      is_audit: (): boolean => job.isAudit ?? false,
      system_calls: (): number => outsideCalls,
      copy_request: (into: number, room: number): unknown =>
        new TextEncoder().encodeInto(`${this.request}\0`, bytesAt(into, room)),
      reply: (start: number, size: number): void => {
        this.reply = new TextDecoder().decode(bytesAt(start, size));
      },
    };
    const instance = new WebAssembly.Instance(module, { page, wasi_snapshot_preview1: Object.fromEntries(counted) });
    system.inst = instance as unknown as typeof system.inst;
    this.exports = instance.exports as unknown as Exports;
  }

  /** The harness leaves `main` with the status 0, and waits for calls. */
  protected loadFile(): string {
    try {
      this.exports._start();
    } catch (error) {
      if (!(error instanceof WASIProcExit && error.code === 0)) {
        throw error;
      }
    }
    return "";
  }

  protected answer(request: string): string {
    this.request = request;
    this.exports.rps_answer();
    return this.reply;
  }

  protected runProgram(): string {
    return this.loadFile();
  }

  protected outcomeOf(error: unknown): PageReply {
    if (!(error instanceof WASIProcExit)) {
      return trapped(error);
    }
    const how = `exited with status ${error.code & 255}`;
    return { ending: error.code === 0 && !this.isMatch ? "success" : "failure", how };
  }
}
