// Runs a WebAssembly program under WASI, on a file system in memory.

import {
  ConsoleStdout,
  wasi as codes,
  Directory,
  File,
  type Inode,
  OpenFile,
  PreopenDirectory,
  WASI,
} from "@bjorn3/browser_wasi_shim";
import type { Files } from "./messages.ts";

export function diskWith(files: Files): Directory {
  const root = new Directory([["tmp", new Directory([])]]);
  for (const [path, bytes] of Object.entries(files)) {
    const names = path.split("/").filter(Boolean);
    let folder = root;
    for (const name of names.slice(0, -1)) {
      const known = folder.contents.get(name);
      const inner = known instanceof Directory ? known : new Directory([]);
      folder.contents.set(name, inner);
      folder = inner;
    }
    folder.contents.set(names.at(-1) ?? "", new File(bytes));
  }
  return root;
}

export function entryAt(disk: Directory, path: string): Inode | undefined {
  const inside = (entry: Inode | undefined, name: string): Inode | undefined =>
    (entry as Directory)?.contents?.get(name);
  return path
    .split("/")
    .filter((name) => name && name !== ".")
    .reduce(inside, disk);
}

/** Every file below `folder`, by its path from there. */
export function filesIn(disk: Directory, folder: string): Files {
  const below = (entry: Inode | undefined, path: string[]): [string, Uint8Array][] =>
    entry instanceof File
      ? [[path.join("/"), entry.data]]
      : [...((entry as Directory)?.contents ?? [])].flatMap(([name, inner]) => below(inner, [...path, name]));
  return Object.fromEntries(below(entryAt(disk, folder), []));
}

export function input(text: string): OpenFile {
  return new OpenFile(new File(new TextEncoder().encode(text)));
}

/** An output stream that hands what is written to `hear`, as text. */
export function output(hear: (text: string) => void): ConsoleStdout {
  const decoder = new TextDecoder();
  return new ConsoleStdout((bytes) => hear(decoder.decode(bytes, { stream: true })));
}

export function systemWith(streams: WASI["fds"], disk: Directory): WASI {
  const system = new WASI(["program"], [], [...streams, new PreopenDirectory("/", disk.contents)], { debug: false });
  // Finding a file's real path asks whether each folder is a symbolic link, and this answer means that it is not.
  system.wasiImport.path_readlink = (descriptor: number, path: number, length: number): number => {
    const name = new TextDecoder().decode(new Uint8Array(system.inst.exports.memory.buffer, path, length));
    return system.fds[descriptor]?.path_filestat_get(0, name).ret || codes.ERRNO_INVAL;
  };
  return system;
}
