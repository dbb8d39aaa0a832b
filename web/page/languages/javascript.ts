// Runs JavaScript with QuickJS, an engine in WebAssembly, so that students' code never runs in the browser's own engine.
// javascript/harness.ts is the other side.

import variant from "@jitl/quickjs-ng-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSWASMModule,
} from "quickjs-emscripten-core";
import { namesIn } from "../engine/disk.ts";
import type { Files } from "../engine/messages.ts";
import { type Interpreter, type Job, type OpenFile, Process, Stopped, stop } from "../engine/process.ts";
import type { PageReply } from "../engine/protocol.ts";
import { analyse } from "./javascript/analysis.ts";

const MOST_BYTES = 256 << 20;
/** QuickJS has to find its stack full before the browser finds its own full. */
const STACK_BYTES = 128 << 10;

class JavaScriptProcess extends Process {
  private readonly context: QuickJSContext;
  private harness?: QuickJSHandle;
  /** QuickJS cannot be left by an exception, so this is thrown once it has returned. */
  private stopped?: Stopped;
  private isCuttingStatement = false;

  constructor(
    job: Job,
    private readonly files: Files,
    private readonly javascript: JavaScript,
  ) {
    super(job);
    this.context = javascript.engine.newContext();
    this.context.runtime.setMemoryLimit(MOST_BYTES);
    this.context.runtime.setMaxStackSize(STACK_BYTES);
    this.context.runtime.setInterruptHandler(() => this.shouldInterrupt());
  }

  protected loadFile(): string {
    return this.ask("load", this.start());
  }

  protected answer(request: string): string {
    return this.ask("answer", request);
  }

  protected runProgram(): string {
    let reply = this.ask("run", this.start());
    while (!reply) {
      this.context.runtime.executePendingJobs().dispose();
      reply = this.ask("step", "");
    }
    return reply;
  }

  /** The browser has stopped the engine itself, which is then unusable. */
  protected outcomeOf(): PageReply {
    return { ending: "limit", how: "It needs more stack or memory than the page's JavaScript has." };
  }

  override end(): void {
    if (this.outcome.ending !== "limit") {
      this.harness?.dispose();
      this.context.dispose();
    }
  }

  /** Starts the harness, and gives what it needs to know of the job. */
  private start(): string {
    const { context, job } = this;
    const text = (handle: QuickJSHandle): string => context.getString(handle);
    const functions: Record<string, Parameters<QuickJSContext["newFunction"]>[1]> = {
      print: (printed) => void (this.stopped || this.print(text(printed))),
      complain: (printed) => void (this.stopped || this.complain(text(printed))),
      stop: (outcome) => {
        this.stopped ??= new Stopped(JSON.parse(text(outcome)));
      },
      readFile: (path) => {
        const bytes = this.fileAt(text(path));
        return bytes && context.newString(new TextDecoder().decode(bytes));
      },
      analyse: (code) => context.newString(JSON.stringify(this.javascript.analysisOf(text(code)))),
      cutStatement: () => {
        this.isCuttingStatement = true;
      },
      evaluate: (code, file) => {
        const result = context.evalCode(text(code), text(file), { type: "global" });
        const wasCut = this.isCuttingStatement;
        this.isCuttingStatement = false;
        return wasCut ? result.dispose() : result;
      },
    };
    const host = context.newObject();
    for (const [name, work] of Object.entries(functions)) {
      context.newFunction(name, work).consume((handle) => context.setProp(host, name, handle));
    }
    const begin = context.unwrapResult(context.evalCode(this.javascript.harness, "rps-harness", { type: "global" }));
    this.harness = context.unwrapResult(context.callFunction(begin, context.undefined, host));
    begin.dispose();
    host.dispose();
    return JSON.stringify({ job, analysis: this.javascript.analysisOf(job.source) });
  }

  private fileAt(path: string): Uint8Array | undefined {
    const [folder, whole] = [`${namesIn(this.job.folder).join("/")}/`, namesIn(path).join("/")];
    const inner = whole.slice(folder.length);
    return whole.startsWith(folder) && Object.hasOwn(this.files, inner) ? this.files[inner] : undefined;
  }

  private shouldInterrupt(): boolean {
    try {
      this.harness && this.poll();
    } catch (error) {
      this.stopped ??= error as Stopped;
    }
    return this.stopped !== undefined || this.isCuttingStatement;
  }

  private ask(method: string, argument: string): string {
    const { context } = this;
    const result = context
      .newString(argument)
      .consume((handle) => context.callMethod(this.harness as QuickJSHandle, method, [handle]));
    const reply = result.error ? undefined : context.getString(result.value);
    result.dispose();
    if (this.stopped) {
      throw this.stopped;
    }
    return reply ?? stop({ ending: "strained", how: "broke the JavaScript that was running it" });
  }
}

/** Each process has a runtime of its own in the one engine, and runtimes share no object. */
class JavaScript implements Interpreter {
  readonly isFree = true;
  private readonly analyses = new Map<string, ReturnType<typeof analyse>>();

  constructor(
    readonly engine: QuickJSWASMModule,
    readonly harness: string,
  ) {}

  start(job: Job, files: Files): Process {
    return new JavaScriptProcess(job, files, this);
  }

  /** A file is loaded for each case and each match, so the latest files are parsed only once. */
  analysisOf(source: string): ReturnType<typeof analyse> {
    const analysis = this.analyses.get(source) ?? analyse(source);
    this.analyses.size > 4 && this.analyses.clear();
    this.analyses.set(source, analysis);
    return analysis;
  }
}

export async function start(open: OpenFile): Promise<Interpreter> {
  const wasmModule = await WebAssembly.compileStreaming(open("quickjs.wasm"));
  const engine = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmModule }));
  // The script's value is the function that starts the harness, and the script leaves no global variable behind.
  return new JavaScript(engine, `(() => { ${await open("harness.js").text()}; return harness.begin; })()`);
}
