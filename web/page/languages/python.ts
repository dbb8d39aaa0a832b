// Runs Python with Pyodide. page_host.py is the other side.
//
// Once Python has started, its bridge to JavaScript is closed and its memory is copied. That copy is put back before
// it runs another student's code, so nothing that one student does can reach the next.

import { loadPyodide, type PyodideAPI } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import lockFile from "pyodide/pyodide-lock.json";
import { namesIn } from "../engine/disk.ts";
import type { Files } from "../engine/messages.ts";
import { type Interpreter, type Job, type OpenFile, OUT_OF_MEMORY, Process, stop, trapped } from "../engine/process.ts";
import type { PageReply } from "../engine/protocol.ts";

const MOST_BYTES = 512 << 20;
/** What Python may still ask of JavaScript: its files in memory, the time, and calls of its own functions. */
const ALLOWED = [
  /^(__syscall_(?!socket)|fd_|_try_fcntl|_(mmap|munmap|msync)_js)/,
  /^(clock_|emscripten_(get|date)_now|_(tzset|timegm|mktime|localtime|gmtime)_js)/,
  /^(_Py_|_PyEM_|environ_|random_get|emscripten_get_heap_max|_emscripten_system)/,
];

type Imports = Record<string, (...parameters: number[]) => unknown>;

/** What Emscripten exports of Python's C interface. Each object is an address in `HEAPU8`. */
interface Runtime {
  HEAPU8: Uint8Array;
  _sbrk(bytes: number): number;
  stackSave(): number;
  stackRestore(address: number): void;
  _PyBytes_FromStringAndSize(text: number, size: number): number;
  _PyBytes_AsString(bytes: number): number;
  _PyBytes_Size(bytes: number): number;
  _PyObject_CallOneArg(callable: number, argument: number): number;
  _Py_DecRef(object: number): void;
}

/** Emscripten's file system has more than Pyodide's types say. */
type FileSystem = PyodideAPI["FS"] & { ignorePermissions: boolean; streams: unknown[]; closeStream(fd: number): void };

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

class PythonProcess extends Process {
  constructor(
    job: Job,
    private readonly python: Python,
  ) {
    super(job);
    const [given, printed, complained] = [
      encoder.encode(job.isCall ? "" : job.input),
      new TextDecoder(),
      new TextDecoder(),
    ];
    let position = 0;
    python.connect({
      poll: () => this.poll(),
      read: (buffer) => {
        const bytes = given.subarray(position, position + buffer.length);
        buffer.set(bytes);
        position += bytes.length;
        return bytes.length;
      },
      print: (bytes) => this.print(printed.decode(bytes, { stream: true })),
      complain: (bytes) => this.complain(complained.decode(bytes, { stream: true })),
    });
  }

  protected loadFile(): string {
    return this.python.ask(`load ${JSON.stringify(this.job)}`);
  }

  protected answer(request: string): string {
    return this.python.ask(`ask ${request}`);
  }

  protected runProgram(): string {
    return this.python.ask(`run ${JSON.stringify(this.job)}`);
  }

  protected outcomeOf(error: unknown): PageReply {
    return trapped(error);
  }

  override end(): void {
    this.python.isFree = true;
  }
}

interface Streams {
  poll(): void;
  read(buffer: Uint8Array): number;
  print(bytes: Uint8Array): void;
  complain(bytes: Uint8Array): void;
}

class Python implements Interpreter {
  isFree = true;
  files?: Files;
  poll = (): void => {};
  private readonly disk: FileSystem;
  private readonly entry: number;
  private readonly ownFolders: string[];
  private readonly snapshot: Uint8Array;
  private readonly stack: number;

  constructor(
    private readonly pyodide: PyodideAPI,
    private readonly runtime: Runtime,
  ) {
    this.entry = pyodide.runPython("import sys; sys.path.append('/host'); import page_host; id(page_host.answer)");
    this.disk = pyodide.FS as FileSystem;
    this.ownFolders = this.namesIn("/").filter((name) => name !== "tmp");
    this.protect("/");
    this.snapshot = runtime.HEAPU8.slice(0, runtime._sbrk(0));
    this.stack = runtime.stackSave();
  }

  start(job: Job, files: Files): Process {
    if (files !== this.files) {
      const end = this.runtime._sbrk(0);
      this.runtime.HEAPU8.set(this.snapshot);
      this.runtime.HEAPU8.fill(0, this.snapshot.length, end);
      this.runtime.stackRestore(this.stack);
    }
    [this.files, this.isFree] = [files, false];
    this.mount(job.folder, files);
    return new PythonProcess(job, this);
  }

  connect({ poll, read, print, complain }: Streams): void {
    const writer = (hear: (bytes: Uint8Array) => void): { write(bytes: Uint8Array): number } => ({
      write: (bytes) => {
        hear(bytes);
        return bytes.length;
      },
    });
    this.poll = poll;
    this.pyodide.setStdin({ read });
    this.pyodide.setStdout(writer(print));
    this.pyodide.setStderr(writer(complain));
  }

