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

/** The names along `path`, with each `.` and `..` worked out. */
export function namesIn(path: string): string[] {
  const names: string[] = [];
  for (const name of path.split("/").filter((name) => name && name !== ".")) {
    name === ".." ? names.pop() : names.push(name);
  }
  return names;
}

/** The file holds `bytes` itself, and not a copy. */
export function addFile(disk: Directory, path: string, bytes: Uint8Array): void {
  const names = namesIn(path);
  let folder = disk;
  for (const name of names.slice(0, -1)) {
    const known = folder.contents.get(name);
    const inner = known instanceof Directory ? known : new Directory([]);
    folder.contents.set(name, inner);
    folder = inner;
  }
  folder.contents.set(names.at(-1) ?? "", Object.assign(new File([]), { data: bytes }));
}

export function diskWith(files: Files): Directory {
  const disk = new Directory([["tmp", new Directory([])]]);
  for (const [path, bytes] of Object.entries(files)) {
    addFile(disk, path, bytes);
  }
  return disk;
}

function entryAt(disk: Directory, path: string): Inode | undefined {
  const inside = (entry: Inode | undefined, name: string): Inode | undefined =>
    (entry as Directory)?.contents?.get(name);
  return namesIn(path).reduce(inside, disk);
}

export function fileAt(disk: Directory, path: string): Uint8Array | undefined {
  return (entryAt(disk, path) as File | undefined)?.data;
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

export function systemWith(streams: WASI["fds"], disk: Directory, command = ["program"]): WASI {
  const system = new WASI(command, [], [...streams, new PreopenDirectory("/", disk.contents)], { debug: false });
  // Finding a file's real path asks whether each folder is a symbolic link, and this answer means that it is not.
  system.wasiImport.path_readlink = (descriptor: number, path: number, length: number): number => {
    const name = new TextDecoder().decode(new Uint8Array(system.inst.exports.memory.buffer, path, length));
    return system.fds[descriptor]?.path_filestat_get(0, name).ret || codes.ERRNO_INVAL;
  };
  return system;
}
