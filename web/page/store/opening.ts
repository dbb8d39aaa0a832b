// Opens the files that the user has chosen or dropped, each as what it is.

import { ask, messageOf } from "../engine/ask.ts";
import { manifest } from "../engine/download.ts";
import type { TextFile } from "../engine/protocol.ts";
import { ticks } from "./classes.ts";
import * as code from "./code.ts";
import { addToClass } from "./enrolment.ts";
import { openTable } from "./grading.ts";
import { choose, notify, resolveClashes } from "./notices.ts";
import { goTo, place } from "./place.ts";
import { players } from "./players.ts";
import * as strategies from "./strategies.ts";
import { isZip, MOST_TEXT_BYTES, textsOf, type Upload } from "./uploads.ts";

/** Says why each of the other files is left out. */
function smallEnough(uploads: Upload[]): Upload[] {
  for (const [path] of uploads.filter(([, file]) => file.size > MOST_TEXT_BYTES)) {
    notify(`${path} was not opened, because a file can be at most 1 MB here.`);
  }
  return uploads.filter(([, file]) => file.size <= MOST_TEXT_BYTES);
}

function goToCode(): void {
  if (!manifest) {
    throw new Error("Code and exercises open only on the lab's site, and not in this single file.");
  }
  goTo("code");
}

async function addStrategies(given: TextFile[]): Promise<void> {
  const files = given.map(({ name: file, text }) => {
    const name = file.replace(/(\.toml)?(\.txt)?$/i, "");
    return { name, text, known: strategies.saved.value.find((strategy) => strategy.name === name) };
  });
  const clashes = files.filter(({ known, text }) => known && known.text !== text);
  const choice = await resolveClashes(clashes.map(({ name }) => name));
  const keep = ({ name, text, known }: (typeof files)[number]): string => {
    if (!known || (choice === "Keep both" && known.text !== text)) {
      return strategies.add(name, text);
    }
    strategies.update(known, { text });
    strategies.choice.update({ key: known.key });
    return known.key;
  };
  const keys = choice ? files.map(keep) : [];
  // Several new files are most likely a class, so tick only those players for the tournament.
  if (keys.length > 1 && files.every(({ known }) => !known)) {
    ticks.update({ byId: Object.fromEntries(players.value.map(({ id }) => [id, keys.includes(id)])) });
  }
}

/** The exercise that a file was downloaded from, by the title in its starter's first lines or else by its name. */
function exerciseOf(name: string, text: string, language: code.CodeLanguage): code.Exercise {
  const [all, top] = [[code.exercise.value, ...code.exercises.value], text.split("\n", 10)];
  const isNamedInText = ({ title, packed }: code.Exercise): boolean =>
    top.some((line) => line.trimEnd().endsWith(`exercise: ${packed?.title ?? title}`));
  const hasName = (one: code.Exercise): boolean =>
    name === (code.draftOf(`${one.id}.${language}`).value.name || code.usualName(one, language));
  return all.find(isNamedInText) ?? all.find(hasName) ?? code.exercise.value;
}

async function addOwnCode({ name: given, text }: TextFile): Promise<void> {
  goToCode();
  // Notepad adds `.txt`, and a browser adds a number to a second download.
  const name = given.replace(/\.txt$/i, "").replace(/ ?\(\d+\)(?=\.\w+$)/, "");
  const language = code.languageOf(name);
  if (!language) {
    throw new Error(`The page takes C++, C, Python and JavaScript. Test ${name} with the command: rps check ${name}`);
  }
  const exercise = exerciseOf(name, text, language);
  const draft = code.draftOf(`${exercise.id}.${language}`);
  const asked = `Replace your ${code.LANGUAGES[language].label} for “${exercise.title}” with ${name}?`;
  if ([null, text].includes(draft.value.text) || (await choose(asked, ["Replace"]))) {
    code.replaceCode(draft, text);
    draft.update({ name });
    code.codeChoice.update({ exercise: exercise.id, language });
  }
}

