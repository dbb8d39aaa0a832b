// The tournament's settings, its run and its results, and the match that is being watched.

import { computed } from "@preact/signals";
import { ask, forEachAtOnce } from "../engine/ask.ts";
import { manifest } from "../engine/download.ts";
import type { Options } from "../engine/messages.ts";
import type { TournamentFiles } from "../engine/protocol.ts";
import { classFunction, students, ticks } from "./classes.ts";
import { goTo } from "./place.ts";
import { classPlayer, filesOf, type Player, players } from "./players.ts";
import { kept, keptInTab, keptLarge } from "./storage.ts";
import { LongTask } from "./tasks.ts";

const COMPILED = /\.(c|cc|cpp|cxx|c\+\+)$/i;

/** The settings as the user typed them. `slips` is the noise, in per cent. */
export const settings = kept("tournament", { matches: "20", rounds: "1000", slips: "0", seed: "" });

/** `inputs` is all that the results depend on, and `ids` are the players of the entries. */
export const results = keptLarge<TournamentFiles & { inputs: string; ids: string[]; options: Options }>("results");

/** By default only the class plays. If there is no class, every player that needs no compiler plays. */
export function isTicked(id: string): boolean {
  return ticks.value.byId[id] ?? (id === "class" || (students.value.length === 0 && !id.startsWith("code/")));
}

export const field = computed((): Player[] =>
  [...(students.value.length > 0 ? [classPlayer()] : []), ...players.value].filter(({ id }) => isTicked(id)),
);

export const inputs = computed(() =>
  JSON.stringify([field.value.map(({ entry, version }) => [entry, version]), settings.value]),
);

export const tournament = new LongTask(inputs, "You stopped the tournament.");

/** Builds each student's C or C++ beforehand, on several cores. The builds are kept, even if the run is stopped. */
async function buildClass(signal: AbortSignal): Promise<void> {
  const compiled = students.value.filter(({ files }) => Object.keys(files).some((path) => COMPILED.test(path)));
  let done = 0;
  await forEachAtOnce(compiled, async (student) => {
    tournament.progress.value = { text: `${done} of ${compiled.length} programs built`, share: done / compiled.length };
    const { entry, files } = classPlayer(student);
    await ask("build", { entry }, { files, signal });
    done++;
  });
}

export function runTournament(): Promise<void> {
  const [chosen, { matches, rounds, slips, seed }] = [field.value, settings.value];
  const options = { matches: Number(matches), rounds: Number(rounds), noise: Number(slips) / 100 };
  const onProgress = (share: number): void => {
    tournament.progress.value = { share };
  };
  return tournament.run(async (signal, inputs) => {
    const hasClass = chosen[0]?.id === "class";
    if (chosen.length < 2 && !hasClass) {
      throw new Error("Tick at least two players.");
    }
    hasClass && manifest && classFunction.value.name && (await buildClass(signal));
    tournament.progress.value = {};
    const question = { entries: chosen.map(({ entry }) => entry), options, seed };
    const found = await ask("tournament", question, { ...filesOf(chosen), signal, onProgress });
    await results.set({ ...found, inputs, ids: chosen.map(({ id }) => id), options });
  });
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
