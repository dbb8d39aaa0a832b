// Downloads a language's compiler or interpreter from the site on first use, and stores it in the browser.

import { signal } from "@preact/signals";
import * as database from "idb-keyval";
import type { Files, Language, Manifest } from "./messages.ts";

const NAMES = { clang: "the C and C++ compiler", python: "Python", javascript: "JavaScript" };
/** A download is given up when nothing has arrived for this long. */
const STALLED_MS = 20_000;

type Part = Manifest[Language][number];

/** `version` has the path of each file on the site, with commas between them. A path changes when its file does. */
interface StoredLanguage {
  version: string;
  files: Files;
}

/** The compilers and interpreters that can be downloaded. It is null in the single-file version of the page. */
export const manifest: Manifest | null = JSON.parse(document.getElementById("languages")?.textContent ?? "null");

/** It differs between any two builds of the site that differ. */
export const release = document.querySelector<HTMLMetaElement>("meta[name=release]")?.content ?? "";

export const downloading = signal<{ name: string; done: number; total: number } | null>(null);

/** The name of a language that works now, but that the browser would not store. */
export const unstoredLanguage = signal<string | null>(null);

const loads: Partial<Record<Language, Promise<Files>>> = {};

/** Its message is a sentence on why a file did not arrive. */
class DownloadFailure extends Error {}

function keyOf(language: Language): string {
  return `rps-lab.language.${language}`;
}

async function fetchPart({ path, bytes }: Part, onBytes: (count: number) => void): Promise<Uint8Array> {
  const [controller, whole] = [new AbortController(), new Uint8Array(bytes)];
  let [length, timer] = [0, setTimeout(() => controller.abort(), STALLED_MS)];
  try {
    const response = await fetch(path, { signal: controller.signal });
    if (!response.ok) {
      const remedy =
        response.status === 404 ? "The site may have been updated, so reload the page." : "Try again later.";
      throw new DownloadFailure(`The site answered with the error ${response.status}. ${remedy}`);
    }
    const reader = response.body?.getReader();
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      clearTimeout(timer);
      timer = setTimeout(() => controller.abort(), STALLED_MS);
      whole.set(chunk.value.subarray(0, Math.max(bytes - length, 0)), Math.min(length, bytes));
      length += chunk.value.length;
      onBytes(chunk.value.length);
    }
  } catch (error) {
    throw controller.signal.aborted ? new DownloadFailure("The site has stopped answering. Try again later.") : error;
  } finally {
    clearTimeout(timer);
  }
  if (length !== bytes) {
    throw new DownloadFailure(`The site sent something else in place of ${path}. Reload the page.`);
  }
  return whole;
}

/** Downloads only the files that are not stored already. */
async function load(language: Language): Promise<{ files: Files; isStored: boolean }> {
  const parts = manifest?.[language] ?? [];
  const stored = await readStored(language);
  const files: Files = {};
  for (const { name, path } of parts) {
    const bytes = stored?.version.split(",").includes(path) && stored.files[name];
    Object.assign(files, bytes && { [name]: bytes });
  }
  const missing = parts.filter(({ name }) => !files[name]);
  if (missing.length === 0) {
    return { files, isStored: true };
  }
  const progress = { name: NAMES[language], done: 0, total: missing.reduce((sum, { bytes }) => sum + bytes, 0) };
  const onBytes = (count: number): void => {
    progress.done += count;
    downloading.value = { ...progress };
  };
  try {
    onBytes(0);
    for (const part of missing) {
      files[part.name] = await fetchPart(part, onBytes);
    }
  } finally {
    downloading.value = null;
  }
  try {
    await database.set(keyOf(language), { version: parts.map(({ path }) => path).join(), files });
    return { files, isStored: true };
  } catch {
    unstoredLanguage.value = NAMES[language];
    return { files, isStored: false };
  }
}

async function readStored(language: Language): Promise<StoredLanguage | undefined> {
  try {
    return await database.get<StoredLanguage>(keyOf(language));
  } catch {
    return undefined;
  }
}

function causeOf(error: unknown): string {
  if (error instanceof DownloadFailure) {
    return error.message;
  }
  // A frame with `sandbox` and no `allow-same-origin` has no origin, and so may not read its own site.
  return self.origin === "null"
    ? `It is shown inside another page, which does not allow that. Open ${location.href} in a tab of its own.`
    : "The site cannot be reached. Check your connection, and try again.";
}

export function languageFiles(language: Language): Promise<Files> {
  const forget = (): void => {
    loads[language] = undefined;
  };
  loads[language] ??= load(language).then(
    ({ files, isStored }) => {
      // What is stored can be read again, and need not take up memory.
      isStored && forget();
      return files;
    },
    (error: unknown) => {
      forget();
      throw new Error(`The page could not download ${NAMES[language]}. ${causeOf(error)}`);
    },
  );
  return loads[language];
}

/** Brings the languages that are stored up to this release, so that they still work offline. */
export async function updateStoredLanguages(): Promise<void> {
  const stored = await database.keys();
  for (const language of Object.keys(NAMES) as Language[]) {
    stored.includes(keyOf(language)) && (await languageFiles(language));
  }
}
