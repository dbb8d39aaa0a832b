// The little of Node.js that a first-year program uses: printing, reading its input, timers and `require`.
// Anything else of Node.js counts as a library that is not installed, and so costs no marks.

import { lineReaders, outside } from "../../../../crates/bots/src/calls/javascript/surroundings.js";
import { format } from "./format.ts";
import type { Host } from "./harness.ts";

const MISSING_GLOBALS = "Buffer Intl TextDecoder TextEncoder URL crypto fetch structuredClone".split(" ");
/** What importing a module, or awaiting it, looks for in every object. */
const PROBED = ["default", "then", "__esModule"];

type Listener = (...values: string[]) => void;

/** `takeInput` gives what is left of the input, and `exit` ends the program. Either may throw. */
export interface Terminal {
  takeInput(): string;
  exit(status?: number): never;
  onStdin?(): void;
  /** Is told of each file that `require` has loaded, with a way to read the variables at its top level. */
  onRequired?(code: string, evaluate: (name: string) => unknown): void;
}

/** What waits to run, each with the time at which it is due. No real time passes. */
const tasks = new Map<number, { due: number; work: () => void }>();
let [now, lastTask] = [0, 0];

function later(work: () => void, delay = 0, id = ++lastTask): number {
  tasks.set(id, { due: now + (Number(delay) || 0), work });
  return id;
}

/** Runs the task that is due first. Gives false if there is none. */
export function runNextTask(): boolean {
  const [id, task] = [...tasks].sort(([, a], [, b]) => a.due - b.due)[0] ?? [];
  tasks.delete(id ?? 0);
  now = task?.due ?? now;
  task?.work();
  return task !== undefined;
}

function lacks(name: string): never {
  throw Object.assign(new Error(`the page's JavaScript has no ${name}`), { code: "MODULE_NOT_FOUND" });
}

/** `members`, where asking for any other member is an error that names it. */
function partial<Members extends object>(name: string, members: Members): Members {
  const get = (target: Members, key: string | symbol): unknown =>
    key in target || typeof key === "symbol" || PROBED.includes(key)
      ? Reflect.get(target, key)
      : lacks(`${name}.${key}`);
  return new Proxy(members, { get });
}

/** It emits `chunks` as the event `each`, and then the event `last`. */
class Reader {
  private listeners: { event: string; listener: Listener; isOnce: boolean }[] = [];
  private isClosed = false;

  constructor(
    private readonly each: string,
    private readonly last: string,
    private readonly chunks: () => string[],
  ) {}

  on(event: string, listener: Listener, isOnce = false): this {
    this.listeners.push({ event, listener, isOnce });
    return this;
  }

  once(event: string, listener: Listener): this {
    return this.on(event, listener, true);
  }

  /** Node.js emits all that it has read at once, so a line that nobody is waiting for is lost. */
  flow(onChunk = (chunk: string): void => this.emit(this.each, chunk)): this {
    later(() => {
      this.chunks().forEach(onChunk);
      later(() => this.close());
    });
    return this;
  }

  emit(wanted: string, ...values: string[]): void {
    const called = this.listeners.filter(({ event }) => event === wanted);
    this.listeners = this.listeners.filter((one) => !(one.isOnce && called.includes(one)));
    for (const { listener } of called) {
      listener(...values);
    }
  }

