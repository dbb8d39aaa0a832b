// Downloads a language's compiler or interpreter from the site on first use, and stores it in the browser.

import { signal } from "@preact/signals";
import * as database from "idb-keyval";
import type { Files, Language, Manifest } from "./messages.ts";

const NAMES = { clang: "the C and C++ compiler", python: "Python" };

/** The compilers and interpreters that can be downloaded. It is null in the single-file version of the page. */
export const manifest: Manifest | null = JSON.parse(document.getElementById("languages")?.textContent ?? "null");

export const downloading = signal<{ name: string; done: number; total: number } | null>(null);

const loads: Partial<Record<Language, Promise<Files>>> = {};

async function fetchAll(language: Language): Promise<Files> {
  const [parts, key] = [manifest?.[language] ?? [], `rps-lab.language.${language}`];
  const version = parts.map(({ path }) => path).join();
  const kept = await database.get<{ version: string; files: Files }>(key).catch(() => undefined);
  if (kept?.version === version) {
    return kept.files;
  }
  const progress = { name: NAMES[language], done: 0, total: parts.reduce((sum, { bytes }) => sum + bytes, 0) };
  const fetchOne = async ({ name, path, bytes }: (typeof parts)[number]): Promise<[string, Uint8Array]> => {
    const [reader, whole] = [(await fetch(path)).body?.getReader(), new Uint8Array(bytes)];
    let length = 0;
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      whole.set(chunk.value, length);
      [length, progress.done] = [length + chunk.value.length, progress.done + chunk.value.length];
      downloading.value = { ...progress };
    }
    if (length !== bytes) {
      throw new Error(`${path} is missing or cut short`);
    }
    return [name, whole];
  };
  downloading.value = progress;
  const fetches = parts.map(fetchOne);
  await Promise.allSettled(fetches);
  downloading.value = null;
  const files = Object.fromEntries(await Promise.all(fetches));
  // If the browser refuses to store the files, they are simply downloaded again on the next visit.
  await database.set(key, { version, files }).catch(() => undefined);
  return files;
}

export function languageFiles(language: Language): Promise<Files> {
  loads[language] ??= fetchAll(language).catch(() => {
    loads[language] = undefined;
    throw new Error(`The page could not download ${NAMES[language]}. Check your connection, and try again.`);
  });
  return loads[language];
}
