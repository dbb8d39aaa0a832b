// Grading a class. Each student's result is saved when it is ready, so a run that was stopped can be resumed.

import { computed, signal } from "@preact/signals";
import { ask, messageOf } from "../engine/ask.ts";
import { SAVED_GRADES } from "../engine/messages.ts";
import type { Marks } from "../engine/protocol.ts";
import { classFiles, classForms } from "./classes.ts";
import { exercise } from "./code.ts";
import { kept, keptLarge } from "./storage.ts";

interface Table {
  name: string;
  bytes: Uint8Array;
}

/** The teacher's tables, each by the option of `rps grade` that takes it. */
export const tables = {
  gradebook: keptLarge<Table>("gradebook"),
  groups: keptLarge<Table>("groups"),
  adjustments: keptLarge<Table>("adjustments"),
};
export const savedGrades = keptLarge<Uint8Array>("saved-grades");
export const marks = keptLarge<Marks & { inputs: string }>("marks");
export const options = kept("grading", { functions: false, ignore_prompts: false, replace_marks: false, column: "" });

export const grading = signal<{ finished: number; progress?: number; controller: AbortController } | null>(null);
export const failure = signal<{ inputs: string; message: string } | null>(null);

/** All that the marks depend on. */
export const inputs = computed(() =>
  JSON.stringify([
    exercise.value.packed ?? exercise.value.id,
    classFiles.current.value.version,
    ...Object.values(tables).map((table) => table.current.value.version),
    options.value,
  ]),
);

export async function gradeClass(): Promise<void> {
  if (grading.value) {
    return;
  }
  const [given, book, controller] = [inputs.value, tables.gradebook.current.value.value, new AbortController()];
  const opened = Object.entries(tables).flatMap(([option, table]) => {
    const found = table.current.value.value;
    return found ? [{ option, path: `${option}.csv`, bytes: found.bytes }] : [];
  });
  const question = {
    exercise: exercise.value.form,
    programs: classForms.value,
    functions: options.value.functions && exercise.value.id === "assignment",
    ignore_prompts: options.value.ignore_prompts,
    ...Object.fromEntries(opened.map(({ option, path }) => [option, path])),
    replace_marks: Boolean(book && options.value.replace_marks),
    column: (book && options.value.column.trim()) || undefined,
    feedback: "feedback",
    sources: "sources",
    save: SAVED_GRADES,
  };
  const files = {
    ...classFiles.current.value.value,
    ...exercise.value.files,
    ...Object.fromEntries(opened.map(({ path, bytes }) => [path, bytes])),
    [SAVED_GRADES]: savedGrades.current.value.value ?? new Uint8Array(),
  };
  const update = (fields: object): void => {
    grading.value = grading.value && { ...grading.value, ...fields };
  };
  const onSaved = (file: Uint8Array): void => {
    savedGrades.set(file);
    // The first line of the file is a header, so it does not count as a student.
    update({
      finished: (grading.value?.finished ?? 0) + Number(file.indexOf(10) >= 0 && file.indexOf(10) < file.length - 1),
    });
  };
  [grading.value, failure.value] = [{ finished: 0, controller }, null];
  try {
    const found = await ask("grade", question, {
      files,
      signal: controller.signal,
      onSaved,
      onProgress: (progress) => update({ progress }),
    });
    await marks.set({ ...found, inputs: given });
  } catch (error) {
    const stopped =
      "You stopped the grading. The finished students are kept. Press “Grade the class” to grade the others.";
    failure.value = { inputs: given, message: controller.signal.aborted ? stopped : messageOf(error) };
  }
  grading.value = null;
}
