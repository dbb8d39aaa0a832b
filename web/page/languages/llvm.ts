// Runs Clang and its linker, which are one WebAssembly program, on files in memory.

import { Directory } from "@bjorn3/browser_wasi_shim";
import { parseTar } from "nanotar";
import { addFile, diskWith, fileAt, input, output, systemWith } from "../engine/disk.ts";
import type { Build, Files } from "../engine/messages.ts";

const MOST_MESSAGE_CHARACTERS = 1 << 20;

export type Compiled = Pick<Build, "ending" | "messages" | "program">;

export class Llvm {
  private readonly installed = new Directory([]);
  /** For each command of the driver, the steps that it would run. */
  private readonly plans = new Map<string, string[][]>();

  /** `sysroot` is a tar file of the standard headers and libraries. */
  constructor(
    private readonly module: WebAssembly.Module,
    sysroot: Uint8Array,
  ) {
    for (const { name, type, data = new Uint8Array() } of parseTar(sysroot)) {
      type === "file" && addFile(this.installed, `usr/${name}`, data);
    }
  }

  /** Adds a file to the folder /rps, which every compilation sees. */
  install(name: string, bytes: Uint8Array): void {
    addFile(this.installed, `rps/${name}`, bytes);
  }

  /** Gives the file that Clang makes as `program`. */
  compile(driver: "clang" | "clang++", parameters: string[], files: Files): Compiled {
    const command = [driver, "-###", "-fno-color-diagnostics", ...parameters, "-o", "/output"];
    const key = JSON.stringify(command);
    if (!this.plans.has(key)) {
      // WASI cannot start a process, so the driver is only asked what it would start.
      const { status, messages } = this.run(command, this.diskWith(files));
      if (status !== 0) {
        return { ending: "refused", messages };
      }
      this.plans.set(key, messages.split("\n").flatMap(stepOn));
    }
    const disk = this.diskWith(files);
    let messages = "";
    for (const step of this.plans.get(key) ?? []) {
      const ran = this.run(step, disk);
      messages += ran.messages;
      if (ran.status !== 0) {
        return { ending: step[0] === "wasm-ld" ? "unlinked" : "refused", messages };
      }
    }
    return { ending: "success", messages, program: fileAt(disk, "output") };
  }

  private diskWith(files: Files): Directory {
    return new Directory([...diskWith(files).contents, ...this.installed.contents]);
  }

  private run(command: string[], disk: Directory): { status: number; messages: string } {
    let messages = "";
    const hear = (text: string): void => {
      messages += messages.length < MOST_MESSAGE_CHARACTERS ? text : "";
    };
    const system = systemWith([input(""), output(hear), output(hear)], disk, ["llvm", ...command]);
    const instance = new WebAssembly.Instance(this.module, { wasi_snapshot_preview1: system.wasiImport });
    try {
      const status = system.start(instance as unknown as Parameters<typeof system.start>[0]);
      return { status, messages };
    } catch (error) {
      return { status: 1, messages: `${messages}error: the page's compiler crashed (${error})\n` };
    }
  }
}

/** The driver prints each step on a line of its own, with each word in quotes. */
function stepOn(line: string): string[][] {
  const words = Array.from(line.matchAll(/"((?:[^"\\]|\\.)*)"/g), ([, word = ""]) => word.replaceAll(/\\(.)/g, "$1"));
  return line.startsWith(' "') ? [words.slice(words[0] === "" ? 1 : 0)] : [];
}
