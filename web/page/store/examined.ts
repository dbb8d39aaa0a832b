// What has been found of each student's work. It is stored at once, so only new or changed work is ever tested again.

import { effect } from "@preact/signals";
import * as database from "idb-keyval";
import type { ExaminedWork } from "../engine/protocol.ts";
import { classVersion, type Student, students } from "./classes.ts";
import { PREFIX } from "./storage.ts";

const EXAMINED = `${PREFIX}examined.`;

/** `conditions` is all that the findings depend on, besides the student's files. */
interface Findings {
  conditions: string;
  work: ExaminedWork;
}

/** For a browser whose storage is full or switched off. */
const unstored = new Map<string, Findings | undefined>();

export async function findingsOf({ key }: Student, conditions: string): Promise<ExaminedWork | undefined> {
  try {
    const found = unstored.has(key) ? unstored.get(key) : await database.get<Findings>(EXAMINED + key);
    return found?.conditions === conditions ? found.work : undefined;
  } catch {
    return undefined;
  }
}

/** With no `findings`, the student will be tested again. */
export async function keepFindings({ key }: Student, findings?: Findings): Promise<void> {
  try {
    await database.set(EXAMINED + key, findings);
    unstored.delete(key);
  } catch {
    unstored.set(key, findings);
  }
}

async function forgetRemoved(): Promise<void> {
  const stored = (await database.keys()).map(String).filter((key) => key.startsWith(EXAMINED));
  const wanted = new Set(students.peek().map(({ key }) => EXAMINED + key));
  await database.delMany(stored.filter((key) => !wanted.has(key)));
}

effect(() => {
  classVersion.value && forgetRemoved().catch(() => {});
});
