// The class: a list of students, which a teacher can add to, replace in and remove from.

import { computed } from "@preact/signals";
import type { Files } from "../engine/messages.ts";
import type { ListedStudent } from "../engine/protocol.ts";
import { askToPersist, kept, keptLarge } from "./storage.ts";

/** `key` changes whenever the files do. */
export interface Student extends Omit<ListedStudent, "folder" | "files"> {
  key: string;
  files: Files;
}

export const storedClass = keptLarge<{ version: 1; students: Student[] }>("students");

export const students = computed(() => storedClass.current.value.value?.students ?? []);

/** It differs after every change to the class. */
export const classVersion = computed(() => storedClass.current.value.version);

/** The boxes that the user has ticked or unticked to choose the tournament's players. */
export const ticks = kept<{ byId: Record<string, boolean> }>("ticks", { byId: {} });

/** The name of the function that plays for each student, if the class has handed in code. */
export const classFunction = kept("class-function", { name: "" });

export function setStudents(list: Student[]): Promise<void> {
  askToPersist();
  const sorted = list.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return storedClass.set(list.length > 0 ? { version: 1, students: sorted } : undefined);
}

/**
 * What the library needs to read `listed` as a class: the name to give it, and the files. Only the files of `present`
 * are among them.
 */
export function asClass(listed: Student[], present = listed): { form: string; files: Files } {
  const form = listed.length === 1 ? `student-${listed[0]?.key}` : "class";
  const list = listed.map(
    ({ key, files, ...student }): ListedStudent => ({ ...student, folder: `class/${key}`, files: Object.keys(files) }),
  );
  const files = present.flatMap(({ key, files }) =>
    Object.entries(files).map(([path, bytes]) => [`class/${key}/${path}`, bytes]),
  );
  return {
    form,
    files: {
      [`${form}/.rps-students.json`]: new TextEncoder().encode(JSON.stringify(list)),
      ...Object.fromEntries(files),
    },
  };
}
