// Runs the library, off the page's own thread. It starts afresh for each request, so no request affects another.

import { ConsoleStdout } from "@bjorn3/browser_wasi_shim";
import { diskWith, input, output, start, systemWith } from "./disk.ts";
import type { Files, FromWorker, Reply, ToWorker } from "./protocol.ts";

let library: Promise<WebAssembly.Module>;

function tell(message: FromWorker): void {
  self.postMessage(message);
}

async function answer(request: string, files: Files): Promise<Reply> {
  const [printed, complaints]: [string[], string[]] = [[], []];
  const stderr = ConsoleStdout.lineBuffered((line) =>
    /^\d+$/.test(line) ? tell({ progress: Number(line) / 1000 }) : complaints.push(line),
  );
  try {
    start(await library, systemWith([input(request), output((text) => printed.push(text)), stderr], diskWith(files)));
    return JSON.parse(printed.join(""));
  } catch (error) {
    return { error: `The page could not finish this, perhaps for lack of memory.\n${complaints.join("\n")}${error}` };
  }
}

self.onmessage = async ({ data }: MessageEvent<ToWorker>): Promise<void> => {
  if ("library" in data) {
    library = WebAssembly.compile(data.library);
  } else {
    tell(await answer(data.request, data.files));
  }
};
