// The figures that the tour shows. The library works each of them out when the tour opens.

import { ask } from "../engine/ask.ts";
import type { Entry, FieldAnswers } from "../engine/protocol.ts";

export const CLASSICS = ["cycle", "stick-or-switch", "stick-or-win"];

/** stick-or-win, and the same with one rule changed, as the command would name them. */
export const VARIANTS = {
  unchanged: "react:win=stick,tie=stick,loss=beat",
  afterWin: "react:win=up,tie=stick,loss=beat",
  copying: "react:win=stick,tie=stick,loss=copy",
  guessing: "react:win=stick,tie=stick,loss=random",
  afterTie: "react:win=stick,tie=up,loss=beat",
};
export type Variant = keyof typeof VARIANTS;

export interface Facts {
  classics: FieldAnswers;
  withRandom: FieldAnswers;
  /** Each variant's average score against the three classics. */
  averages: Record<Variant, number>;
}

export function entryOf(form: string): Entry {
  return { forms: [form] };
}

export async function findFacts(): Promise<Facts> {
  const averages: Record<string, number> = {};
  for (const [variant, form] of Object.entries(VARIANTS)) {
    averages[variant] = (await ask("examine", { entry: entryOf(form) })).answers?.average ?? 0;
  }
  return {
    classics: await ask("compare", { entries: CLASSICS.map(entryOf) }),
    withRandom: await ask("compare", { entries: [...CLASSICS, "random"].map(entryOf) }),
    averages,
  };
}
