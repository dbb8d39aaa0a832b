// The user's games. A separate game is kept for each opponent, so choosing another opponent loses nothing.

import { ask } from "../engine/ask.ts";
import type { Move } from "../engine/protocol.ts";
import { goTo } from "./place.ts";
import type { Player } from "./players.ts";
import { type Kept, kept, keptInTab, PREFIX, stored } from "./storage.ts";

/** With fewer rounds, a habit can seldom be told from chance. */
export const SUGGESTED_ROUNDS = 40;
export const MOST_ROUNDS = 1000;
export const MOVES: Move[] = ["rock", "paper", "scissors"];

export interface Game {
  seed: string;
  /** Each side's moves, as letters. */
  own: string;
  theirs: string;
  /** The round after which the game stops and names a winner. */
  goal: number;
  /** The opponent's entry and version, in JSON. */
  opponent: string;
  /** The rounds that were played before that version. It is above 0 only in a game that release 1.2 stored. */
  since: number;
  /** The game that New game has replaced. */
  previous: Game | null;
}

export const opponentChoice = keptInTab("opponent", { id: "cycle" });

/** A shorter game is too much a matter of luck to count as a win over its opponent. */
const FEWEST_ROUNDS_TO_COUNT = 20;

export const beaten = kept<{ ids: string[] }>("beaten", { ids: [] });

export function playAgainst(id: string): void {
  opponentChoice.update({ id });
  goTo("play");
}

export function drawSeed(): string {
  return String(Math.floor(Math.random() * 1e9));
}

function emptyGame(seed: string): Game {
  return { seed, own: "", theirs: "", goal: SUGGESTED_ROUNDS, opponent: "", since: 0, previous: null };
}

const FIRST_GAME = emptyGame(drawSeed());

export function gameAgainst(opponent: Player): Kept<Game> {
  return kept(`game.${opponent.id}`, { ...FIRST_GAME, goal: opponent.rounds ?? SUGGESTED_ROUNDS });
}

export function restart(game: Kept<Game>, seed: string): void {
  const previous = game.value.own ? { ...game.value, previous: null } : game.value.previous;
  game.update({ ...emptyGame(seed), previous });
}

export function describe({ entry, version }: Player): string {
  return JSON.stringify([entry, version]);
}

/** Whether the opponent's rules have been edited since the game began. A new name is no such change. */
export function isOutdated(game: Game, opponent: Player): boolean {
  const rulesOf = (described: string): unknown => {
    const [entry, version] = JSON.parse(described);
    return entry.text ?? version;
  };
  return game.own !== "" && game.opponent !== "" && rulesOf(game.opponent) !== rulesOf(describe(opponent));
}

export function moveOf(letter = ""): Move | undefined {
  return MOVES.find((move) => move.charAt(0) === letter.toLowerCase());
}

/** For each round, from the side of `own`. */
export function outcomesOf({ own, theirs }: { own: string; theirs: string }): ("win" | "tie" | "loss")[] {
  const steps = Array.from(own, (letter, at) => ("RPS".indexOf(letter) + 3 - "RPS".indexOf(theirs.charAt(at))) % 3);
  return steps.map((step) => (step === 0 ? "tie" : step === 1 ? "win" : "loss"));
}

export function scoreOf(game: Pick<Game, "own" | "theirs">): [won: number, lost: number] {
  const count = (wanted: string): number => outcomesOf(game).filter((outcome) => outcome === wanted).length;
  return [count("win"), count("loss")];
}

export function noteWinner(game: Game, { id }: Player): void {
  const [won, lost] = scoreOf(game);
  if (won > lost && game.own.length >= FEWEST_ROUNDS_TO_COUNT && !beaten.value.ids.includes(id)) {
    beaten.update({ ids: [...beaten.value.ids, id] });
  }
}

/** The user's longest game, if it is long enough to show a habit. */
export function longestGame(): Game | undefined {
  const names = Object.keys(stored.value).filter((key) => key.startsWith(`${PREFIX}game.`));
  const all = names.map((key) => kept(key.slice(PREFIX.length), FIRST_GAME).value);
  return all
    .filter(({ own }) => own.length >= FEWEST_ROUNDS_TO_COUNT)
    .toSorted((a, b) => b.own.length - a.own.length)[0];
}

async function throwNow(player: Player, letter: string): Promise<void> {
  const [game, opponent] = [gameAgainst(player), describe(player)];
  const before = game.value;
  if (before.own.length >= before.goal || isOutdated(before, player)) {
    return;
  }
  const own = before.own + letter;
  const question = { opponent: player.entry, seed: before.seed, own: own.slice(before.since) };
  const theirs = before.theirs + (await ask("throw", question, { files: player.files }));
  if (game.value.own === before.own && game.value.seed === before.seed) {
    game.update({ own, theirs, opponent });
  }
}

let lastThrow = Promise.resolve();

/** Throws are queued, so that none is lost when keys are pressed quickly. */
export function throwMove(opponent: Player, move: Move): Promise<void> {
  const next = (): Promise<void> => throwNow(opponent, move.charAt(0).toUpperCase());
  lastThrow = lastThrow.then(next, next);
  return lastThrow;
}
