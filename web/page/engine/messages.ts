// What the page and its workers tell each other. protocol.ts has what they ask of the library.

/** The contents of each file, by its path. */
export type Files = Record<string, Uint8Array>;

/** A command's options and the shared settings, under the names that the library gives them. */
export type Options = Record<string, number>;

export type Language = "clang" | "python" | "javascript";

/** For each file of each language: the name that the language uses, its path on the site, and its size there. */
export type Manifest = Record<Language, { name: string; path: string; bytes: number }[]>;

/** What the compiler has made of some files. `key` has all that it depends on, and `home` is the files' folder. */
export interface Build {
  key: string;
  home: string;
  ending: "success" | "refused" | "unlinked";
  messages: string;
  program?: Uint8Array;
}

export interface Task {
  request: string;
  files: Files;
  hasLanguages: boolean;
  /** A language to start first. */
  language?: [Language, Files];
  /** For the text of each file that the page has failed to run, the reason. */
  refused: Record<string, string>;
  /** Earlier builds that it may need. */
  builds: Build[];
}

/** A worker is sent the library first, and then one task at a time. */
export type ToWorker = { library: ArrayBuffer } | Task;

/**
 * `files` are those that the library has written as part of its answer. After `needs` the task is sent again with
 * that language, and after `restart` it is sent to a fresh worker.
 */
export type Reply =
  { answer: unknown; files: Files } | { error: string } | { needs: Language } | { restart: Task["refused"] };

/** Progress goes from 0 to 1. `busy` has the files that an interpreter is running, and `seconds` is their time limit. */
export type FromWorker = Reply | { progress: number } | { built: Build } | { busy: string[]; seconds: number };
