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

/** What `rps check` says of a solution, and what the page adds to that. */
export interface Checked {
  checkup: {
    problems: string[];
    warnings: string[];
    solution: {
      grade: {
        functions: { name: string; passed: number; total: number }[];
        problem: string | null;
        warnings: string[];
      };
      strategies: {
        name: string;
        opponents: string[];
        score: { mean: number; ci95: [number, number] | null };
        advice: string;
        code: string | null;
      }[];
    };
  };
  isBeyondThePage: boolean;
  /** Each input on which the code printed, with what it printed. */
  prints: [string, string][];
  /** The functions that can play. */
  strategies: string[];
}

export interface Marks {
  marks: { student: string; mark: number; problem: string | null; wrong: string[] }[];
  /** The students whose code the page cannot run. */
  ungraded: { name: string; reason: string }[];
  csv: string;
  gradebook: string | null;
  /** The bytes of a zip. */
  feedback: number[];
  moodle: number[] | null;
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
  starter: [
    { exercise: string; language: string },
    { text: string; about: { title: string; starter: string | null } | null },
  ];
  share: [{ exercise: string }, Record<string, string>];
  check: [{ exercise: string; file: string }, Checked];
  run: [{ file: string; input: string }, { printed: string; problem: string | null }];
  /** The options of `rps grade`. */
  grade: [Record<string, string | string[] | boolean | undefined>, Marks];
}

export const SAVED_GRADES = "saved-grades";

export type Language = "clang" | "python";

/** For each file of each language: the name that the language uses, its path on the site, and its size there. */
export type Manifest = Record<Language, { name: string; path: string; bytes: number }[]>;

/**
 * A request from the library to run a compiler, Python or a compiled program. crates/bots/src/os/browser.rs describes the fields.
 */
export interface Job {
  command: string[];
  folder: string;
  source: string;
  input: string;
  seconds: number;
  mostOutput: number;
}

export interface Outcome {
  ending: "success" | "failure" | "crash" | "missing-return" | "timeout" | "flood" | "illegal" | "limit";
  how?: string;
  stdout?: string;
  stderr?: string;
  seconds?: number;
  instance?: number;
}

export interface Task {
  request: string;
  files: Files;
  hasLanguages: boolean;
  /** A language to start first. */
  language?: [Language, Files];
  /** For the text of each file that the page has failed to run, the reason. */
  refused: Record<string, string>;
}

/** A worker is sent the library first, and then one task at a time. */
export type ToWorker = { library: ArrayBuffer } | Task;

/** After `needs` the task is sent again with that language, and after `restart` it is sent to a fresh worker. */
export type Reply = { answer: unknown } | { error: string } | { needs: Language } | { restart: Task["refused"] };

/** Progress goes from 0 to 1. `busy` has the Python files that are running, and `seconds` is their time limit. */
export type FromWorker = Reply | { progress: number } | { saved: Uint8Array } | { busy: string[]; seconds: number };