  close(): void {
    if (!this.isClosed) {
      this.isClosed = true;
      this.emit(this.last);
    }
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<string> {
    yield* this.chunks();
  }
}

function standardInput(terminal: Terminal): object {
  const reader = new Reader("data", "end", () => [terminal.takeInput()].filter(Boolean));
  const [same, listen] = [(): object => stdin, reader.on.bind(reader)];
  const on: Reader["on"] = (event, ...others) => {
    event === "data" && reader.flow();
    event === "readable" && lacks("event `readable`");
    return listen(event, ...others);
  };
  const stdin = partial(
    "process.stdin",
    Object.assign(reader, { on, fd: 0, isTTY: undefined, setEncoding: same, resume: same, pause: same }),
  );
  return stdin;
}

function readline(terminal: Terminal, hasPromises: boolean): object {
  const createInterface = ({ output }: { output?: { write(text: string): void } }): object => {
    const reader = new Reader(
      "line",
      "close",
      () =>
        terminal
          .takeInput()
          .match(/[^\n]*\n|[^\n]+/g)
          ?.map(withoutEnd) ?? [],
    );
    let waiting: Listener | undefined;
    const ask = (text: string, onAnswer: Listener): void => {
      output?.write(text);
      waiting = onAnswer;
    };
    reader.flow((line) => {
      const asked = waiting;
      waiting = undefined;
      asked ? asked(line) : reader.emit("line", line);
    });
    const question = hasPromises ? (text: string): Promise<string> => new Promise((answer) => ask(text, answer)) : ask;
    return partial("readline's interface", Object.assign(reader, { question }));
  };
  return partial("readline", { createInterface, promises: hasPromises ? undefined : readline(terminal, true) });
}

function withoutEnd(line: string): string {
  return line.replace(/\r?\n$/, "");
}

interface Imitation {
  /** The built-in modules. */
  modules: object[];
  /** Runs one of the student's files as a module. Gives what it returns, which is a promise if `isAsync`. */
  runFile(path: string, code: string, isAsync?: boolean): unknown;
}

/** Gives the global scope what Node.js has. */
export function imitateNode(host: Host, file: string, terminal: Terminal): Imitation {
  const folder = file.replace(/\/[^/]*$/, "");
  const printer =
    (hear: (text: string) => void): Listener =>
    (...values) =>
      hear(`${format(values)}\n`);
  const stream = (name: string, hear: (text: string) => void): object =>
    partial(name, { isTTY: undefined, write: (text: unknown): boolean => hear(String(text)) ?? true });
  const stdin = standardInput(terminal);
  const process = partial("process", {
    argv: ["node", file],
    env: {},
    exitCode: undefined,
    exit: terminal.exit,
    nextTick: (work: () => void): unknown => Promise.resolve().then(work),
    stdout: stream("process.stdout", host.print),
    stderr: stream("process.stderr", host.complain),
    get stdin(): object {
      terminal.onStdin?.();
      return stdin;
    },
  });
  const readFileSync = (path: string | number): string => {
    if (path === 0 || path === "/dev/stdin") {
      return terminal.takeInput();
    }
    outside.uses++;
    return host.readFile(String(path).startsWith("/") ? String(path) : `${folder}/${path}`) ?? lacks(`file ${path}`);
  };
  const modules: Record<string, object> = {
    process,
    fs: partial("fs", { readFileSync }),
    readline: readline(terminal, false),
    "readline/promises": readline(terminal, true),
  };

  const loaded = new Map<string, { exports: unknown }>();
  const requireFrom = (from: string): ((name: string) => unknown) => {
    const require = (name: string): unknown => {
      const known = { ...modules, ...lineReaders() }[name.replace(/^node:/, "")];
      if (known || !name.startsWith(".")) {
        return known ?? lacks(`module '${name}'`);
      }
      const paths = ["", ".js", ".json"].map((ending) => `${from}/${name}${ending}`.replaceAll("/./", "/"));
      const path = paths.find((one) => host.readFile(one) !== undefined) ?? lacks(`module '${name}'`);
      const code = host.readFile(path) ?? "";
      if (!loaded.has(path)) {
        const body = path.endsWith(".json") ? `module.exports = ${code}` : code;
        const evaluate = runFile(path, `${body}\n;return function () { return eval(arguments[0]); };`);
        typeof evaluate === "function" && terminal.onRequired?.(body, evaluate as (name: string) => unknown);
      }
      return loaded.get(path)?.exports;
    };
    return Object.defineProperty(require, "main", { get: () => loaded.get(file) });
  };
  const runFile = (path: string, code: string, isAsync = false): unknown => {
    const [module, from] = [{ exports: {} }, path.replace(/\/[^/]*$/, "")];
    loaded.set(path, module);
    const start = `(${isAsync ? "async " : ""}function (exports, require, module, __filename, __dirname) {`;
    const body = host.evaluate(`${start}${code}\n})`, path) as (...values: unknown[]) => unknown;
    return body.call(module.exports, module.exports, requireFrom(from), module, path, from);
  };

  const repeat = (work: () => void, delay = 1, id = ++lastTask): number =>
    later(() => repeat(work, delay, id) && work(), delay, id);
  const [log, error, cancel] = [printer(host.print), printer(host.complain), (id: number): unknown => tasks.delete(id)];
  const module = { exports: {} };
  Object.assign(globalThis, {
    global: globalThis,
    console: partial("console", { log, info: log, debug: log, warn: error, error, clear: (): void => {} }),
    process,
    require: requireFrom(folder),
    module,
    exports: module.exports,
    setTimeout: (work: () => void, delay?: number): number => later(work, delay),
    setImmediate: (work: () => void): number => later(work),
    setInterval: (work: () => void, delay?: number): number => repeat(work, delay),
    clearTimeout: cancel,
    clearInterval: cancel,
  });
  for (const name of MISSING_GLOBALS.filter((name) => !(name in globalThis))) {
    const set = (value: unknown): unknown => Object.defineProperty(globalThis, name, { value, writable: true });
    Object.defineProperty(globalThis, name, { configurable: true, get: () => lacks(name), set });
  }
  return { modules: Object.values(modules), runFile };
}
