// The class: who is in it, and the ways to add, replace and remove students.

import type { JSX } from "preact";
import { manifest } from "../engine/download.ts";
import type { LeftOut } from "../engine/protocol.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { aliases } from "../store/aliases.ts";
import { classFunction, classVersion, type Student, setStudents, students, ticks } from "../store/classes.ts";
import { lastAddition, removeStudent, replaceWork } from "../store/enrolment.ts";
import { gradeClass, inputs, marks, tables } from "../store/grading.ts";
import { choose } from "../store/notices.ts";
import { openUploads } from "../store/opening.ts";
import { classPlayer } from "../store/players.ts";
import type { Upload } from "../store/uploads.ts";
import { Button, Field, Message, Outcome, Problem } from "../ui/parts.tsx";
import { DropZone, Picker } from "../ui/uploads.tsx";
import { counted } from "../ui/words.ts";

async function removeClass(): Promise<void> {
  if (await choose("Remove the class from this page? Your own files stay where they are.", ["Remove it"])) {
    await setStudents([]);
    await Promise.all([marks, ...Object.values(tables)].map((large) => large.set(undefined)));
    classFunction.update({ name: "" });
    ticks.update({ byId: {} });
    aliases.update({ pairs: [] });
  }
}

/** The others' marks stay, and the downloads no longer have this student. */
async function remove({ key, name }: Student): Promise<void> {
  if (await choose(`Remove ${name} from the class?`, ["Remove"])) {
    const wereMarksCurrent = marks.current.value.value?.inputs === inputs.value;
    await removeStudent(key);
    wereMarksCurrent && (await (students.value.length > 0 ? gradeClass() : marks.set(undefined)));
  }
}

function LeftOutList({ all }: { all: LeftOut[] }): JSX.Element | null {
  return all.length === 0 ? null : (
    <details open={all.length <= 5}>
      <summary>{all.length} left out</summary>
      {all.map(({ name, reason }) => (
        <div key={name} class="left-out">
          <strong>{name}</strong>:{" "}
          <Message text={reason.split("\n")[0]?.replace(/, as in --function.*/, ", in the box above.") ?? ""} />
        </div>
      ))}
    </details>
  );
}

function Players(): JSX.Element {
  const whole = classPlayer();
  const { answer, error, isOld } = useAnswer("roster", { entry: whole.entry }, whole);
  if (isOld || !answer) {
    return isOld ? <progress aria-label="Reading the class" /> : <Problem text={error} />;
  }
  return (
    <>
      <p>{counted(answer.names.length, "player")} in the class.</p>
      <LeftOutList all={answer.leftOut} />
    </>
  );
}

function StudentList(): JSX.Element {
  return (
    <details>
      <summary>{counted(students.value.length, "student")}: see, replace or remove their work</summary>
      <ul class="rows students">
        {students.value.map((student) => (
          <li key={student.key}>
            <span>
              <strong>{student.name}</strong>
              <small class="muted">{student.problem ?? Object.keys(student.files).join(", ")}</small>
            </span>
            <Picker
              label="Replace"
              name={`Replace the work of ${student.name}`}
              onUpload={(uploads) => replaceWork(student.key, uploads)}
            />
            <Button aria-label={`Remove ${student.name}`} onClick={() => remove(student)}>
              Remove
            </Button>
          </li>
        ))}
      </ul>
    </details>
  );
}

/** With `showsPlayers`, it says who can play in a tournament. */
export function ClassFiles({ showsPlayers }: { showsPlayers?: boolean }): JSX.Element {
  const hasClass = students.value.length > 0;
  const addition = lastAddition.value?.version === classVersion.value ? lastAddition.value : null;
  const onUpload = (uploads: Upload[]): Promise<void> => openUploads(uploads, true);
  return (
    <DropZone>
      <p>
        <strong>{hasClass ? "Your class." : "Do you teach a class?"}</strong> Drop {hasClass ? "more" : "the students'"}{" "}
        files here, or a folder, or the zip from your course's platform. Nothing leaves your browser.
      </p>
      <div class="controls">
        <Picker label="Choose files or a zip" onUpload={onUpload} />
        <Picker label="Choose a folder" takes="a folder" onUpload={onUpload} />
        {hasClass && <Button onClick={removeClass}>Remove the class</Button>}
      </div>
      <Outcome of={addition}>
        <p role="status">{addition?.sentences.join(" ")}</p>
        <LeftOutList all={addition?.leftOut ?? []} />
      </Outcome>
      {hasClass && <StudentList />}
      {hasClass && manifest && (
        <div class="controls">
          <Field
            label="The function that plays in a tournament, such as strategy4"
            value={classFunction.value.name}
            onCommit={(name) => classFunction.update({ name })}
          />
        </div>
      )}
      {hasClass && showsPlayers && <Players />}
    </DropZone>
  );
}