export async function openExercise(uploads: Upload[]): Promise<void> {
  goToCode();
  const opened = (await textsOf(smallEnough(uploads))).files.filter(({ text }) => !text.includes("\0"));
  const main = opened.find(({ kind }) => kind === "exercise") ?? opened.find(({ name }) => /\.toml/i.test(name));
  if (!main) {
    throw new Error("None of these is an exercise file, whose name ends in .toml.");
  }
  // A browser gives chosen files no folder, so each is put where the exercise looks for a file of that name.
  const pathOf = (name: string): string =>
    main.paths.find((path) => path.endsWith(`/${name}`) && name !== main.name) ?? name;
  const files = Object.fromEntries(opened.map(({ name, text }) => [pathOf(name), text]));
  const question = { exercise: `${code.EXERCISE_FOLDER}/${main.name}`, language: "cpp" };
  const { about } = await ask("starter", question, { files: code.encoded(files, code.EXERCISE_FOLDER) }).catch(
    (error: unknown) => {
      const [cause = ""] = messageOf(error).replaceAll(`${code.EXERCISE_FOLDER}/`, "").split("\n");
      throw new Error(`${cause.replace(/\.?$/, ".")} If the exercise names other files, choose them together with it.`);
    },
  );
  const title = about?.title ?? main.name;
  const known = code.exercises.value.find(
    (one) =>
      one.packed?.title === title &&
      !code.isFromLink(one) &&
      JSON.stringify(one.packed.files) !== JSON.stringify(files),
  );
  const choice = await resolveClashes(known ? [title] : []);
  if (choice) {
    const replaced = choice === "Replace" ? known : undefined;
    code.codeChoice.update({ exercise: code.addExercise({ version: 1, title, main: main.name, files }, { replaced }) });
  }
}

function openClass(uploads: Upload[]): Promise<void> {
  place.value === "code" || goTo("tournament");
  return addToClass(uploads);
}

/** `isForClass` says that the user has given them to the class, and not to the page as a whole. */
export async function openUploads(all: Upload[], isForClass = false): Promise<void> {
  const tables = all.filter(([path]) => /^[^/]*\.csv$/i.test(path));
  const uploads = all.filter((upload) => !tables.includes(upload));
  const atTop = uploads.filter(([path, file]) => /^[^/]*\.toml(\.txt)?$/i.test(path) && file.size <= MOST_TEXT_BYTES);
  if (!uploads.some(isZip) && (await textsOf(atTop)).files.some(({ kind }) => kind === "exercise")) {
    return openExercise(all);
  }
  if (isForClass || uploads.some((upload) => isZip(upload) || upload[0].includes("/"))) {
    await openClass(uploads);
  } else {
    await openOwnFiles(uploads);
  }
  if (tables[0] && manifest) {
    await openTable("gradebook", tables);
    notify(`${tables[0][0]} is now the gradebook, for grading the class in Code.`);
  }
  for (const [path] of tables.slice(manifest ? 1 : 0)) {
    notify(`${path} was not opened. A table belongs beside “Grade the class”, in Code.`);
  }
}

async function openOwnFiles(uploads: Upload[]): Promise<void> {
  const { isClass, files } = await textsOf(uploads.filter(([, file]) => file.size <= MOST_TEXT_BYTES));
  const ofKind = (wanted: string): TextFile[] => files.filter(({ kind }) => kind === wanted);
  const [program, ...otherPrograms] = ofKind("code");
  if (isClass) {
    return openClass(uploads);
  }
  if (otherPrograms.length > 0) {
    throw new Error("Open one file of code at a time. For a class, drop the files on its box in Code or Tournament.");
  }
  if (ofKind("strategy").length > 0) {
    goTo("build");
    await addStrategies(ofKind("strategy"));
  }
  program && (await addOwnCode(program));
  smallEnough(uploads);
  for (const { name } of ofKind("other")) {
    notify(`${name} was not opened, because it is not a strategy file, a program or an exercise.`);
  }
}
