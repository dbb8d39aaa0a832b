// The files of a class, which a teacher has dropped on the page.

import { computed } from "@preact/signals";
import type { Files } from "../engine/protocol.ts";
import { choose, notify } from "./place.ts";
import { kept, keptLarge } from "./storage.ts";

/** Loose files lie in this folder. A platform's download lies beside it, under its own name. */
const FOLDER = "class";
const MOST_MEGABYTES = 200;

/** A file, with its path in the folder that was dropped. */
export type Upload = [path: string, file: Blob];

export const classFiles = keptLarge<Files>("class");

/** Which players are in the tournament, where the user has said so. */
export const ticks = kept<{ byId: Record<string, boolean> }>("ticks", { byId: {} });

/** The function of each student that plays, if the class has handed in code. */
export const classFunction = kept("class-function", { name: "" });

/** What one would type to enter the class. */
export const classForms = computed(() => {
  const tops = Object.keys(classFiles.current.value.value ?? {}).map((path) => path.split("/")[0] ?? "");
  return [...new Set(tops)].map((top) => (top === FOLDER ? top : `./${top}`));
});

export function isZip(path: string): boolean {
  return /\.zip$/i.test(path);
}

export async function contentsOf(uploads: Upload[], folder: string): Promise<Files> {
  const read = async ([path, file]: Upload): Promise<[string, Uint8Array]> => [
    folder + path,
    new Uint8Array(await file.arrayBuffer()),
  ];
  return Object.fromEntries(await Promise.all(uploads.map(read)));
}

/** Asks what to do about files whose names are taken. It gives "Replace", "Keep both", or "" to do nothing. */
export function resolveClashes(names: string[]): Promise<string> {
  const which = names.length === 1 ? `${names[0]} is` : `${names.length} of these files, such as ${names[0]}, are`;
  return names.length === 0 ? Promise.resolve("Replace") : choose(`${which} here already.`, ["Replace", "Keep both"]);
}

function differs(one: Uint8Array, other?: Uint8Array): boolean {
  return other !== undefined && (one.length !== other.length || one.some((byte, at) => byte !== other[at]));
}

export async function addToClass(uploads: Upload[]): Promise<void> {
  const files = { ...classFiles.current.value.value };
  const sizes = [...uploads.map(([, file]) => file.size), ...Object.values(files).map((bytes) => bytes.length)];
  if (sizes.reduce((sum, size) => sum + size, 0) > MOST_MEGABYTES * 1e6) {
    notify(`Nothing was added, because a class in the page can be at most ${MOST_MEGABYTES} MB. Use the rps command.`);
    return;
  }
  const isDownload = uploads.length === 1 && uploads.every(([path]) => isZip(path) && !path.includes("/"));
  const added = Object.entries(await contentsOf(uploads, isDownload ? "" : `${FOLDER}/`));
  const clashes = added.filter(([path, bytes]) => differs(bytes, files[path]));
  const choice = await resolveClashes(clashes.map(([path]) => path.replace(`${FOLDER}/`, "")));
  if (!choice || added.length === 0) {
    return;
  }
  for (const [path, bytes] of added) {
    let free = path;
    for (let number = 2; choice === "Keep both" && differs(bytes, files[free]); number++) {
      free = path.replace(/(\.[^./]*)?$/, ` ${number}$1`);
    }
    files[free] = bytes;
  }
  // A new class starts alone in the tournament. A late entry leaves the teacher's other choices as they are.
  ticks.update({ byId: classForms.value.length > 0 ? { ...ticks.value.byId, class: true } : {} });
  await classFiles.set(files);
}
