// Brings students into the class, from a platform's download or from loose files.

import { signal } from "@preact/signals";
import { ask, messageOf } from "../engine/ask.ts";
import type { Files } from "../engine/messages.ts";
import type { LeftOut } from "../engine/protocol.ts";
import { counted, firstFree } from "../ui/words.ts";
import { classVersion, type Student, setStudents, students, ticks } from "./classes.ts";
import { choose, notify, resolveClashes } from "./notices.ts";
import { keptLarge, unsaved } from "./storage.ts";
import { contentsOf, isZip, type Upload } from "./uploads.ts";

const MOST_MEGABYTES = 200;
/** The folder that loose files are read in. Release 1.2 stored them under this name too. */
const LOOSE = "class";

interface Download {
  students: Student[];
  leftOut: LeftOut[];
  summary: string;
  /** Whether the teacher has picked the files, which may then be only some of a student's. */
  isLoose: boolean;
}

/** What the latest addition has done. It describes the class only while that has this `version`. */
export const lastAddition = signal<{ version?: string; sentences: string[]; leftOut: LeftOut[] } | null>(null);

function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

async function read(path: string, files: Files, isOne = false): Promise<Download> {
  let unpacked: Files = {};
  const onFiles = (written: Files): void => {
    unpacked = written;
  };
  const found = await ask("students", { path, is_one: isOne }, { files, onFiles });
  const listed = found.students.map(({ folder, files: names, ...student }): Student => {
    const bytesOf = (name: string): Uint8Array | undefined => unpacked[`${folder.split("/").at(-1)}/${name}`];
    return {
      ...student,
      key: newKey(),
      files: Object.fromEntries(names.map((name) => [name, bytesOf(name)])) as Files,
    };
  });
  const summary = (found.summary ?? "").replace(`${LOOSE} is read`, "The files are read");
  return { students: listed, leftOut: found.leftOut, summary, isLoose: path === LOOSE };
}

/** Several zips may be the class's sections, or its students' own. Gives none if the teacher cancels. */
async function downloadsIn(uploads: Upload[]): Promise<Download[]> {
  const asLoose = async (files: Upload[]): Promise<Download[]> =>
    files.length > 0 ? [await read(LOOSE, await contentsOf(files, `${LOOSE}/`))] : [];
  const sections: Download[] = [];
  for (const zip of uploads.filter(isZip)) {
    const reading = read(zip[0], await contentsOf([zip], ""));
    const section = uploads.length === 1 ? await reading : await reading.catch(() => undefined);
    if (!section || (uploads.length > 1 && section.students.length < 2)) {
      return asLoose(uploads);
    }
    sections.push(section);
  }
  if (uploads.length > 1 && sections.some((section) => section.students.some(({ id }) => !id))) {
    const asked = "Does each zip hold a section of your class, or one student's work?";
    const choice = await choose(asked, ["A section", "One student's work"]);
    if (choice !== "A section") {
      return choice ? asLoose(uploads) : [];
    }
  }
  return [...sections, ...(await asLoose(uploads.filter((upload) => !isZip(upload))))];
}

function areSame(one: Files, other: Files): boolean {
  const isSame = ([path, bytes]: [string, Uint8Array]): boolean =>
    bytes.length === other[path]?.length && bytes.every((byte, at) => byte === other[path]?.[at]);
  return Object.keys(one).length === Object.keys(other).length && Object.entries(one).every(isSame);
}

/** Corrected files take the place of those with the same names. Files with other names replace all of the work. */
function corrected(before: Files, given: Files): Files {
  return Object.keys(given).every((path) => path in before) ? { ...before, ...given } : given;
}

/** The students of `list` whom `newcomer` may be. */
function candidates(newcomer: Student, list: Student[], isLoose: boolean): Student[] {
  const isSame = ({ id, name }: Student): boolean =>
    id && newcomer.id ? id === newcomer.id : name.toLowerCase() === newcomer.name.toLowerCase();
  const [only, ...others] = Object.keys(newcomer.files);
  const isCorrection = isLoose && !newcomer.id && only !== undefined && others.length === 0;
  return list.some(isSame) ? list.filter(isSame) : list.filter(({ files }) => isCorrection && only in files);
}

function unused(wanted: string, taken: string[], hint?: string): string {
  const first = taken.includes(wanted) && hint ? `${wanted} (${hint})` : wanted;
  return firstFree(first, taken, (number) => `${wanted} (${number})`);
}

/** `list` with `newcomers` added. The library tells students apart by their names, and work by its place. */
function joined(list: Student[], newcomers: Student[]): Student[] {
  const [names, places] = [list.map(({ name }) => name), list.map(({ place }) => place)];
  const added = newcomers.map((student) => {
    names.push(unused(student.name, names, student.id?.split(" ")[0]));
    return { ...student, name: names.at(-1) ?? "", place: unused(student.place, places) };
  });
  return [...list, ...added];
}

