// Does for the library what an operating system would: it compiles and runs code. crates/bots/src/os/browser.rs is the
// other side.

import type { Directory } from "@bjorn3/browser_wasi_shim";
import type { Compiler } from "../languages/clang.ts";
import { addFile, fileAt, filesIn } from "./disk.ts";
import type { Build, Files, FromWorker, Reply, Task } from "./messages.ts";
import type { Interpreter, Job, Process } from "./process.ts";
import { CompiledProcess } from "./programs.ts";
import type { PageJob, PageReply, PageRequest } from "./protocol.ts";

const HEARTBEAT_MS = 500;
const NOT_HERE = "Code runs only on the lab's site, and not in the single file.";
const CODE_FILE = /\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|inc)$|^rps-wrapper$/i;

/** An exception that unwinds the library when the page must act first, such as by downloading a compiler. */
export class Interruption {
  constructor(readonly reply: Reply) {}
}

/** What the worker has started of each language. Two Python functions in a match have an interpreter each. */
export const languages = { clang: [] as Compiler[], python: [] as Interpreter[], javascript: [] as Interpreter[] };

const modules = new WeakMap<Uint8Array, WebAssembly.Module>();

function interpreterOf({ command: [tool] }: PageJob): "python" | "javascript" | undefined {
  return tool === "python" || tool === "javascript" ? tool : undefined;
}

function needs(language: keyof typeof languages): never {
  throw new Interruption({ needs: language });
}

export class Host {
  private readonly loaded = new Map<number, { process: Process; secondsLeft: number }>();
  private readonly folders = new Map<string, Files>();
  private lastInstance = 0;
  private lastHeartbeat = 0;

  constructor(
    private readonly disk: Directory,
    private readonly task: Task,
    private readonly tell: (message: FromWorker) => void,
  ) {}

  answer(request: PageRequest): PageReply {
    if (request.kind === "run" || request.kind === "load") {
      const job = request.kind === "run" ? request : request.job;
      const limit = this.task.hasLanguages ? this.task.refused[job.source] : NOT_HERE;
      return limit ? { ending: "limit", how: limit } : request.kind === "run" ? this.run(job) : this.load(request);
    }
    if (request.kind === "call") {
      return this.call(request.instance, request.request);
    }
    this.unload(request.instance);
    return { ending: "success" };
  }

  /** Ends the processes that an interruption has left behind. */
  close(): void {
    for (const instance of this.loaded.keys()) {
      this.unload(instance);
    }
  }

  private run(job: PageJob): PageReply {
    const [tool] = job.command;
    if (tool === "c" || tool === "c++") {
      return this.compile(tool, job);
    }
    const [instance, process] = this.start(job, Infinity);
    const started = performance.now();
    process.run();
    const reply = { ...this.report(process), seconds: (performance.now() - started) / 1000 };
    this.unload(instance);
    return reply;
  }

  private load({ job, isAudit, matchSeconds }: Extract<PageRequest, { kind: "load" }>): PageReply {
    const [instance, process] = this.start({ ...job, isAudit }, matchSeconds);
    process.load();
    return { ending: "success", instance };
  }

  private call(instance: number, request: string): PageReply {
    const found = this.loaded.get(instance) as { process: Process; secondsLeft: number };
    const [{ process }, started] = [found, performance.now()];
    started - this.lastHeartbeat > HEARTBEAT_MS && this.beat();
    request && process.call(Math.min(process.job.seconds, found.secondsLeft), request);
    found.secondsLeft -= (performance.now() - started) / 1000;
    return { ...this.report(process), ...(found.secondsLeft < 0 && { ending: "timeout" }) };
  }

  private start(job: Job, secondsLeft: number): [number, Process] {
    const process = this.processFor(job);
    this.loaded.set(++this.lastInstance, { process, secondsLeft });
    interpreterOf(job) && this.beat();
    return [this.lastInstance, process];
  }

  private unload(instance: number): void {
    const process = this.loaded.get(instance)?.process;
    this.loaded.delete(instance);
    process?.end();
    process && interpreterOf(process.job) && this.beat();
  }

  /** A process sees only the files of its own folder. */
  private processFor(job: Job): Process {
    // The library's own jobs run at the top of the disk, and need none of it.
    const files = this.folders.get(job.folder) ?? (job.folder === "/" ? {} : filesIn(this.disk, job.folder));
    this.folders.set(job.folder, files);
    const language = interpreterOf(job);
    if (language) {
      const free = languages[language].filter(({ isFree }) => isFree);
      return (free.find((one) => one.files === files) ?? free[0] ?? needs(language)).start(job, files);
    }
    const program = fileAt(this.disk, job.command[0] ?? "") as Uint8Array<ArrayBuffer>;
    const module = modules.get(program) ?? new WebAssembly.Module(program);
    modules.set(program, module);
    return new CompiledProcess(module, job, files);
  }

  /**
   * Sends a heartbeat. An interpreter cannot be stopped inside one of its own C functions, so the page ends the worker
   * if the heartbeats stop.
   */
  private beat(): void {
    const busy = Array.from(this.loaded.values(), ({ process }) => process.job).filter(interpreterOf);
    this.lastHeartbeat = performance.now();
    this.tell({ busy: busy.map(({ source }) => source), seconds: Math.max(0, ...busy.map(({ seconds }) => seconds)) });
  }

  /** What the page cannot run is left out from the start, so that it has played no match. */
  private report(process: Process): PageReply {
    const reply = process.report();
    if (reply.ending === "limit") {
      throw new Interruption({ restart: { [process.job.source]: reply.how ?? "" } });
    }
    return { ...reply, stderr: reply.stderr?.replaceAll(`${process.job.folder}/`, "") };
  }

  /** The compiler sees only its working folder and the student's own, each under a name that is always the same. */
  private compile(language: "c" | "c++", { command, folder }: PageJob): PageReply {
    const home = command[command.indexOf("--home") + 1] ?? folder;
    const renamed = (path: string): string =>
      path.startsWith(folder) ? path.replace(folder, "/build") : path.replace(home, "/home");
    const isOurs = (word?: string): boolean => word === "-o" || word === "--home";
    const parameters = command.filter((word, at) => at > 0 && !isOurs(word) && !isOurs(command[at - 1])).map(renamed);
    const files = [folder, home].flatMap((top) =>
      Object.entries(filesIn(this.disk, top)).map(([path, bytes]) => ({ path, bytes, to: renamed(`${top}/${path}`) })),
    );
    const texts = files
      .filter(({ path }) => CODE_FILE.test(path))
      .map(({ to, bytes }) => [to, new TextDecoder().decode(bytes)]);
    const key = JSON.stringify([parameters, texts]);
    let build: Build | undefined = this.task.builds.find((known) => known.key === key);
    if (!build) {
      const compiler = languages.clang[0] ?? needs("clang");
      const given = Object.fromEntries(files.map(({ to, bytes }) => [to, bytes]));
      build = { key, home, ...compiler.build(language, parameters, given) };
      this.task.builds.push(build);
      this.tell({ built: build });
    }
    build.program && addFile(this.disk, `${folder}/program`, build.program);
    const stdout = build.messages.replaceAll(/\/(build|home)\//g, "").replaceAll(/\/tmp\/\S*\.o: /g, "");
    return { ending: build.ending, how: "failed", stdout };
  }
}
