// Runs the library, off the page's own thread.

import { answer, initSync } from "../../target/web/library.js";
import { messageOf } from "./dom.ts";
import type { Reply } from "./protocol.ts";

const PROGRESS_INTERVAL_MS = 100;
let lastProgress = 0;

function reply(message: Reply): void {
  self.postMessage(message);
}

function onProgress(done: number, total: number): void {
  if (performance.now() - lastProgress > PROGRESS_INTERVAL_MS) {
    lastProgress = performance.now();
    reply({ done, total });
  }
}

self.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>): void => {
  if (typeof data !== "string") {
    initSync({ module: data });
    return;
  }
  try {
    reply({ answer: answer(data, onProgress) });
  } catch (error) {
    reply({ error: messageOf(error) });
  }
};