  /** Calls `answer` in page_host.py. If that is cut short, the next process starts from the copy. */
  ask(message: string): string {
    const [{ runtime, files }, bytes] = [this, encoder.encode(message)];
    this.files = undefined;
    const argument = runtime._PyBytes_FromStringAndSize(0, bytes.length);
    runtime.HEAPU8.set(bytes, runtime._PyBytes_AsString(argument));
    const result = runtime._PyObject_CallOneArg(this.entry, argument);
    result || stop({ ending: "strained", how: "broke the Python that was running it" });
    const start = runtime._PyBytes_AsString(result);
    const reply = decoder.decode(runtime.HEAPU8.subarray(start, start + runtime._PyBytes_Size(result)));
    runtime._Py_DecRef(argument);
    runtime._Py_DecRef(result);
    this.files = files;
    return reply;
  }

  /** Puts these files in place of all that the last process has written or was given. */
  private mount(folder: string, files: Files): void {
    const { disk } = this;
    disk.ignorePermissions = true;
    disk.streams.length = 0;
    disk.chdir("/");
    for (const name of this.namesIn("/").filter((name) => !this.ownFolders.includes(name))) {
      this.remove(`/${name}`);
    }
    disk.mkdir("/tmp");
    for (const [path, bytes] of Object.entries(files)) {
      const names = namesIn(`${folder}/${path}`);
      disk.mkdirTree(`/${names.slice(0, -1).join("/")}`);
      disk.writeFile(`/${names.join("/")}`, bytes);
    }
    disk.ignorePermissions = false;
  }

  private namesIn(folder: string): string[] {
    return this.disk.readdir(folder).filter((name: string) => name !== "." && name !== "..");
  }

  private remove(path: string): void {
    if (this.disk.isDir(this.disk.lstat(path).mode)) {
      this.namesIn(path).forEach((name) => void this.remove(`${path}/${name}`));
      this.disk.rmdir(path);
    } else {
      this.disk.unlink(path);
    }
  }

  /** Makes Python's own files read-only. */
  private protect(path: string): void {
    const { mode } = this.disk.lstat(path);
    if (this.disk.isDir(mode) && path !== "/proc") {
      this.namesIn(path).forEach((name) => void this.protect(`${path === "/" ? "" : path}/${name}`));
    }
    (this.disk.isDir(mode) || this.disk.isFile(mode)) && this.disk.chmod(path, 0o555);
  }
}

/** Changes what Python imports from JavaScript. The changes take effect once `started` gives the interpreter. */
function guard(imports: Imports, started: () => Python | undefined): void {
  const replacements: Imports = {
    _Py_CheckEmscriptenSignals_Helper: () => started()?.poll() ?? 0,
    __syscall_chmod: () => 0,
    __syscall_fchmod: () => 0,
    __syscall_fchmodat2: () => 0,
  };
  const { emscripten_resize_heap: grow } = imports;
  replacements.emscripten_resize_heap = (bytes = 0) => (bytes >>> 0 > MOST_BYTES ? stop(OUT_OF_MEMORY) : grow?.(bytes));
  const refuse = (): never =>
    stop({ ending: "limit", how: "It uses a part of Python that needs an operating system." });
  for (const [name, original] of Object.entries(imports)) {
    const replacement = replacements[name] ?? (ALLOWED.some((pattern) => pattern.test(name)) ? undefined : refuse);
    if (replacement && typeof original === "function") {
      const guarded = (...parameters: number[]): unknown => (started() ? replacement : original)(...parameters);
      imports[name] = Object.assign(guarded, original);
    }
  }
}

export async function start(open: OpenFile): Promise<Interpreter> {
  let python: Python | undefined;
  let runtime: unknown;
  // Pyodide fetches its own files.
  self.fetch = async (address): Promise<Response> => open(String(address).replace(/.*\//, ""));
  const pyodide = await loadPyodide({
    indexURL: "file:///",
    lockFileContents: JSON.stringify({ ...lockFile, packages: {} }),
    jsglobals: Object.create(null),
    env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" },
    createPyodideModule: async (settings) => {
      const instantiateWasm = (imports: { env: Imports }, done: never): unknown => {
        guard(imports.env, () => python);
        return settings.instantiateWasm?.(imports, done);
      };
      runtime = await createPyodideModule({ ...settings, instantiateWasm });
      return runtime as never;
    },
  });
  Reflect.deleteProperty(self, "fetch");
  pyodide.unpackArchive(new Uint8Array(await open("host.tar").arrayBuffer()), "tar", { extractDir: "/host" });
  // Python checks for signals only if it has a buffer for them.
  pyodide.setInterruptBuffer(new Uint8Array(1));
  python = new Python(pyodide, runtime as Runtime);
  return python;
}
