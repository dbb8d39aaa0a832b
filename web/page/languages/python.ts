// Runs Python with Pyodide. page_host.py is the other side.

import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import lockFile from "pyodide/pyodide-lock.json";
import type { Files } from "../engine/messages.ts";
import type { PageReply } from "../engine/protocol.ts";

const MOST_BYTES = 512 << 20;
/** The number of SIGINT, which Python turns into a KeyboardInterrupt. */
const INTERRUPT = 2;

export interface PythonProcess {
  /** `run`, `load` and `call` are each interrupted after `seconds`. */
  run(seconds: number): void;
  load(seconds: number): void;
  call(seconds: number, request: string): void;
  report(): PageReply;
  end(): void;
}

export interface Python {
  /** Puts these files in place of all that `folder` held. */
  mount(folder: string, files: Files): void;
  start(job: object): PythonProcess;
}

/** Past this size, an allocation fails, which Python reports as a MemoryError. */
function limitMemory(): void {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages: number): number {
    if (this.buffer.byteLength + pages * 65536 > MOST_BYTES) {
      throw new RangeError("out of memory");
    }
    return grow.call(this, pages);
  };
}

export async function start(files: Files): Promise<Python> {
  limitMemory();
  const ignore = (): void => {};
  const pyodide = await loadPyodide({
    indexURL: "file:///",
    createPyodideModule,
    lockFileContents: JSON.stringify({ ...lockFile, packages: {} }),
    jsglobals: Object.create(null),
    env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" },
    stdin: () => null,
    stdout: ignore,
    stderr: ignore,
  });
  pyodide.unpackArchive(new Uint8Array(files["host.tar"] ?? []), "tar", { extractDir: "/host" });
  pyodide.runPython("import sys; sys.path.append('/host')");
  const [host, shutil] = [pyodide.pyimport("page_host"), pyodide.pyimport("shutil")];

  // Pyodide polls this "buffer" for an interrupt. Without SharedArrayBuffer no other thread can write to it, so it is a
  // getter that checks the deadline.
  let deadline = Infinity;
  const alarm = { get: (): number => (performance.now() > deadline ? INTERRUPT : 0), set: ignore };
  pyodide.setInterruptBuffer(Object.defineProperty({}, 0, alarm) as Uint8Array);

  const mount = (folder: string, contents: Files): void => {
    pyodide.FS.chdir("/");
    shutil.rmtree(folder, true);
    for (const [path, bytes] of Object.entries(contents)) {
      pyodide.FS.mkdirTree(`${folder}/${path}`.replace(/\/[^/]*$/, ""));
      pyodide.FS.writeFile(`${folder}/${path}`, bytes);
    }
  };
  const startProcess = (job: object): PythonProcess => {
    const process = host.Process(JSON.stringify(job));
    const call = process.call.copy();
    let isLate = false;
    const within = (seconds: number, work: () => void): void => {
      deadline = performance.now() + 1000 * seconds;
      try {
        work();
      } catch (error) {
        // Interrupts keep arriving while Python handles the first, so a later one may escape as an exception.
        if (!(error instanceof pyodide.ffi.PythonError) || performance.now() < deadline) {
          throw error;
        }
      } finally {
        isLate ||= performance.now() > deadline;
        deadline = Infinity;
      }
    };
    return {
      run: (seconds) => within(seconds, () => process.run()),
      load: (seconds) => within(seconds, () => process.load()),
      call: (seconds, request) => within(seconds, () => call(request)),
      report: () => ({ ...JSON.parse(process.report()), ...(isLate && { ending: "timeout" }) }),
      end: () => [call, process].map((proxy) => proxy.destroy()),
    };
  };
  return { mount, start: startProcess };
}
