// The goals of Build, in order, and which of them the user has reached.

import { kept } from "./storage.ts";

export const GOALS = {
  cycle: "Beat cycle",
  classics: "Beat all three",
  best: "Come close to the best score",
  you: "Beat your own habits",
  champion: "Survive the champion",
};
export type Goal = keyof typeof GOALS;

/** `game` has the moves that the user's habits are taken from, if they have chosen a game. */
export const goals = kept<{ chosen: Goal; reached: Goal[]; game?: { own: string; theirs: string } }>("goals", {
  chosen: "cycle",
  reached: [],
});
