// The library in a worker, which can be asked questions and stopped.

import packed from "../../target/web/library.wasm.gz";
import workerSource from "../../target/web/worker.txt";
import type { Reply, Requests } from "./protocol.ts";

type OnProgress = (done: number, total: number) => void;

interface Waiting {
  resolve: (answer: string) => void;
  reject: (error: Error) => void;
  onProgress?: OnProgress;
}

export class Stopped extends Error {}

let library: Promise<ArrayBuffer> | undefined;

function unpacked(): Promise<ArrayBuffer> {
  library ??= new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  return library;
}

export class Engine {
  private worker?: Worker;
  private waiting: Waiting[] = [];

  async ask<Kind extends keyof Requests>(
    kind: Kind,
    question: Requests[Kind][0],
    onProgress?: OnProgress,
  ): Promise<Requests[Kind][1]> {
    const bytes = await unpacked();
    this.worker ??= this.start(bytes);
    this.worker.postMessage(JSON.stringify({ kind, question }));
    return JSON.parse(await new Promise((resolve, reject) => this.waiting.push({ resolve, reject, onProgress })));
  }

  /** Fails the questions that are open. The next one starts a fresh worker. */
  stop(reason: Error = new Stopped()): void {
    this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.waiting.splice(0)) {
      reject(reason);
    }
  }

  private start(bytes: ArrayBuffer): Worker {
    const worker = new Worker(URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" })));
    worker.onerror = (event): void => this.stop(new Error(`This browser cannot run the lab. ${event.message ?? ""}`));
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if ("done" in data) {
        this.waiting[0]?.onProgress?.(data.done, data.total);
      } else if ("error" in data) {
        this.waiting.shift()?.reject(new Error(data.error));
      } else {
        this.waiting.shift()?.resolve(data.answer);
      }
    };
    worker.postMessage(bytes);
    return worker;
  }
}
