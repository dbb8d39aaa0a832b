// What the tour says and asks, step by step. player.tsx shows it, and facts.ts has its figures.

import type { Cycle, ExactPair } from "../engine/protocol.ts";
import { type Bar, openingRange } from "../ui/pictures.tsx";
import { signed } from "../ui/words.ts";
import { CLASSICS, type Facts, VARIANTS, type Variant } from "./facts.ts";

export type Picture =
  { caption: string; bars: Bar[] } | { players: [string, string]; cycle: Cycle } | { pair: ExactPair };

/** A match to watch. `names` are what the two players are called. */
export interface Showing {
  label: string;
  forms: [string, string];
  names: [string, string];
}

/** The reader plays `opponent` without knowing who it is, and then picks its rule from `RULES`. */
export interface Mystery {
  kind: "mystery";
  opponent: string;
  /** What to try after a wrong guess. */
  hint: string;
}

/** The reader bets on one of `choices`, watches, and then gets the answer. */
export interface Bet {
  kind: "bet";
  choices: string[];
  showings: Showing[];
  /** Whether there is a showing for each choice, so that the reader's own comes first. */
  startsWithChoice?: boolean;
  /** `right` is the place of the right choice, and `aside` clears up what the matches may have left in doubt. */
  answer(facts: Facts): { right: number; short: string; reason: string; aside?: string; pictures: Picture[] };
}

/** `id` is the end of the step's address, as in `#tour/best`. */
export type Step = { id: string; title: string; text: string } & (
  | Mystery
  | Bet
  | { kind: "start" | "champion" | "end" }
);

export const RULES: Record<string, string> = {
  copy: "It always throws the move that I threw last.",
  "stick-or-switch": "It keeps its move until it loses. Then it copies the move that beat it.",
  cycle: "It goes round: rock, paper, scissors, rock…",
  "stick-or-win": "It keeps its move until it loses. Then it throws what beats my last move.",
};

/** A difference of fewer points than this, in 1,000 rounds, hardly matters. */
const SMALL = 50;
const AGAINST_CLASSICS =
  "Average score against all three strategies. This time, the unchanged stick-or-win is one of the opponents too.";
const CHANGES: [Variant, string][] = [
  ["copying", "After a loss, copy the move that beat it"],
  ["afterWin", "After a win, move up (throw what beats your own last move)"],
  ["guessing", "After a loss, throw a random move"],
];
const GUARDED = ["cycle", "stick-or-win", "random"];

function between(first: string, second: string): Showing {
  return { label: `${first} against ${second}`, forms: [first, second], names: [first, second] };
}

function placeOfHighest(scores: number[]): number {
  return scores.indexOf(Math.max(...scores));
}