/** The class after a download, and a sentence on what has changed. Gives undefined if the teacher cancels. */
async function merged(
  list: Student[],
  { students: given, isLoose }: Download,
): Promise<[Student[], string] | undefined> {
  const pairs = given.map((newcomer) => {
    const found = candidates(newcomer, list, isLoose && given.length === 1);
    if (found.length > 1) {
      throw new Error(`${newcomer.name} could be the work of several students. Press “Replace” beside the right name.`);
    }
    const [known] = found;
    const files = known && isLoose ? corrected(known.files, newcomer.files) : newcomer.files;
    return { newcomer: { ...newcomer, files }, known, hasChanged: known !== undefined && !areSame(known.files, files) };
  });
  // With no ids, only its other students show that a download is the same section again.
  const isSameSection = !isLoose && 2 * pairs.filter(({ known }) => known).length > Math.max(given.length, 2);
  const unsure = pairs.filter(
    ({ newcomer, known, hasChanged }) => hasChanged && !(known?.id && newcomer.id) && !isSameSection,
  );
  const choice = await resolveClashes(unsure.map(({ known }) => known?.name ?? ""));
  if (!choice) {
    return undefined;
  }
  const [replaced, added, stale]: [Map<Student, Student>, Student[], string[]] = [new Map(), [], []];
  let changed = 0;
  for (const pair of pairs) {
    const { newcomer, known, hasChanged } = pair;
    if (!known || replaced.has(known) || (choice === "Keep both" && unsure.includes(pair))) {
      added.push(newcomer);
    } else if (hasChanged && newcomer.id && newcomer.recency < known.recency) {
      stale.push(known.name);
    } else {
      const { id, label, recency } = newcomer.id ? newcomer : known;
      const key = hasChanged ? newcomer.key : known.key;
      replaced.set(known, { ...newcomer, id, label, recency, key, name: known.name });
      changed += Number(hasChanged);
    }
  }
  const sentences = [
    `Added: ${counted(added.length, "student")}. Replaced: the work of ${counted(changed, "student")}.`,
    stale.length > 0 ? `The page already has later work by ${stale.join(", ")}, and has kept that.` : "",
  ];
  const others = list.filter((student) => !replaced.has(student));
  return [joined(others, [...replaced.values(), ...added]), list.length > 0 ? sentences.join(" ") : ""];
}

function checkSize(uploads: Upload[]): void {
  const known = students.value.flatMap(({ files }) => Object.values(files).map((bytes) => bytes.length));
  if ([...uploads.map(([, file]) => file.size), ...known].reduce((sum, size) => sum + size, 0) > MOST_MEGABYTES * 1e6) {
    throw new Error(`A class in the page can be at most ${MOST_MEGABYTES} MB. Use the rps command.`);
  }
}

let lastChange: Promise<unknown> = Promise.resolve();

/** Changes to the class wait for each other, so that none is made to a list that is out of date. */
function inTurn(change: () => Promise<void>): Promise<void> {
  const made = lastChange.then(change);
  lastChange = made.catch(() => {});
  return made;
}

export function addToClass(uploads: Upload[]): Promise<void> {
  return inTurn(async () => {
    checkSize(uploads);
    const [downloads, sentences]: [Download[], string[]] = [await downloadsIn(uploads), []];
    let list = students.value;
    for (const download of downloads) {
      const result = await merged(list, download);
      if (!result) {
        return;
      }
      list = result[0];
      sentences.push(download.summary, result[1]);
    }
    if (downloads.length > 0) {
      // For a new class, reset the ticks so that only the class plays. Adding files later keeps the teacher's ticks.
      ticks.update({ byId: students.value.length > 0 ? { ...ticks.value.byId, class: true } : {} });
      await setStudents(list);
      const leftOut = downloads.flatMap((download) => download.leftOut);
      lastAddition.value = { version: classVersion.value, sentences, leftOut };
    }
  });
}

/** The student keeps their name and id, and what the download has said of lateness. */
export function replaceWork(key: string, uploads: Upload[]): Promise<void> {
  return inTurn(async () => {
    checkSize(uploads);
    const [given] = (await read(LOOSE, await contentsOf(uploads, `${LOOSE}/`), true)).students;
    const known = students.value.find((student) => student.key === key);
    if (given && known) {
      const { notes, problem } = given;
      const replacement = { ...known, key: given.key, files: corrected(known.files, given.files), notes, problem };
      await setStudents(
        joined(
          students.value.filter((student) => student !== known),
          [replacement],
        ),
      );
      notify(`The work of ${known.name} is now ${Object.keys(replacement.files).join(", ")}.`);
    }
  });
}

export function removeStudent(key: string): Promise<void> {
  return inTurn(() => setStudents(students.value.filter((student) => student.key !== key)));
}

/** Release 1.2 stored the files as they were dropped: each zip by its name, and the others in one folder. */
export async function openClassOfRelease1(): Promise<void> {
  const [before, savedGrades] = [keptLarge<Files>("class"), keptLarge("saved-grades")];
  await before.loaded;
  const files = before.current.value.value;
  if (!files || students.value.length > 0) {
    return;
  }
  let list: Student[] = [];
  for (const top of new Set(Object.keys(files).map((path) => path.split("/")[0] ?? ""))) {
    try {
      list = joined(list, (await read(top, files)).students);
    } catch (error) {
      notify(`A part of the class that you stored earlier could not be read. Drop it again. ${messageOf(error)}`);
    }
  }
  // The cause may pass, so the files stay for the next visit.
  if (list.length === 0) {
    return;
  }
  await setStudents(list);
  // Those grades were for that release's own tests, so the marks that it showed are kept and they are not.
  unsaved.value.length === 0 && (await Promise.all([before.set(undefined), savedGrades.set(undefined)]));
}
