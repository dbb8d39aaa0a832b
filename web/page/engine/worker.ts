// Runs the library, off the page's own thread. It starts afresh for each request, so no request affects another.

import { ConsoleStdout } from "@bjorn3/browser_wasi_shim";
import { diskWith, filesIn, input, output, systemWith } from "./disk.ts";
import { unpacked } from "./gzip.ts";
import { Host, Interruption, languages } from "./host.ts";
import type { Files, FromWorker, Language, Reply, Task, ToWorker } from "./messages.ts";
import type { OpenFile } from "./process.ts";

/** Students' code cannot reach this JavaScript. If it ever did, it would find no network here. */
const REMOVED = "fetch XMLHttpRequest WebSocket WebSocketStream WebTransport EventSource Worker importScripts";

let library: Promise<WebAssembly.Module>;

for (let holder: object | null = self; holder; holder = Object.getPrototypeOf(holder)) {
  for (const name of REMOVED.split(" ")) {
    Reflect.deleteProperty(holder, name);
  }
}

const tell: (message: FromWorker) => void = self.postMessage.bind(self);

async function startLanguage(name: Language, packed: Files): Promise<void> {
  const headers = { "content-type": "application/wasm" };
  const open: OpenFile = (file) => unpacked(packed[file] ?? new Uint8Array(), { headers });
  // WebKit lets a worker that has no origin import only a data: address.
  const main = await import(`data:text/javascript,${encodeURIComponent(await open("main.js").text())}`);
  languages[name].push(await main.start(open));
}

async function answer(task: Task): Promise<Reply> {
  const [printed, complaints]: [string[], string[]] = [[], []];
  const stderr = ConsoleStdout.lineBuffered((line) =>
    /^\d+$/.test(line) ? tell({ progress: Number(line) / 1000 }) : complaints.push(line),
  );
  const disk = diskWith(task.files);
  const system = systemWith([input(task.request), output((text) => printed.push(text)), stderr], disk);
  const host = new Host(disk, task, tell);

  let reply = new Uint8Array();
  const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];
  const memory = (): Uint8Array => new Uint8Array(system.inst.exports.memory.buffer);
  const page = {
    ask: (start: number, length: number): number => {
      const request = JSON.parse(decoder.decode(memory().subarray(start >>> 0, (start >>> 0) + length)));
      reply = encoder.encode(JSON.stringify(host.answer(request), (_, value) => value?.toWellFormed?.() ?? value));
      return reply.length;
    },
    copy_reply: (into: number): void => memory().set(reply, into >>> 0),
  };
  try {
    const instance = new WebAssembly.Instance(await library, { page, wasi_snapshot_preview1: system.wasiImport });
    system.start(instance as unknown as Parameters<typeof system.start>[0]);
    return { ...JSON.parse(printed.join("")), files: filesIn(disk, "output") };
  } catch (error) {
    const failure = `The page could not finish this, perhaps for lack of memory.\n${complaints.join("\n")}${error}`;
    return error instanceof Interruption ? error.reply : { error: failure };
  } finally {
    host.close();
  }
}

async function handle(message: ToWorker): Promise<void> {
  if ("library" in message) {
    library = WebAssembly.compile(message.library);
    return;
  }
  try {
    message.language && (await startLanguage(...message.language));
    // The packed files are large, and are not needed again.
    message.language = undefined;
    tell(await answer(message));
  } catch (error) {
    tell({ error: `This browser could not start the compiler or the interpreter. ${error}` });
  }
}

self.onmessage = ({ data }: MessageEvent<ToWorker>): Promise<void> => handle(data);
