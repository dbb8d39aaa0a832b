// Asks the library a question. Each open question has a worker to itself, so a slow one holds up no other.

import packed from "../../../target/web/library.wasm.gz";
import workerSource from "../../../target/web/worker.txt";
import { unpacked } from "./gzip.ts";
import type { Files, FromWorker, Reply, Requests } from "./protocol.ts";

/** Starting a worker takes longer than most answers do, so one that is no longer wanted gets this long to finish. */
const GRACE_MS = 300;
const MOST_IDLE = 2;

export interface Extras {
  files?: Files;
  signal?: AbortSignal;
  onProgress?: (share: number) => void;
}

const idle: Worker[] = [];
let library: Promise<ArrayBuffer> | undefined;

async function newWorker(): Promise<Worker> {
  library ??= unpacked(packed).arrayBuffer();
  // A worker that is made from a data: address has no origin, and so cannot reach the page's storage.
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(workerSource)}`);
  worker.postMessage({ library: await library });
  return worker;
}

function replyOf(worker: Worker, request: string, { files = {}, signal, onProgress }: Extras): Promise<Reply> {
  return new Promise((resolve, reject) => {
    let timer: number | undefined;
    const abandon = (): void => {
      timer = setTimeout(() => worker.terminate(), GRACE_MS);
      reject(signal?.reason);
    };
    signal?.addEventListener("abort", abandon);
    worker.onerror = (event): void => reject(new Error(`This browser cannot run the lab. ${event.message ?? ""}`));
    worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => {
      if ("progress" in data) {
        signal?.aborted || onProgress?.(data.progress);
        return;
      }
      clearTimeout(timer);
      signal?.removeEventListener("abort", abandon);
      idle.push(worker);
      idle.splice(0, idle.length - MOST_IDLE)[0]?.terminate();
      resolve(data);
    };
    worker.postMessage({ request, files });
  });
}

export async function ask<Kind extends keyof Requests>(
  kind: Kind,
  question: Requests[Kind][0],
  extras: Extras = {},
): Promise<Requests[Kind][1]> {
  const reply = await replyOf(idle.pop() ?? (await newWorker()), JSON.stringify({ kind, question }), extras);
  extras.signal?.throwIfAborted();
  if ("error" in reply) {
    throw new Error(reply.error);
  }
  return reply.answer as Requests[Kind][1];
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
