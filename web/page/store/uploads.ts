// Files that the user has chosen or dropped, before the page knows what they are.

import { ask } from "../engine/ask.ts";
import type { Files } from "../engine/messages.ts";
import type { OpenedFolder } from "../engine/protocol.ts";

/** The limit for a strategy file, a source file and each file of an exercise. */
export const MOST_TEXT_BYTES = 1 << 20;

/** A file, with its path in the folder that was dropped. */
export type Upload = [path: string, file: Blob];

export function isZip([path]: Upload): boolean {
  return /^[^/]*\.zip$/i.test(path);
}

export async function contentsOf(uploads: Upload[], folder: string): Promise<Files> {
  const read = async ([path, file]: Upload): Promise<[string, Uint8Array]> => [
    folder + path,
    new Uint8Array(await file.arrayBuffer()),
  ];
  return Object.fromEntries(await Promise.all(uploads.map(read)));
}

/** The text of each file, and what kind of file it is. */
export async function textsOf(uploads: Upload[]): Promise<OpenedFolder> {
  if (uploads.length === 0) {
    return { isClass: false, files: [] };
  }
  return ask("open", { folder: "files" }, { files: await contentsOf(uploads, "files/") });
}
