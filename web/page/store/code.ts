// Exercises, and the user's solutions to them.

import { computed } from "@preact/signals";
import type { Files } from "../engine/messages.ts";
import { firstFree } from "../ui/words.ts";
import { type Kept, kept, keptInTab, PREFIX, stored, write } from "./storage.ts";

export const LANGUAGES = {
  cpp: { label: "C++", endings: ["cpp", "cc", "cxx"] },
  c: { label: "C", endings: ["c"] },
  python: { label: "Python", endings: ["py"] },
  javascript: { label: "JavaScript", endings: ["js"] },
};
export type CodeLanguage = keyof typeof LANGUAGES;

export interface Exercise {
  id: string;
  /** No two exercises have the same one. */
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
  /** The text that a file or the starter has replaced. */
  previous: string | null;
}

const [EXERCISE, DRAFT] = [`${PREFIX}exercise.`, "code."];
/** The id of an exercise that has come from a link ends with this. */
const FROM_LINK = "-link";
/** It has a folder above it, because an exercise may name a file such as `../keys/rule.toml`. */
export const EXERCISE_FOLDER = "exercise/files";
const BUILT_IN: Exercise[] = [
  { id: "assignment", title: "Three strategies and a scorer", form: "assignment", files: {} },
  { id: "judge", title: "The judge", form: "judge", files: {} },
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

export function isFromLink({ id }: Exercise): boolean {
  return id.endsWith(FROM_LINK);
}

export const exercises = computed((): Exercise[] => {
  const all = [...BUILT_IN];
  for (const key of Object.keys(stored.value).toSorted()) {
    const packed = key.startsWith(EXERCISE) ? unpackExercise(stored.value[key] ?? "") : undefined;
    if (packed) {
      const wanted = key.endsWith(FROM_LINK) ? `${packed.title} (from a link)` : packed.title;
      const title = firstFree(
        wanted,
        all.map((other) => other.title),
      );
      const [form, files] = [`${EXERCISE_FOLDER}/${packed.main}`, encoded(packed.files, EXERCISE_FOLDER)];
      all.push({ id: key.slice(EXERCISE.length), title, form, files, packed });
    }
  }
  return all;
});

export const exercise = computed(
  () => exercises.value.find(({ id }) => id === codeChoice.value.exercise) ?? (BUILT_IN[0] as Exercise),
);

/** Saves the exercise, and gives its id. If it replaces the exercise `replaced`, the user's solutions carry over. */
export function addExercise(
  packed: PackedExercise,
  { replaced, isLink }: { replaced?: Exercise; isLink?: boolean },
): string {
  const same = exercises.value.find((known) => JSON.stringify(known.packed) === JSON.stringify(packed));
  const id = (replaced ?? same)?.id ?? `${Date.now()}${isLink ? FROM_LINK : ""}`;
  write(EXERCISE + id, JSON.stringify(packed));
  return id;
}

/** The user's solutions to it are deleted too. */
export function deleteExercise({ id }: Exercise): void {
  for (const language of Object.keys(LANGUAGES)) {
    write(`${PREFIX}${DRAFT}${id}.${language}`);
  }
  write(EXERCISE + id);
}

export function languageOf(name: string): CodeLanguage | undefined {
  const ending = name.toLowerCase().split(".").at(-1) ?? "";
  return (Object.keys(LANGUAGES) as CodeLanguage[]).find((key) => LANGUAGES[key].endings.includes(ending));
}

/** What a solution's file is called, unless the user or the teacher has named it. */
export function usualName({ id }: Exercise, language: CodeLanguage): string {
  return `${{ assignment: "proj03", judge: "judge" }[id] ?? "solution"}.${LANGUAGES[language].endings[0]}`;
}

/** Puts other code in a draft, and keeps what was there so that it can be brought back. */
export function replaceCode(draft: Kept<Draft>, text: string): void {
  const { text: before, previous } = draft.value;
  draft.update({ text, strategies: [], previous: before === null || before === text ? previous : before });
}

/** `id` is an exercise's id and a language, with a dot between them. */
export function draftOf(id: string): Kept<Draft> {
  return kept<Draft>(DRAFT + id, { name: "", text: null, strategies: [], input: "", previous: null });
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
