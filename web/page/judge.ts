// The judge of a game.

import { byId, capitalised, messageOf, table, tell } from "./dom.ts";
import type { Engine } from "./engine.ts";
import type { Round } from "./protocol.ts";

const POINTS = { win: "Player 1", tie: "nobody", loss: "Player 2" };
const MOST_ROUNDS_SHOWN = 1_000;

function rounds(all: Round[]): (Node | string)[] {
  const row = ({ own, theirs, outcome }: Round, place: number): string[] => [
    `${place + 1}. ${own} v ${theirs}`,
    POINTS[outcome],
  ];
  const rest = all.length > MOST_ROUNDS_SHOWN ? `The other ${all.length - MOST_ROUNDS_SHOWN} rounds count too.` : "";
  return [table(["Round", "Point to"], all.slice(0, MOST_ROUNDS_SHOWN).map(row)), rest];
}

export function setUpJudge(engine: Engine): void {
  const moves = byId<HTMLTextAreaElement>("moves");
  const judge = async (): Promise<void> => {
    const found = await engine.ask("judge", { text: moves.value }).catch(messageOf);
    const isInvalid = typeof found === "string";
    byId("verdict").textContent = isInvalid ? "Moves invalid!" : found.verdict;
    tell("judge-error", isInvalid ? capitalised(found) : "");
    byId("judged").replaceChildren(...(isInvalid ? [] : rounds(found.rounds)));
  };
  moves.oninput = judge;
  void judge();
}
