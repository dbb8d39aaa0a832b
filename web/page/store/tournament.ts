// The tournament's settings, its run and its results, and the match that is being watched.

import { computed, signal } from "@preact/signals";
import { ask, messageOf } from "../engine/ask.ts";
import type { Options } from "../engine/messages.ts";
import type { TournamentFiles } from "../engine/protocol.ts";
import { classForms, ticks } from "./classes.ts";
import { goTo } from "./place.ts";
import { classPlayer, filesOf, type Player, players } from "./players.ts";
import { kept, keptInTab, keptLarge } from "./storage.ts";

/** The settings as the user typed them. `slips` is the noise, in per cent. */
export const settings = kept("tournament", { matches: "20", rounds: "1000", slips: "0", seed: "" });

/** `inputs` is all that the results depend on, and `ids` are the players of the entries. */
export const results = keptLarge<TournamentFiles & { inputs: string; ids: string[]; options: Options }>("results");

export const running = signal<{ progress?: number; controller: AbortController } | null>(null);

/** Why the last run gave no results. The message is shown only while the inputs are the same as in that run. */
export const failure = signal<{ inputs: string; message: string } | null>(null);

/** By default only the class plays. If there is no class, every player that needs no compiler plays. */
export function isTicked(id: string): boolean {
  return ticks.value.byId[id] ?? (id === "class" || (classForms.value.length === 0 && !id.startsWith("code/")));
}

export const field = computed((): Player[] =>
  [...(classForms.value.length > 0 ? [classPlayer()] : []), ...players.value].filter(({ id }) => isTicked(id)),
);

export const inputs = computed(() =>
  JSON.stringify([field.value.map(({ entry, version }) => [entry, version]), settings.value]),
);

export async function runTournament(): Promise<void> {
  if (running.value) {
    return;
  }
  const [chosen, given, controller] = [field.value, inputs.value, new AbortController()];
  const { matches, rounds, slips, seed } = settings.value;
  const options = { matches: Number(matches), rounds: Number(rounds), noise: Number(slips) / 100 };
  const onProgress = (progress: number): void => {
    running.value = { progress, controller };
  };
  [running.value, failure.value] = [{ controller }, null];
  try {
    if (chosen.length < 2 && chosen[0]?.id !== "class") {
      throw new Error("Tick at least two players.");
    }
    const question = { entries: chosen.map(({ entry }) => entry), options, seed };
    const found = await ask("tournament", question, { ...filesOf(chosen), signal: controller.signal, onProgress });
    await results.set({ ...found, inputs: given, ids: chosen.map(({ id }) => id), options });
  } catch (error) {
    const message = controller.signal.aborted ? "You stopped the tournament." : messageOf(error);
    failure.value = { inputs: given, message };
  }
  running.value = null;
}

/** `index` counts a pair's matches from 0. */
export const watched = keptInTab("watch", {
  first: "cycle",
  second: "champion",
  seed: "1",
  rounds: 1000,
  noise: 0,
  index: 0,
});

export function watch(first: string, second: string, { seed = "1", rounds = 1000, noise = 0 } = {}): void {
  watched.update({ first, second, seed, rounds, noise, index: 0 });
  goTo("watch");
}
