// Does for the library what an operating system would: it compiles and runs code. crates/bots/src/os/browser.rs is the other side.

import { type Directory, File } from "@bjorn3/browser_wasi_shim";
import type { Tree } from "@yowasp/clang";
import type { Compiled, Compiler } from "../languages/clang.ts";
import type { Python, PythonProcess } from "../languages/python.ts";
import { entryAt, filesIn } from "./disk.ts";
import type { FromWorker, Language, Reply, Task } from "./messages.ts";
import { CompiledProcess } from "./programs.ts";
import type { PageJob, PageReply, PageRequest } from "./protocol.ts";

/** When the user plays against a function, it is built again for each move, so the latest programs are cached. */
const MOST_PROGRAMS_KEPT = 8;
const HEARTBEAT_MS = 500;
const NOT_HERE = "Code runs only on the lab's site, and not in the single file.";
const FATAL = "It used too much memory, or its functions called themselves too many times.";

interface Loaded {
  process: PythonProcess | CompiledProcess;
  job: PageJob;
  secondsLeft: number;
}

/** An exception that unwinds the library when the page must act first, such as by downloading a compiler. */
export class Interruption {
  constructor(readonly reply: Reply) {}
}

export const languages: { clang?: Compiler; python?: Python } = {};

const programs = new Map<string, Compiled>();
const modules = new WeakMap<Uint8Array, WebAssembly.Module>();

function treeOf(files: Record<string, Uint8Array>): Tree {
  const root: Tree = Object.create(null);
  for (const [path, bytes] of Object.entries(files)) {
    const names = path.split("/");
    const into = (tree: Tree, name: string): Tree => {
      tree[name] ??= Object.create(null);
      return tree[name] as Tree;
    };
    names.slice(0, -1).reduce(into, root)[names.at(-1) ?? ""] = bytes;
  }
  return root;
}

