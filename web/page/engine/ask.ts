// Asks the library a question. Each open question has a worker to itself, so a slow one holds up no other.

import packed from "../../../target/web/library.wasm.gz";
import workerSource from "../../../target/web/worker.txt";
import { languageFiles, manifest } from "./download.ts";
import { unpacked } from "./gzip.ts";
import { type Files, type FromWorker, type Reply, SAVED_GRADES, type Task } from "./messages.ts";
import type { Requests } from "./protocol.ts";

/** A cancelled request gets this long to finish, because reusing its worker is faster than starting another. */
const GRACE_MS = 300;
/** If Python runs this far past its time limit, it is assumed to be stuck, and its worker is replaced. */
const STUCK_MS = 3000;
const STUCK = "It ran for too long, in a step that the page cannot interrupt.";

export interface Extras {
  files?: Files;
  signal?: AbortSignal;
  onProgress?: (share: number) => void;
  /** Is called with the saved grades, whenever a student has been added to them. */
  onSaved?: (file: Uint8Array) => void;
}

/** Workers that have run the user's own code have its language loaded, so they are kept for that. */
const idle = { plain: [] as Worker[], ownCode: [] as Worker[] };
let library: Promise<ArrayBuffer> | undefined;

async function newWorker(): Promise<Worker> {
  library ??= unpacked(packed).arrayBuffer();
  // A worker that is made from a data: address has no origin, and so cannot reach the page's storage.
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(workerSource)}`);
  worker.postMessage({ library: await library });
  return worker;
}

function replyOf(worker: Worker, task: Task, { signal, onProgress, onSaved }: Extras): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const timers: Record<string, ReturnType<typeof setTimeout>> = {};
    const abandon = (): void => {
      timers.grace = setTimeout(() => reject(signal?.reason), GRACE_MS);
    };
    signal?.aborted ? abandon() : signal?.addEventListener("abort", abandon);
    const finish = (reply: Reply): void => {
      Object.values(timers).forEach(clearTimeout);
      signal?.removeEventListener("abort", abandon);
      resolve(reply);
    };
    worker.onerror = (event): void => reject(new Error(`This browser cannot run the lab. ${event.message ?? ""}`));
    worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => {
      if ("progress" in data) {
        signal?.aborted || onProgress?.(data.progress);
      } else if ("saved" in data) {
        task.files = { ...task.files, [SAVED_GRADES]: data.saved };
        onSaved?.(data.saved);
      } else if ("busy" in data) {
        clearTimeout(timers.stuck);
        const giveUp = (): void => finish({ restart: Object.fromEntries(data.busy.map((source) => [source, STUCK])) });
        timers.stuck = setTimeout(() => data.busy.length > 0 && giveUp(), 1000 * data.seconds + STUCK_MS);
      } else {
        finish(data);
      }
    };
    worker.postMessage(task);
  });
}

export async function ask<Kind extends keyof Requests>(
  kind: Kind,
  question: Requests[Kind][0],
  extras: Extras = {},
): Promise<Requests[Kind][1]> {
  const { files = {}, signal } = extras;
  const task: Task = {
    request: JSON.stringify({ kind, question }),
    files,
    refused: {},
    hasLanguages: manifest !== null,
  };
  const paths = Object.keys(files).filter((path) => !path.startsWith("exercise/"));
  // A worker that has had a class's files is never reused.
  const pool = paths.length === 0 ? idle.plain : paths.every((path) => path.startsWith("code/")) ? idle.ownCode : [];
  let [worker, isUsable] = [pool.pop() ?? (await newWorker()), false];
  try {
    for (;;) {
      const reply = await replyOf(worker, task, extras);
      isUsable = "answer" in reply || "error" in reply;
      signal?.throwIfAborted();
      task.language = undefined;
      if ("answer" in reply) {
        return reply.answer as Requests[Kind][1];
      }
      if ("error" in reply) {
        throw new Error(reply.error);
      }
      if ("needs" in reply) {
        task.language = [reply.needs, await unlessAborted(languageFiles(reply.needs), signal)];
      } else {
        worker.terminate();
        worker = await newWorker();
        Object.assign(task.refused, reply.restart);
      }
    }
  } finally {
    const room = pool === idle.plain ? 2 : Number(pool === idle.ownCode);
    isUsable && pool.length < room ? pool.push(worker) : worker.terminate();
  }
}

function unlessAborted<Value>(promise: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  return Promise.race([promise, new Promise<never>((_, reject) => signal?.addEventListener("abort", reject))]);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
