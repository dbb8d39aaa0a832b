// The user's own strategies.

import { computed } from "@preact/signals";
import { firstFree } from "../ui/words.ts";
import { askToPersist, keptInTab, PREFIX, refresh, stored, write } from "./storage.ts";

const STRATEGY = `${PREFIX}strategy.`;
const VERSION = 1;

export interface Strategy {
  key: string;
  name: string;
  text: string;
}

/** The sample is shown until the user has a strategy. Editing the sample saves it as the user's own. */
const SAMPLE: Strategy = {
  key: `${STRATEGY}0`,
  name: "mine",
  text: 'open = "random"\n\n[after]\nwin = "stick"\ntie = "stick"\nloss = "beat"\n',
};

/** Returns the strategy in the form used in storage and in links. */
export function pack({ name, text }: Omit<Strategy, "key">): string {
  return JSON.stringify({ version: VERSION, name, text });
}

export function unpack(packed: string): Omit<Strategy, "key"> | undefined {
  try {
    const { version, name, text } = JSON.parse(packed);
    return version === VERSION && typeof name === "string" && typeof text === "string" ? { name, text } : undefined;
  } catch {
    return undefined;
  }
}

const keys = computed(() => Object.keys(stored.value).filter((key) => key.startsWith(STRATEGY)));

export const saved = computed((): Strategy[] =>
  keys.value.toSorted().flatMap((key) => {
    const found = unpack(stored.value[key] ?? "");
    return found ? [{ key, ...found }] : [];
  }),
);

export const hasDamaged = computed(() => saved.value.length < keys.value.length);

export const strategies = computed(() => (saved.value.length > 0 ? saved.value : [SAMPLE]));

export const choice = keptInTab("chosen-strategy", { key: "" });

export const chosen = computed(
  (): Strategy => strategies.value.find(({ key }) => key === choice.value.key) ?? strategies.value[0] ?? SAMPLE,
);

/** `wanted`, with a number after it if another strategy has that name. */
export function freeName(wanted: string, ownKey?: string): string {
  const others = saved.value.filter(({ key }) => key !== ownKey).map(({ name }) => name);
  return firstFree(wanted.trim() || SAMPLE.name, others);
}

/** Changes only these fields, so that what another tab has done to the others stays. */
export function update(strategy: Strategy, fields: Partial<Strategy>): void {
  askToPersist();
  refresh();
  write(strategy.key, pack({ ...(saved.value.find(({ key }) => key === strategy.key) ?? strategy), ...fields }));
}

/** Keys are sorted, so strategies that are added in one millisecond need this to stay in order. */
let lastTime = 0;

/** Saves a new strategy, selects it and returns its key. */
export function add(name: string, text: string): string {
  refresh();
  // The sample is shown only while there is no other strategy, and a game against it must not go with it.
  saved.value.length === 0 && `${PREFIX}game.${SAMPLE.key}` in stored.value && update(SAMPLE, {});
  lastTime = Math.max(Date.now(), lastTime + 1);
  const key = `${STRATEGY}${lastTime}.${Math.random()}`;
  write(key, pack({ name: freeName(name), text }));
  choice.update({ key });
  return key;
}

/**
 * Like `add`, but if the same text is already saved under this name, selects that strategy instead. The saved name may
 * have had a number added.
 */
export function addOnce(name: string, text: string): void {
  refresh();
  const isSame = (known: Strategy): boolean =>
    known.text === text && [known.name, known.name.replace(/ \d+$/, "")].includes(name);
  choice.update({ key: saved.value.find(isSame)?.key ?? add(name, text) });
}
