// The exact answers about a strategy, under the exercise's questions.

import { byId, capitalised, element, table } from "./dom.ts";
import type { Change, Examination, Pair, Standing } from "./protocol.ts";

const BEST_CHANGES = 4;
const OPENING_EFFECTS = { none: "nothing", margin: "only the margin", winner: "who wins" };
const SIGNED = new Intl.NumberFormat("en", { maximumFractionDigits: 1, signDisplay: "exceptZero" });

function say(sentence: string): HTMLParagraphElement {
  return element("p", {}, sentence);
}

function scores(pairs: Pair[]): HTMLTableElement {
  const row = ({ players, expected }: Pair): string[] => [players[1], SIGNED.format(expected)];
  return table(["Yours against", "Expected"], pairs.map(row));
}

function ranking(standings: Standing[]): HTMLTableElement {
  const row = ({ name, expected }: Standing): string[] => [name, SIGNED.format(expected)];
  return table(["Best first", "Average"], standings.map(row));
}

function openings(pairs: Pair[]): HTMLTableElement {
  const row = ({ players, by_opening, opening_effect }: Pair): string[] => {
    const possible = by_opening.flat().filter((score) => score !== null);
    const range = [...new Set([Math.min(...possible), Math.max(...possible)].map(SIGNED.format))].join(" to ");
    return [`Against ${players[1]} it decides ${OPENING_EFFECTS[opening_effect]}`, range];
  };
  return table(["The first round", "Score"], pairs.map(row));
}

function weakness({ best_response, counter }: Standing): string {
  const most = `The most that any opponent can expect is ${SIGNED.format(best_response)}.`;
  return counter ? `${most} To take ${SIGNED.format(counter.expected)} from it: ${counter.advice}.` : most;
}

function changes(chosen: Change[], apply: (text: string) => void): HTMLTableElement {
  const row = ({ advice, gain, text }: Change): (string | Node)[] => [
    capitalised(advice),
    SIGNED.format(gain),
    element("button", { type: "button", ariaLabel: `Apply: ${advice}`, onclick: () => apply(text) }, "Apply"),
  ];
  return table(["Change", "Gain", ""], chosen.map(row));
}

export function showAnswers(found: Examination, apply: (text: string) => void): void {
  const { standings, pairs } = found.analysis;
  const ownPairs = pairs.filter(({ players }) => players[0] === found.name);
  byId("best").replaceChildren(scores(ownPairs), ranking(standings));
  byId("opening").replaceChildren(openings(ownPairs));
  byId("weakness").textContent = standings
    .filter(({ name }) => name === found.name)
    .map(weakness)
    .join("");
  byId("workings").textContent = found.workings;
  if (found.changes === null) {
    for (const id of ["changes", "ties"]) {
      byId(id).replaceChildren(say("It remembers more than the last round, so it has no single rule to change."));
    }
    return;
  }
  const helpful = found.changes.filter(({ helps }) => helps).slice(0, BEST_CHANGES);
  const onTies = found.changes.filter(({ after }) => after === "tie");
  byId("changes").replaceChildren(helpful.length > 0 ? changes(helpful, apply) : say("No change of one rule helps."));
  byId("ties").replaceChildren(changes(onTies, apply));
}
