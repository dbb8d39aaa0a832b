// Grading a class. Each student is tested in a worker that has only their files, and then the marks are worked out.

import { computed } from "@preact/signals";
import { ask, forEachAtOnce, messageOf } from "../engine/ask.ts";
import { release } from "../engine/download.ts";
import type { ExaminedWork, GradeSolutions, Marks } from "../engine/protocol.ts";
import { asClass, classVersion, type Student, students } from "./classes.ts";
import { exercise } from "./code.ts";
import { findingsOf, keepFindings } from "./examined.ts";
import { kept, keptLarge } from "./storage.ts";
import { LongTask } from "./tasks.ts";
import type { Upload } from "./uploads.ts";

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
export type TableKind = keyof typeof tables;

/**
 * `doubted` has the places of the work that has failed here and that the command may fail too, and `settled` of the
 * work that the teacher has given 0 for that. The page of 1.2 stored neither.
 */
export const marks = keptLarge<Marks & { inputs: string; doubted?: string[]; settled?: string[] }>("marks");
export const options = kept("grading", { functions: false, ignore_prompts: false, replace_marks: false, column: "" });

/** The options that decide how a student is tested. */
const testing = computed(
  (): GradeSolutions => ({
    exercise: exercise.value.form,
    functions: options.value.functions && exercise.value.id === "assignment",
    ignore_prompts: options.value.ignore_prompts,
  }),
);
const conditions = computed(() => JSON.stringify([release, exercise.value.packed, testing.value]));

/** All that the marks depend on. */
export const inputs = computed(() =>
  JSON.stringify([
    exercise.value.packed ?? exercise.value.id,
    classVersion.value,
    ...Object.values(tables).map((table) => table.current.value.version),
    options.value,
  ]),
);

export const grading = new LongTask(
  inputs,
  "You stopped the grading. The finished students are kept. Press “Grade the class” to grade the others.",
);

export async function openTable(kind: TableKind, [upload]: Upload[]): Promise<void> {
  upload && (await tables[kind].set({ name: upload[0], bytes: new Uint8Array(await upload[1].arrayBuffer()) }));
}

/** The findings on each piece of work, by its place. Partners share one. */
async function examineAll(signal: AbortSignal): Promise<Record<string, ExaminedWork>> {
  const [list, given, { files: exerciseFiles }, asked] = [
    students.value,
    conditions.value,
    exercise.value,
    testing.value,
  ];
  const examined = new Map<string, ExaminedWork | undefined>();
  const authors = list.filter((student) => list.find(({ place }) => place === student.place) === student);
  for (const student of authors) {
    examined.set(student.place, await findingsOf(student, given));
  }
  const showProgress = (): void => {
    const done = list.filter(({ place }) => examined.get(place)).length;
    grading.progress.value = { text: `${done} of ${list.length} students finished`, share: done / list.length };
  };
  const test = async (student: Student): Promise<void> => {
    const { form, files } = asClass(list, [student]);
    const question = { options: { ...asked, programs: [form] }, student: list.indexOf(student) };
    const extras = { files: { ...files, ...exerciseFiles }, signal, keepsBuilds: false };
    const work = await ask("test", question, extras).catch((error: unknown) => {
      throw new Error(`The grading stopped at ${student.name}. ${messageOf(error)}`);
    });
    await keepFindings(student, { conditions: given, work });
    examined.set(student.place, work);
    showProgress();
  };
  showProgress();
  await forEachAtOnce(
    authors.filter(({ place }) => !examined.get(place)),
    test,
  );
  return Object.fromEntries(examined) as Record<string, ExaminedWork>;
}

export function gradeClass(): Promise<void> {
  const opened = Object.entries(tables).flatMap(([option, table]) => {
    const found = table.current.value.value;
    return found ? [{ option, path: `${option}.csv`, bytes: found.bytes }] : [];
  });
  const [book, { form, files: classFiles }] = [tables.gradebook.current.value.value, asClass(students.value)];
  const asked: GradeSolutions = {
    ...testing.value,
    programs: [form],
    ...Object.fromEntries(opened.map(({ option, path }) => [option, path])),
    replace_marks: Boolean(book && options.value.replace_marks),
    column: (book && options.value.column.trim()) || undefined,
    feedback: "feedback",
    sources: "sources",
  };
  const files = {
    ...classFiles,
    ...exercise.value.files,
    ...Object.fromEntries(opened.map(({ path, bytes }) => [path, bytes])),
  };
  return grading.run(async (signal, inputs) => {
    const examined = await examineAll(signal);
    const found = await ask("grade", { options: asked, examined }, { files, signal });
    const placesWhere = (isMeant: (work: ExaminedWork) => unknown): string[] =>
      Object.entries(examined).flatMap(([place, work]) => (isMeant(work) ? [place] : []));
    const [doubted, settled] = [placesWhere((work) => work.doubt), placesWhere((work) => work.is_settled)];
    await marks.set({ ...found, inputs, doubted, settled });
  });
}

/** Changes the findings on the work at these places, and works out the marks again. */
async function revise(places: string[], change: (work: ExaminedWork) => ExaminedWork | undefined): Promise<void> {
  for (const student of students.value.filter(({ place }) => places.includes(place))) {
    const known = await findingsOf(student, conditions.value);
    const work = known && change(known);
    await keepFindings(student, work && { conditions: conditions.value, work });
  }
  await gradeClass();
}

/** Gives 0 for all that has failed or could not be tested in this work, or takes that back. */
export function settle(places: string[], isSettled: boolean): Promise<void> {
  return revise(places, (work) => ({ ...work, is_settled: isSettled }));
}

export function testAgain(places: string[]): Promise<void> {
  return revise(places, () => undefined);
}
