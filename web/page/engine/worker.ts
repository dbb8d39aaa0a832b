// Runs the library, off the page's own thread. It starts afresh for each request, so no request affects another.

import { ConsoleStdout, type File } from "@bjorn3/browser_wasi_shim";
import { diskWith, entryAt, input, output, systemWith } from "./disk.ts";
import { unpacked } from "./gzip.ts";
import { Host, Interruption, languages } from "./host.ts";
import {
  type Files,
  type FromWorker,
  type Language,
  type Reply,
  SAVED_GRADES,
  type Task,
  type ToWorker,
} from "./messages.ts";

/**
 * Students' Python can call JavaScript, so these network APIs are removed from the worker. The worker has no origin, so
 * it cannot reach the page's storage either.
 */
const REMOVED = "fetch XMLHttpRequest WebSocket WebSocketStream WebTransport EventSource Worker importScripts";

let library: Promise<WebAssembly.Module>;

for (let holder: object | null = self; holder; holder = Object.getPrototypeOf(holder)) {
  for (const name of REMOVED.split(" ")) {
    Reflect.deleteProperty(holder, name);
  }
}

const tell: (message: FromWorker) => void = self.postMessage.bind(self);

async function startLanguage(name: Language, packed: Files): Promise<void> {
  const unpack = async ([file, bytes]: [string, Uint8Array]): Promise<[string, Uint8Array<ArrayBuffer>]> => [
    file,
    new Uint8Array(await unpacked(bytes as Uint8Array<ArrayBuffer>).arrayBuffer()),
  ];
  const files = Object.fromEntries(await Promise.all(Object.entries(packed).map(unpack)));
  // Clang and Pyodide fetch their own files. Each is handed over once, and then its memory can be freed.
  self.fetch = async (address): Promise<Response> => {
    const file = String(address).replace(/.*\//, "");
    const response = new Response(files[file], { headers: { "content-type": "application/wasm" } });
    delete files[file];
    return response;
  };
  const main = await import(URL.createObjectURL(new Blob([files["main.js"] ?? ""], { type: "text/javascript" })));
  languages[name] = await main.start(
    Object.fromEntries(Object.entries(files).filter(([file]) => /\.(o|pch)$|^host/.test(file))),
  );
}

async function answer(task: Task): Promise<Reply> {
  const [printed, complaints]: [string[], string[]] = [[], []];
  const stderr = ConsoleStdout.lineBuffered((line) =>
    /^\d+$/.test(line) ? tell({ progress: Number(line) / 1000 }) : complaints.push(line),
  );
  const disk = diskWith(task.files);
  const [system, host] = [
    systemWith([input(task.request), output((text) => printed.push(text)), stderr], disk),
    new Host(disk, task, tell),
  ];

  // The library adds a line to this file for each student whom it has graded.
  const { fd_write: write } = system.wasiImport;
  const saved = entryAt(disk, SAVED_GRADES) as File | undefined;
  system.wasiImport.fd_write = (...parameters): unknown => {
    const [before, status] = [saved?.data, write?.(...parameters)];
    if (saved && saved.data !== before) {
      tell({ saved: saved.data });
      if (host.hasRunPython) {
        // Restart the worker, so that this student's Python cannot affect the next student's grade.
        throw new Interruption({ restart: {} });
      }
    }
    return status;
  };

  let reply = new Uint8Array();
  const memory = (): Uint8Array => new Uint8Array(system.inst.exports.memory.buffer);
  const page = {
    ask: (start: number, length: number): number => {
      const request = JSON.parse(new TextDecoder().decode(memory().subarray(start >>> 0, (start >>> 0) + length)));
      reply = new TextEncoder().encode(
        JSON.stringify(host.answer(request), (_, value) => value?.toWellFormed?.() ?? value),
      );
      return reply.length;
    },
    copy_reply: (into: number): void => memory().set(reply, into >>> 0),
  };
  try {
    const instance = new WebAssembly.Instance(await library, { page, wasi_snapshot_preview1: system.wasiImport });
    system.start(instance as unknown as Parameters<typeof system.start>[0]);
    return JSON.parse(printed.join(""));
  } catch (error) {
    const failure = `The page could not finish this, perhaps for lack of memory.\n${complaints.join("\n")}${error}`;
    return error instanceof Interruption ? error.reply : { error: failure };
  }
}

async function handle(message: ToWorker): Promise<void> {
  if ("library" in message) {
    library = WebAssembly.compile(message.library);
    return;
  }
  try {
    if (message.language) {
      await startLanguage(...message.language);
    }
    tell(await answer(message));
  } catch (error) {
    tell({ error: `This browser could not start the compiler or Python. ${error}` });
  }
}

self.onmessage = ({ data }: MessageEvent<ToWorker>): Promise<void> => handle(data);
