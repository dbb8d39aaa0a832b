// Exercises, and the user's solutions to them.

import { computed } from "@preact/signals";
import type { Files } from "../engine/messages.ts";
import { type Kept, kept, keptInTab, PREFIX, stored, write } from "./storage.ts";

export const LANGUAGES = {
  cpp: { label: "C++", endings: ["cpp", "cc", "cxx"] },
  c: { label: "C", endings: ["c"] },
  python: { label: "Python", endings: ["py"] },
};
export type CodeLanguage = keyof typeof LANGUAGES;

export interface Exercise {
  id: string;
  title: string;
  /** What the library calls it: a built-in's name, or the path of its file. */
  form: string;
  files: Files;
  /** A built-in exercise has no packed form. */
  packed?: PackedExercise;
}

/** An exercise in the form used in storage and in links. `files` has the text of `main` and of the files it names. */
export interface PackedExercise {
  version: 1;
  title: string;
  main: string;
  files: Record<string, string>;
}

/** `text` is null until the starter has been changed. `strategies` are the functions that could play at the last Run. */
export interface Draft {
  name: string;
  text: string | null;
  strategies: string[];
  input: string;
}

const [EXERCISE, DRAFT] = [`${PREFIX}exercise.`, "code."];
const BUILT_IN: Exercise[] = [
  { id: "assignment", title: "Three strategies and a scorer", form: "assignment", files: {} },
  { id: "judge", title: "The judge of a game", form: "judge", files: {} },
];

export const codeChoice = keptInTab("chosen-code", { exercise: "assignment", language: "cpp" as CodeLanguage });

export function encoded(texts: Record<string, string>, folder: string): Files {
  return Object.fromEntries(
    Object.entries(texts).map(([name, text]) => [`${folder}/${name}`, new TextEncoder().encode(text)]),
  );
}

export function unpackExercise(json: string): PackedExercise | undefined {
  try {
    const { version, title, main, files } = JSON.parse(json);
    const areTexts = [title, main, files[main], ...Object.values(files)].every((text) => typeof text === "string");
    return version === 1 && areTexts ? { version, title, main, files } : undefined;
  } catch {
    return undefined;
  }
}

export const exercises = computed((): Exercise[] => {
  const own = Object.entries(stored.value).flatMap(([key, json]) => {
    const packed = key.startsWith(EXERCISE) ? unpackExercise(json) : undefined;
    const id = key.slice(EXERCISE.length);
    return packed
      ? [{ id, title: packed.title, form: `exercise/${packed.main}`, files: encoded(packed.files, "exercise"), packed }]
      : [];
  });
  return [...BUILT_IN, ...own.toSorted((a, b) => a.id.localeCompare(b.id))];
});

export const exercise = computed(
  () => exercises.value.find(({ id }) => id === codeChoice.value.exercise) ?? (BUILT_IN[0] as Exercise),
);

/** Saves the exercise and selects it. If it replaces the exercise `replaced`, the user's solutions carry over. */
export function addExercise(packed: PackedExercise, replaced?: Exercise): void {
  const same = exercises.value.find((known) => JSON.stringify(known.packed) === JSON.stringify(packed));
  const id = (replaced ?? same)?.id ?? String(Date.now());
  write(EXERCISE + id, JSON.stringify(packed));
  codeChoice.update({ exercise: id });
}

/** `id` is an exercise's id and a language, with a dot between them. */
export function draftOf(id: string): Kept<Draft> {
  return kept<Draft>(DRAFT + id, { name: "", text: null, strategies: [], input: "" });
}

/** A colon or a slash in a file's name would mean something else to the library. */
export function pathOf(id: string, name: string): string {
  return `code/${id}/${name.replaceAll(/[/\\:=]/g, "_")}`;
}

export const drafts = computed(() =>
  Object.keys(stored.value)
    .filter((key) => key.startsWith(PREFIX + DRAFT))
    .toSorted()
    .map((key) => key.slice((PREFIX + DRAFT).length))
    .map((id) => ({ id, ...draftOf(id).value })),
);
