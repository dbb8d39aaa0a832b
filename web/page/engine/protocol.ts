// What the page may ask of the library, and what it gets back. web/src/main.rs is the other side.

/** A strategy file with its name, or what one would type after `rps tournament`. */
export type Entry = { name: string; text: string } | { forms: string[]; function?: string; member?: string };

/** The contents of each file, by its path. */
export type Files = Record<string, Uint8Array>;

export type Move = "rock" | "paper" | "scissors";

export interface Builtin {
  name: string;
  summary: string;
  /** Its strategy file, if it is finite-state. */
  text: string | null;
}

export interface Roster {
  names: string[];
  leftOut: { name: string; reason: string }[];
  /** How each download was read. */
  summaries: string[];
}

export interface Habit {
  verdict: string;
  sentence: string | null;
  worth: number;
  /** `before` has the player's move and the opponent's. A move that plays no part in the habit is null. */
  pictures: { when: string; before: [Move | null, Move | null][]; next: [Move, number][] }[];
}

export interface Pair {
  players: [string, string];
  expected: number;
  by_opening: (number | null)[][];
  opening_effect: "none" | "margin" | "winner";
}

export interface Change {
  after: string;
  advice: string;
  gain: number;
  helps: boolean;
  /** The strategy file with the change made, if one line makes it. */
  text: string | null;
}

export interface Answers {
  average: number;
  pairs: Pair[];
  worstCase: number;
  /** What a simple opponent scores, and how it plays. */
  counter: [number, string] | null;
  changes: Change[] | null;
}

export interface Diagram {
  circles: { name: string; thrown: Move | null; play: string }[];
  arrows: { from: number; to: number; when: string }[];
  start: string;
}

export interface Examination {
  diagram: Diagram | null;
  menus: { words: Record<string, string | null>; hasPairs: boolean } | null;
  answers: Answers | null;
  /** Why there are no answers. */
  limit: string | null;
}

export interface Results {
  html: string;
  csv: string;
  json: string;
  seed: string;
  standings: { name: string; rank: number; mean: number | null }[];
  /** For each name, the entry that it came from and its name there. */
  origins: Record<string, { entry: number; member: string }>;
  warnings: string[];
}

/** A command's options and the shared settings, under the names that the library gives them. */
export type Options = Record<string, number>;

/** For each kind of request, its question and its answer. Moves in a game are letters. */
export interface Requests {
  builtins: [Record<string, never>, Builtin[]];
  open: [{ folder: string }, { isClass: boolean; files: { name: string; text: string }[] }];
  roster: [{ entry: Entry }, Roster];
  throw: [{ opponent: Entry; seed: string; own: string }, string];
  habit: [{ own: string; theirs: string }, { habit: Habit; counter: string | null; record: string }];
  judge: [{ text: string }, { verdict: string; own: string; theirs: string }];
  examine: [{ entry: Entry }, Examination];
  change: [{ text: string; rule: string; word: string }, string];
  tournament: [{ entries: Entry[]; options: Options; seed: string }, Results];
  watch: [{ entries: [Entry, Entry]; options: Options; seed: string }, string];
}

/** A worker is sent the library first, and then one request at a time. */
export type ToWorker = { library: ArrayBuffer } | { request: string; files: Files };

export type Reply = { answer: unknown } | { error: string };

/** Progress goes from 0 to 1. */
export type FromWorker = Reply | { progress: number };