export const STEPS: Step[] = [
  {
    id: "start",
    kind: "start",
    title: "Which rock-paper-scissors strategy is best, and why?",
    text: "It looks like a game of luck. But most players follow a rule, and a rule can be beaten. Meet three of them, and then bet on four questions. It takes about five minutes.",
  },
  {
    id: "cycle",
    kind: "mystery",
    opponent: "cycle",
    hint: "Throw rock five times in a row, and watch its throws.",
    title: "Find the rule of player 1",
    text: "Play until you think you know its rule. Rock beats scissors, scissors beat paper, and paper beats rock.",
  },
  {
    id: "stick-or-switch",
    kind: "mystery",
    opponent: "stick-or-switch",
    hint: "Let it win a round, and see whether it changes. Then beat it, and see what it changes to.",
    title: "Find the rule of player 2",
    text: "This one reacts to you. Beat it, and see what it throws next. What does it do when it wins or ties?",
  },
  {
    id: "stick-or-win",
    kind: "mystery",
    opponent: "stick-or-win",
    hint: "Beat it, and then throw the same move again. Who wins that round?",
    title: "Find the rule of player 3",
    text: "This one is like player 2, but not quite. Beat it, and look closely at its next throw.",
  },
  {
    id: "best",
    kind: "bet",
    title: "Question 1: which of the three is best?",
    text: "Each plays a match of 1,000 rounds against the other two. A score is rounds won minus rounds lost.",
    choices: [
      "cycle, which goes round",
      "stick-or-switch, which copies the move that beat it",
      "stick-or-win, which throws what would have won",
    ],
    startsWithChoice: true,
    showings: [
      between("cycle", "stick-or-switch"),
      between("stick-or-switch", "stick-or-win"),
      between("stick-or-win", "cycle"),
    ],
    answer: ({ classics: { standings, pairs } }) => ({
      right: CLASSICS.indexOf(standings[0]?.name ?? ""),
      short: `${standings[0]?.name} is the best of the three.`,
      reason: "The other two react to the move that cycle has just thrown, but by then cycle has moved on.",
      aside:
        "stick-or-win reacts with the very move that cycle throws next. So it ties every second round, and loses the rest.",
      pictures: [
        {
          caption: "Average score in a match against the other two",
          bars: standings.map(({ name, average }) => ({ label: name, score: average, face: name })),
        },
        ...pairs.slice(0, 2).flatMap(({ players, cycles }) => cycles.map((cycle) => ({ players, cycle }))),
      ],
    }),
  },
  {
    id: "opening",
    kind: "bet",
    title: "Question 2: does the first move matter?",
    text: "Each strategy picks its very first move at random. Could a lucky start change the score of 1,000 rounds?",
    choices: ["Yes, it changes the score a lot", "No, it hardly changes the score"],
    showings: [
      ["paper", "cycle loses the first round"],
      ["scissors", "cycle wins the first round"],
      ["rock", "the first round is a tie"],
    ].map(([open, label = ""]) => ({
      label,
      forms: ["cycle:open=rock", `stick-or-switch:open=${open}`],
      names: ["cycle", "stick-or-switch"],
    })),
    answer: ({ classics: { pairs } }) => {
      const range = Math.max(...pairs.map(openingRange));
      const close = pairs
        .filter((pair) => pair.opening_effect === "winner")
        .map(({ players }) => players.join(" against "));
      return {
        right: range < SMALL ? 1 : 0,
        short: `The first move changes a score by ${range} points at most, in 1,000 rounds.`,
        reason:
          "However they start, any two of these players fall into a loop within a few rounds, and the loop decides the score.",
        aside: `A point can still decide who wins a close match, as in ${close.join(" and in ")}.`,
        pictures: pairs.slice(0, 1).map((pair) => ({ pair })),
      };
    },
  },
  {
    id: "change",
    kind: "bet",
    title: "Question 3: what small change would help?",
    text: "stick-or-win keeps its move after a win or a tie. After a loss, it throws what would have won. You may change one of its rules. Which change helps most?",
    choices: CHANGES.map(([, label]) => label),
    startsWithChoice: true,
    showings: CHANGES.map(([variant, label]) => ({
      label: label.replace(/ \(.*/, ""),
      forms: [`${VARIANTS[variant]},open=paper`, "stick-or-switch:open=rock"],
      names: ["your version", "stick-or-switch"],
    })),
    answer: ({ averages }) => {
      const right = placeOfHighest(CHANGES.map(([variant]) => averages[variant]));
      return {
        right,
        short: `Moving up after a win raises the average of stick-or-win from ${signed(averages.unchanged)} to ${signed(averages.afterWin)}.`,
        reason:
          "A loser reacts to the move that has just beaten it, so a winner that moves up is no longer where the loser expects.",
        aside:
          "To move up is to go from rock to paper, paper to scissors, or scissors to rock. It beats a loser who copies, and ties with one who throws what would have won.",
        pictures: [
          {
            caption: AGAINST_CLASSICS,
            bars: [["unchanged", "No change"] as const, ...CHANGES].map(([variant, label]) => ({
              label: label.replace(/ \(.*/, ""),
              score: averages[variant],
            })),
          },
        ],
      };
    },
  },
  {
    id: "tie",
    kind: "bet",
    title: "Question 4: does keeping your move after a tie matter?",
    text: "stick-or-win and stick-or-switch both keep their move after a tie. Would it make a difference if one of them changed its move?",
    choices: ["Yes, it makes a large difference", "No, a tie is only a tie"],
    showings: (["unchanged", "afterTie"] as const).map((variant) => ({
      label: variant === "unchanged" ? "both keep their move after a tie" : "stick-or-win moves up after a tie",
      forms: [`${VARIANTS[variant]},open=paper`, "stick-or-switch:open=rock"],
      names: [variant === "unchanged" ? "stick-or-win" : "the new version", "stick-or-switch"],
    })),
    answer: ({ averages: { unchanged, afterTie } }) => ({
      right: afterTie - unchanged < SMALL ? 1 : 0,
      short: `The rule for a tie matters: moving up raises the average of stick-or-win from ${signed(unchanged)} to ${signed(afterTie)}.`,
      reason: "Two players who both keep their move will tie for ever, and one who moves up wins the next round.",
      pictures: [
        {
          caption: AGAINST_CLASSICS,
          bars: [
            { label: "After a tie, keep the move", score: unchanged },
            { label: "After a tie, move up", score: afterTie },
          ],
        },
      ],
    }),
  },
  {
    id: "champion",
    kind: "champion",
    title: "Do you follow a rule too?",
    text: "The champion has no fixed rule. It looks for a habit in your moves, and plays against it. Throw 40 times, quickly, and try to have no habit.",
  },
  {
    id: "chance",
    kind: "bet",
    title: "Who is safe from the champion?",
    text: "The champion learns as it plays. Which strategy can it not beat?",
    choices: [
      "cycle, the best of the three",
      "stick-or-win, which reacts to its opponent",
      "random, which picks every move by chance",
    ],
    startsWithChoice: true,
    showings: GUARDED.map((name) => between(name, "champion")),
    answer: ({ withRandom: { standings } }) => {
      const worst = GUARDED.map((name) => -(standings.find((one) => one.name === name)?.worstCase ?? 0));
      return {
        right: placeOfHighest(worst),
        short: "Only chance is safe: nobody can beat random play on average. But it cannot win on average either.",
        reason: "Any rule can be learned and then beaten, and a random move leaves nothing to learn.",
        aside: "Luck decides any one match of random, so it may win or lose a match by a few dozen points.",
        pictures: [
          {
            caption: "Average score against a perfect learner, who knows the strategy from the start",
            bars: GUARDED.map((name, at) => ({ label: name, score: worst[at] ?? 0, face: name })),
          },
        ],
      };
    },
  },
  {
    id: "end",
    kind: "end",
    title: "So which strategy is best?",
    text: "It depends on your opponent. To win, find their rule and stay one step ahead of it. To be safe, have no rule at all.",
  },
];
