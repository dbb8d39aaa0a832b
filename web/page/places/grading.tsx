// For a teacher: an exercise of your own, its link, and the marks of a class.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ask, messageOf } from "../engine/ask.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { classForms, classFunction, contentsOf, resolveClashes, type Upload } from "../store/classes.ts";
import { addExercise, type Exercise, encoded, exercise, exercises } from "../store/code.ts";
import * as store from "../store/grading.ts";
import { linkTo } from "../store/links.ts";
import { goTo, notify } from "../store/place.ts";
import { runTournament } from "../store/tournament.ts";
import { Button, counted, download, Field, Message, Problem, SharedLink } from "../ui/parts.tsx";
import { Picker } from "../ui/uploads.tsx";
import { ClassFiles } from "./class.tsx";

const MOST_BYTES = 1 << 20;

async function openExercise(uploads: Upload[]): Promise<void> {
  const large = uploads.find(([, file]) => file.size > MOST_BYTES);
  if (large) {
    return notify(`${large[0]} was not opened, because a file of an exercise can be at most 1 MB here.`);
  }
  const opened = await ask("open", { folder: "files" }, { files: await contentsOf(uploads, "files/") });
  const files = Object.fromEntries(opened.files.map(({ name, text }) => [name, text]));
  const tables = Object.keys(files).filter((name) => /\.toml(\.txt)?$/i.test(name));
  const main = tables.find((name) => /\bparts\b\s*[\]=]/i.test(files[name] ?? "")) ?? tables[0];
  if (!main) {
    return notify("None of these is an exercise file, whose name ends in .toml.");
  }
  try {
    const question = { exercise: `exercise/${main}`, language: "cpp" };
    const title = (await ask("starter", question, { files: encoded(files, "exercise") })).about?.title ?? main;
    const known = exercises.value.find(
      ({ packed }) => packed?.title === title && JSON.stringify(packed.files) !== JSON.stringify(files),
    );
    const choice = await resolveClashes(known ? [title] : []);
    choice && addExercise({ version: 1, title, main, files }, choice === "Replace" ? known : undefined);
  } catch (error) {
    notify(
      `${messageOf(error)
        .split("\n")[0]
        ?.replace(/^exercise\//, "")} If the exercise names other files, choose them together with it.`,
    );
  }
}

function ExerciseLink({ chosen: { form, files, packed } }: { chosen: Exercise }): JSX.Element {
  const { answer, error } = useAnswer("share", { exercise: form }, { files });
  return (
    <>
      <p>
        A link cannot keep a secret, because anyone who has it can read all that it holds. So it holds only the name and
        the marks of a hidden part, and no hidden case. Tell your students about those parts yourself.
      </p>
      <Problem text={error} />
      {answer && <SharedLink link={linkTo("exercise", JSON.stringify({ ...packed, files: answer }))} />}
    </>
  );
}

type TableKind = keyof typeof store.tables;

/** The page's own names for the flags that the library's messages mention. */
const CONTROLS = {
  "--functions": "“Call each function”",
  "--ignore-prompts": "“Allow prompts”",
  "--replace-marks": "“Replace marks”",
  "--gradebook": "“Add the gradebook”",
  "--groups": "the groups",
  "--adjustments": "your table of adjustments",
};

function withControls(message: string): string {
  return Object.entries(CONTROLS).reduce((text, [flag, control]) => text.replaceAll(flag, control), message);
}

async function openTable(kind: TableKind, [upload]: Upload[]): Promise<void> {
  upload && (await store.tables[kind].set({ name: upload[0], bytes: new Uint8Array(await upload[1].arrayBuffer()) }));
}

function openGradebook(uploads: Upload[]): Promise<void> {
  return openTable("gradebook", uploads);
}

function TablePicker({ kind, title }: { kind: TableKind; title: string }): JSX.Element {
  const table = store.tables[kind].current.value.value;
  return (
    <>
      <Picker
        label={table ? `${title}: ${table.name}` : `Add the ${kind} (optional)`}
        takes="a file"
        onUpload={(uploads) => openTable(kind, uploads)}
      />
      {table && <Button onClick={() => store.tables[kind].set(undefined)}>Remove the {kind}</Button>}
    </>
  );
}

