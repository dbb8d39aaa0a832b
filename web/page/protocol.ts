// What the page may ask of the library, and what it gets back. web/src/lib.rs is the other side.

export interface Entrant {
  name: string;
  /** A strategy file. A built-in has none. */
  text?: string;
}

export interface Builtin {
  name: string;
  summary: string;
  /** Its strategy file, if it is finite-state. */
  text: string | null;
}

export interface Round {
  own: string;
  theirs: string;
  outcome: "win" | "tie" | "loss";
}

export interface Throw {
  round: Round;
  expected: string;
  won: number;
  lost: number;
  tied: number;
  isLast: boolean;
}

export interface Pair {
  players: [string, string];
  expected: number;
  by_opening: (number | null)[][];
  opening_effect: "none" | "margin" | "winner";
}

export interface Standing {
  name: string;
  expected: number;
  best_response: number;
  counter?: { advice: string; expected: number };
}

export interface Change {
  after: string;
  advice: string;
  gain: number;
  helps: boolean;
  text: string;
}

export interface Examination {
  name: string;
  plainText: string;
  analysis: { standings: Standing[]; pairs: Pair[] };
  workings: string;
  changes: Change[] | null;
}

export interface Report {
  html: string;
  csv: string;
  json: string;
}

/** A command's options and the shared settings, under the names that the library gives them. */
export type Options = Record<string, number | string | boolean>;

type Nothing = Record<string, never>;

/** For each kind of request, its question and its answer. */
export interface Requests {
  builtins: [Nothing, Builtin[]];
  decode: [{ bytes: number[] }, string];
  start: [{ opponent: Entrant; seed: string }, { seed: string }];
  throw: [{ word: string }, Throw];
  account: [{ columns: number }, { account: string; record: string }];
  examine: [{ text: string }, Examination];
  tournament: [{ players: Entrant[]; options: Options; seed: string }, Report];
  judge: [{ text: string }, { verdict: string; rounds: Round[] }];
}

/** A worker is sent the library's bytes, and then requests as JSON. It replies to each in turn. */
export type Reply = { answer: string } | { error: string } | { done: number; total: number };
