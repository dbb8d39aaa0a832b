// For a teacher: an exercise of your own, its link, and grading a class.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAnswer } from "../engine/use-answer.ts";
import { classFunction, students } from "../store/classes.ts";
import { deleteExercise, type Exercise, exercise, isFromLink } from "../store/code.ts";
import * as store from "../store/grading.ts";
import { linkTo } from "../store/links.ts";
import { choose } from "../store/notices.ts";
import { openExercise } from "../store/opening.ts";
import { goTo } from "../store/place.ts";
import { runTournament } from "../store/tournament.ts";
import { Button, Field, Outcome, Problem, Running, SharedLink } from "../ui/parts.tsx";
import { Picker } from "../ui/uploads.tsx";
import { ClassFiles } from "./class.tsx";
import { MarksTable, withControls } from "./marks.tsx";

function ExerciseLink({ chosen: { form, files, packed } }: { chosen: Exercise }): JSX.Element {
  const { answer, error } = useAnswer("share", { exercise: form }, { files });
  const starter = Object.keys(answer ?? {}).find((name) => name !== packed?.main.split("/").at(-1));
  return (
    <>
      <p>
        A link cannot keep a secret, because anyone who has it can read all that it holds. Its copy of the exercise file
        has no hidden case, and of a hidden part only the name and the marks.
      </p>
      {starter && (
        <p class="notice">
          The link also holds the whole of your starter file, {starter}. If that file describes a hidden part, your
          students will read the description.
        </p>
      )}
      <Problem text={error} />
      {answer && (
        <>
          <SharedLink link={linkTo("exercise", JSON.stringify({ ...packed, files: answer }))} />
          <details>
            <summary>Everything that the link holds</summary>
            {Object.entries(answer).map(([name, text]) => (
              <pre key={name}>{`${name}\n\n${text}`}</pre>
            ))}
          </details>
        </>
      )}
    </>
  );
}

function TablePicker({ kind, title }: { kind: store.TableKind; title: string }): JSX.Element {
  const table = store.tables[kind].current.value.value;
  return (
    <>
      <Picker
        label={table ? `${title}: ${table.name}` : `Add the ${kind} (optional)`}
        takes="a file"
        onUpload={(uploads) => store.openTable(kind, uploads)}
      />
      {table && <Button onClick={() => store.tables[kind].set(undefined)}>Remove the {kind}</Button>}
    </>
  );
}

function Grading(): JSX.Element {
  const { grading } = store;
  const [isRunning, book] = [grading.progress.value !== null, store.tables.gradebook.current.value.value];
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
        <Button class="primary" aria-disabled={isRunning} onClick={store.gradeClass}>
          Grade the class
        </Button>
        <Running task={grading} label="Grading" stop="Stop grading" />
        {!isRunning && classFunction.value.name && (
          <Button onClick={holdTournament}>Run the tournament of {classFunction.value.name}</Button>
        )}
      </div>
      {isFromLink(exercise.value) && (
        <p class="notice">
          This exercise is from a link, so it lacks any hidden cases. Open your own file to grade with.
        </p>
      )}
      <Outcome of={grading.failure ?? store.marks.current.value.value}>
        <Problem text={grading.failure && withControls(grading.failure)} />
        <MarksTable />
      </Outcome>
    </>
  );
}

async function remove(chosen: Exercise): Promise<void> {
  const asked = `Delete “${chosen.title}”, and any code that you have written for it here? This cannot be undone.`;
  (await choose(asked, ["Delete it"])) && deleteExercise(chosen);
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
        {chosen.packed && <Button onClick={() => remove(chosen)}>Delete this exercise</Button>}
      </div>
      {isShared && chosen.packed && <ExerciseLink key={JSON.stringify(chosen.packed)} chosen={chosen} />}
      <ClassFiles />
      {students.value.length > 0 && <Grading />}
    </section>
  );
}
