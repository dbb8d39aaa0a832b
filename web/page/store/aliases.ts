// Made-up names, which let a teacher show a tournament without showing whose strategy is whose.

import { kept, keptInTab } from "./storage.ts";

const TRAITS = "Brave Calm Clever Eager Gentle Jolly Lucky Mighty Nimble Quiet Swift Sunny Witty";
const ANIMALS = "Otter Falcon Panda Lynx Heron Koala Badger Gecko Moose Puffin Tiger Walrus Fox Yak Crane Bison";
const ALL = TRAITS.split(" ").flatMap((trait) => ANIMALS.split(" ").map((animal) => `${trait} ${animal}`));

/** `shown` is how many players have been revealed. It applies only to the results that have this `version`. */
export const projectorView = keptInTab("projector", { version: "", shown: 0, hasAliases: false });

/** Each name with its alias. A player keeps theirs, whoever else joins or leaves. */
export const aliases = kept<{ pairs: [string, string][] }>("aliases", { pairs: [] });

/** Gives an alias to each of these names that has none. It is drawn by chance, so it cannot be worked out. */
export function giveAliases(names: string[]): void {
  const known = new Map(aliases.value.pairs);
  const lacking = names.filter((name) => !known.has(name));
  for (const name of lacking) {
    const [lap, taken] = [Math.floor(known.size / ALL.length), new Set(known.values())];
    const free = ALL.map((alias) => (lap ? `${alias} ${lap + 1}` : alias)).filter((alias) => !taken.has(alias));
    known.set(name, free[Math.floor(Math.random() * free.length)] ?? "");
  }
  lacking.length > 0 && aliases.update({ pairs: [...known] });
}