function MarksTable(): JSX.Element | null {
  const found = store.marks.current.value.value;
  if (!found) {
    return null;
  }
  const { marks, ungraded, warnings, notes, csv, gradebook, feedback, moodle, report, sources } = found;
  return (
    <section id="marks" aria-label="Marks">
      {found.inputs !== store.inputs.value && <p class="notice">These marks are old. Grade the class again.</p>}
      <div class="controls">
        <Button onClick={() => download("marks.csv", csv)}>Download the marks</Button>
        {gradebook && <Button onClick={() => download("gradebook.csv", gradebook)}>Download the gradebook</Button>}
        <Button onClick={() => download("feedback.zip", Uint8Array.from(feedback))}>Download the feedback</Button>
        {moodle && (
          <Button onClick={() => download("moodle.zip", Uint8Array.from(moodle))}>
            Download the feedback for Moodle
          </Button>
        )}
        {report && <Button onClick={() => download("class.html", report)}>Download the report on the class</Button>}
        {sources && (
          <Button onClick={() => download("sources.zip", Uint8Array.from(sources))}>Download the sources</Button>
        )}
      </div>
      {notes?.map((note) => (
        <p key={note}>{withControls(note)}</p>
      ))}
      {ungraded.length > 0 && (
        <div class="notice">
          <p>
            <strong>{counted(ungraded.length, "student")} could not be graded here.</strong> They have no mark, and are
            not in the downloads. Grade them with <code>rps grade</code>.
          </p>
          {ungraded.map(({ name, reason }) => (
            <div key={name} class="left-out">
              <strong>{name}</strong>: <Message text={reason} />
            </div>
          ))}
        </div>
      )}
      {warnings.map((warning) => (
        <Problem key={warning} text={withControls(warning)} />
      ))}
      <table class="list">
        <tbody>
          <tr>
            <th class="name">Student</th>
            <th>Mark</th>
            <th class="name">What is wrong</th>
          </tr>
          {marks.map(({ student, mark, problem, wrong }) => (
            <tr key={student}>
              <td class="name">{student}</td>
              <td>{mark ?? "none yet"}</td>
              <td class="name">{problem?.split("\n")[0] ?? wrong.join(", ")}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Grading(): JSX.Element {
  const [running, failure, book] = [
    store.grading.value,
    store.failure.value,
    store.tables.gradebook.current.value.value,
  ];
  const option = (key: "functions" | "ignore_prompts" | "replace_marks", label: string): JSX.Element => (
    <label class="option">
      <input
        type="checkbox"
        checked={store.options.value[key]}
        onChange={({ currentTarget }) => store.options.update({ [key]: currentTarget.checked })}
      />
      {label}
    </label>
  );
  const holdTournament = (): void => {
    goTo("tournament");
    runTournament();
  };
  return (
    <>
      <div class="controls">
        <TablePicker kind="gradebook" title="Gradebook" />
        {book && (
          <Field
            label="Column for the marks, if there are several"
            value={store.options.value.column}
            onCommit={(column) => store.options.update({ column })}
          />
        )}
      </div>
      <div class="controls">
        <TablePicker kind="groups" title="Groups" />
        <TablePicker kind="adjustments" title="Adjustments" />
      </div>
      {book && option("replace_marks", "Replace marks that are in the gradebook already")}
      {exercise.value.id === "assignment" && option("functions", "Call each function, and never test one through main")}
      {option("ignore_prompts", "Allow prompts and other text around the answer")}
      <div class="controls">
        <Button class="primary" aria-disabled={running !== null} onClick={store.gradeClass}>
          Grade the class
        </Button>
        {running && <progress aria-label="Grading" value={running.progress} />}
        {running && <span role="status">{counted(running.finished, "student")} finished</span>}
        {running && <Button onClick={() => running.controller.abort()}>Stop grading</Button>}
        {!running && classFunction.value.name && (
          <Button onClick={holdTournament}>Run the tournament of {classFunction.value.name}</Button>
        )}
      </div>
      <Problem text={failure?.inputs === store.inputs.value ? withControls(failure.message) : null} />
      <MarksTable />
    </>
  );
}

export function ForTeachers(): JSX.Element {
  const [chosen, [isShared, setShared]] = [exercise.value, useState(false)];
  return (
    <section aria-labelledby="teachers">
      <h2 id="teachers">For teachers</h2>
      <p>Grade a class on the exercise that is chosen above, or open an exercise file of your own.</p>
      <div class="controls">
        <Picker label="Open an exercise file" onUpload={openExercise} />
        {chosen.packed && (
          <Button aria-expanded={isShared} onClick={() => setShared(!isShared)}>
            Share this exercise as a link
          </Button>
        )}
      </div>
      {isShared && chosen.packed && <ExerciseLink key={JSON.stringify(chosen.packed)} chosen={chosen} />}
      <ClassFiles onGradebook={openGradebook} />
      {classForms.value.length > 0 && <Grading />}
    </section>
  );
}
