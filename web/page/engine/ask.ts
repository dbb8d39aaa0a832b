// Asks the library a question. Each open question has a worker to itself, so a slow one holds up no other.

import packed from "../../../target/web/library.wasm.gz";
import workerSource from "../../../target/web/worker.txt";
import { buildsOf, keepBuild } from "./builds.ts";
import { languageFiles, manifest } from "./download.ts";
import { unpacked } from "./gzip.ts";
import type { Files, FromWorker, Reply, Task } from "./messages.ts";
import type { Requests } from "./protocol.ts";

/** A cancelled request gets this long to finish, because reusing its worker is faster than starting another. */
const GRACE_MS = 300;
/** These leave the workers that have a compiler to others, who would otherwise have to start one more. */
const ONLY_READING = ["open", "students", "roster"];
/** Each worker with a compiler takes about 200 MB, so a class is not spread over more than this many. */
const MOST_WORKERS = 2;
/** If an interpreter runs this far past its time limit, it is assumed to be stuck, and its worker is replaced. */
const STUCK_MS = 3000;
const STUCK = "It ran for too long, in a step that the page cannot interrupt.";

export interface Extras {
  files?: Files;
  signal?: AbortSignal;
  onProgress?: (share: number) => void;
  /** Is given the files that are part of the answer. */
  onFiles?: (files: Files) => void;
  /** Whether what it builds may be needed again. It is true by default. */
  keepsBuilds?: boolean;
}

/** The workers that wait for a task. Those that have started a language are kept for tasks that run code. */
const idle = { plain: [] as Worker[], withLanguage: [] as Worker[] };
const hasLanguage = new WeakSet<Worker>();
let library: Promise<ArrayBuffer> | undefined;

async function newWorker(): Promise<Worker> {
  library ??= unpacked(packed).arrayBuffer();
  // A worker that is made from a data: address has no origin, and so cannot reach the page's storage.
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(workerSource)}`);
  worker.postMessage({ library: await library });
  return worker;
}

function replyOf(worker: Worker, task: Task, { signal, onProgress, keepsBuilds = true }: Extras): Promise<Reply> {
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
      } else if ("built" in data) {
        keepsBuilds && keepBuild(data.built);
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
  const request = JSON.stringify({ kind, question });
  const task: Task = { request, files, refused: {}, builds: [], hasLanguages: manifest !== null };
  const mayRunCode = Object.keys(files).length > 0 && !ONLY_READING.includes(kind);
  let worker = (mayRunCode ? idle.withLanguage.pop() : undefined) ?? idle.plain.pop() ?? (await newWorker());
  let isUsable = false;
  try {
    for (;;) {
      const reply = await replyOf(worker, { ...task, builds: buildsOf(files) }, extras);
      isUsable = "answer" in reply || "error" in reply;
      signal?.throwIfAborted();
      task.language = undefined;
      if ("answer" in reply) {
        extras.onFiles?.(reply.files);
        return reply.answer as Requests[Kind][1];
      }
      if ("error" in reply) {
        throw new Error(reply.error);
      }
      if ("needs" in reply && !hasLanguage.has(worker) && idle.withLanguage.length > 0) {
        worker.terminate();
        worker = idle.withLanguage.pop() as Worker;
      } else if ("needs" in reply) {
        task.language = [reply.needs, await unlessAborted(languageFiles(reply.needs), signal)];
        hasLanguage.add(worker);
      } else {
        worker.terminate();
        worker = await newWorker();
        Object.assign(task.refused, reply.restart);
      }
    }
  } finally {
    const pool = hasLanguage.has(worker) ? idle.withLanguage : idle.plain;
    isUsable && pool.length < MOST_WORKERS ? pool.push(worker) : worker.terminate();
  }
}

/** Does `work` for each of `items`, on several cores at once. The first error stops it. */
export async function forEachAtOnce<Item>(items: Item[], work: (item: Item) => Promise<void>): Promise<void> {
  const waiting = [...items];
  const takeTurns = async (): Promise<void> => {
    try {
      while (waiting.length > 0) {
        await work(waiting.shift() as Item);
      }
    } finally {
      waiting.length = 0;
    }
  };
  const lanes = Array.from({ length: Math.min(navigator.hardwareConcurrency || 1, MOST_WORKERS) }, takeTurns);
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
}

function unlessAborted<Value>(promise: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  return Promise.race([promise, new Promise<never>((_, reject) => signal?.addEventListener("abort", reject))]);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
