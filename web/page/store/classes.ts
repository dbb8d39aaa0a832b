// The files of a class, which a teacher has dropped on the page.

import { computed } from "@preact/signals";
import type { Files } from "../engine/messages.ts";
import { choose, notify } from "./place.ts";
import { kept, keptLarge } from "./storage.ts";

/** Individual files are stored in this folder. A zip from a course platform is stored beside it, by its own name. */
const FOLDER = "class";
const MOST_MEGABYTES = 200;

/** A file, with its path in the folder that was dropped. */
export type Upload = [path: string, file: Blob];

export const classFiles = keptLarge<Files>("class");

/** The boxes that the user has ticked or unticked to choose the tournament's players. */
export const ticks = kept<{ byId: Record<string, boolean> }>("ticks", { byId: {} });

/** The name of the function that plays for each student, if the class has handed in code. */
export const classFunction = kept("class-function", { name: "" });

/** The arguments that would enter the class in `rps tournament`. */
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
  // For a new class, reset the ticks so that only the class plays. Adding files later keeps the teacher's ticks.
  ticks.update({ byId: classForms.value.length > 0 ? { ...ticks.value.byId, class: true } : {} });
  await classFiles.set(files);
}