export class Host {
  hasRunPython = false;
  private readonly loaded = new Map<number, Loaded>();
  private readonly mounted = new Set<string>();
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
    const found = this.loaded.get(request.instance) as Loaded;
    if (request.kind === "call") {
      request.request && this.call(found, request.request);
      return this.report(found);
    }
    found.process.end();
    this.loaded.delete(request.instance);
    found.job.command[0] === "python" && this.beat();
    return { ending: "success" };
  }

  private call(found: Loaded, request: string): void {
    const [{ process, job, secondsLeft }, started] = [found, performance.now()];
    if (started - this.lastHeartbeat > HEARTBEAT_MS && job.command[0] === "python") {
      this.beat();
    }
    this.guarded(job, () => process.call(Math.min(job.seconds, secondsLeft), request));
    found.secondsLeft -= (performance.now() - started) / 1000;
  }

  private language<Name extends Language>(name: Name): NonNullable<(typeof languages)[Name]> {
    const found = languages[name];
    if (!found) {
      throw new Interruption({ needs: name });
    }
    return found;
  }

  /**
   * Sends a heartbeat. Python cannot be interrupted inside one of its own C functions, so the page terminates the
   * worker if the heartbeats stop.
   */
  private beat(...starting: PageJob[]): void {
    const jobs = [...starting, ...Array.from(this.loaded.values(), ({ job }) => job)];
    const busy = jobs.filter(({ command }) => command[0] === "python");
    this.lastHeartbeat = performance.now();
    this.tell({ busy: busy.map(({ source }) => source), seconds: Math.max(0, ...busy.map(({ seconds }) => seconds)) });
  }

  /** After an error that Python itself could not handle, the interpreter is unusable. */
  private guarded<Result>(job: PageJob, work: () => Result): Result {
    try {
      return work();
    } catch {
      throw new Interruption({ restart: { [job.source]: FATAL } });
    }
  }

  private start(job: PageJob): Loaded["process"] {
    if (job.command[0] !== "python") {
      const { data } = entryAt(this.disk, job.command[0] ?? "") as File;
      modules.set(data, modules.get(data) ?? new WebAssembly.Module(data as Uint8Array<ArrayBuffer>));
      return new CompiledProcess(modules.get(data) as WebAssembly.Module, job);
    }
    const python = this.language("python");
    if (job.command[1] !== "--outline" && !this.mounted.has(job.folder)) {
      python.mount(job.folder, filesIn(this.disk, job.folder));
      this.mounted.add(job.folder);
      this.hasRunPython = true;
    }
    this.beat(job);
    return python.start(job);
  }

  private report({ process, job, secondsLeft }: Loaded): PageReply {
    const outcome = this.guarded(job, () => process.report());
    if (outcome.ending === "limit") {
      throw new Interruption({ restart: { [job.source]: outcome.how ?? "" } });
    }
    const stderr = outcome.stderr?.replaceAll(`${job.folder}/`, "");
    return { ...outcome, stderr, ...(secondsLeft < 0 && { ending: "timeout" }) };
  }

  private run(job: PageJob): PageReply {
    const [tool] = job.command;
    if (tool === "c" || tool === "c++") {
      return this.compile(tool, job);
    }
    const process = this.start(job);
    const started = performance.now();
    this.guarded(job, () => process.run(job.seconds));
    const outcome = { ...this.report({ process, job, secondsLeft: 0 }), seconds: (performance.now() - started) / 1000 };
    process.end();
    tool === "python" && this.beat();
    return outcome;
  }

  private load({ job, isAudit, matchSeconds }: PageRequest & { kind: "load" }): PageReply {
    const process = this.start(Object.assign(job, { isAudit }));
    this.guarded(job, () => process.load(job.seconds));
    this.loaded.set(++this.lastInstance, { process, job, secondsLeft: matchSeconds });
    return { ending: "success", instance: this.lastInstance };
  }

  /** The compiler sees only its working folder and the student's own, each under a name that is always the same. */
  private compile(language: "c" | "c++", { command, folder }: PageJob): PageReply {
    const home = command[command.indexOf("-iquote") + 1] ?? folder;
    const renamed = (word: string): string =>
      word.startsWith(folder)
        ? word.replace(folder, "/build")
        : word.startsWith(home)
          ? word.replace(home, "/home")
          : word;
    const parameters = command.toSpliced(command.indexOf("-o"), 2).slice(1).map(renamed);
    const [built, own] = [filesIn(this.disk, folder), filesIn(this.disk, home)];
    const textOf = (bytes?: Uint8Array): string => new TextDecoder().decode(bytes);
    const isCode = (path: string): boolean => /\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|inc)$|^rps-wrapper$/i.test(path);
    const texts = [built, own].map((files) =>
      Object.keys(files)
        .filter(isCode)
        .map((path) => [path, textOf(files[path])]),
    );
    const key = JSON.stringify([parameters, texts]);

    // The library either wraps the student's file in one of its own, or names it outright.
    const first = parameters[parameters.indexOf("-x") + 2]?.replace(/^\/\w+\//, "") ?? "";
    const main = first === "rps-wrapper" ? (/#include "(.*)"/.exec(textOf(built[first]))?.[1] ?? "") : first;
    const files = { build: treeOf(built), home: treeOf(own) };
    const compiled =
      programs.get(key) ?? this.language("clang")(language, parameters, files, textOf(built[main] ?? own[main]));
    programs.set(key, compiled);
    programs.size > MOST_PROGRAMS_KEPT && programs.delete(programs.keys().next().value ?? "");

    const { program, messages, limit } = compiled;
    if (program) {
      // Store the same array, not a copy, because it is the key of the cached WebAssembly module.
      (entryAt(this.disk, folder) as Directory).contents.set("program", Object.assign(new File([]), { data: program }));
    }
    const stdout = messages.replaceAll(/\/(build|home)\//g, "").replaceAll(/\/tmp\/\S*\.o: /g, "");
    return limit ? { ending: "limit", how: limit } : { ending: program ? "success" : "failure", how: "failed", stdout };
  }
}
