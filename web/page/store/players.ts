// Everyone who can play: the built-in strategies, the user's own, and the class.

import { computed, signal } from "@preact/signals";
import type { Files } from "../engine/messages.ts";
import type { BuiltinEntry, Entry } from "../engine/protocol.ts";
import { asClass, classFunction, classVersion, type Student, students } from "./classes.ts";
import { drafts, pathOf } from "./code.ts";
import { strategies } from "./strategies.ts";

export interface Player {
  /** The id stays the same when a strategy is renamed or edited. */
  id: string;
  name: string;
  group: "Yours" | "Your code" | "Built in" | "The class";
  summary: string;
  entry: Entry;
  /** The files that `entry` needs, and something that changes whenever they do. */
  files?: Files;
  version?: string;
  /** How many rounds a game by hand has, if not the usual number. */
  rounds?: number;
}

export const builtins = signal<BuiltinEntry[]>([]);

export const players = computed((): Player[] => {
  const own = strategies.value.map(({ key, name: chosen, text }): Player => {
    const name = builtins.value.some((builtin) => builtin.name === chosen) ? `${chosen} (yours)` : chosen;
    return {
      id: key,
      name,
      group: "Yours",
      summary: "Your own strategy, with your latest changes from Build",
      entry: { name, text },
    };
  });
  const builtIn = builtins.value.map(
    ({ name, summary }): Player => ({ id: name, name, group: "Built in", summary, entry: { forms: [name] } }),
  );
  const functions: Player[] = [];
  for (const { id, name: file, text, strategies: names } of drafts.value) {
    for (const wanted of text === null ? [] : names) {
      const [path, taken] = [pathOf(id, file), [...own, ...builtIn, ...functions].map(({ name }) => name)];
      const name =
        [wanted, `${wanted} (${path.split("/").at(-1)})`].find((one) => !taken.includes(one)) ?? `${wanted} (${id})`;
      functions.push({
        id: `code/${id}/${wanted}`,
        name,
        group: "Your code",
        summary: `Your function in ${file}, with your latest changes from Code`,
        entry: { forms: [`${name}=${path}:${wanted}`] },
        files: { [path]: new TextEncoder().encode(text ?? "") },
        version: text ?? "",
      });
    }
  }
  return [...own, ...functions, ...builtIn];
});

/** The whole class, or one member of it. */
export function classPlayer(member?: Student): Player {
  const { form, files } = asClass(member ? [member] : students.value);
  return {
    id: member ? `class/${member.name}` : "class",
    name: member?.name ?? "the class",
    group: "The class",
    summary: "",
    entry: { forms: [form], function: classFunction.value.name || undefined },
    files,
    version: member?.key ?? classVersion.value,
  };
}

export function playerWith(id: string): Player | undefined {
  const member = students.value.find(({ name }) => id === `class/${name}`);
  return member ? classPlayer(member) : players.value.find((player) => player.id === id);
}

/** The files that these players need between them. */
export function filesOf(chosen: Player[]): { files: Files; version: string } {
  const files = Object.assign({}, ...chosen.map((player) => player.files));
  return { files, version: chosen.map((player) => player.version ?? "").join("") };
}
