// The class that a teacher has dropped: who is in it, and who is left out.

import type { JSX } from "preact";
import { useCallback } from "preact/hooks";
import { manifest } from "../engine/download.ts";
import type { Roster } from "../engine/protocol.ts";
import { type Answered, useAnswer } from "../engine/use-answer.ts";
import { addToClass, classFiles, classForms, classFunction, ticks, type Upload } from "../store/classes.ts";
import { marks, savedGrades, tables } from "../store/grading.ts";
import { choose } from "../store/place.ts";
import { classPlayer } from "../store/players.ts";
import { Button, counted, Field, Message, Problem } from "../ui/parts.tsx";
import { DropZone, Picker } from "../ui/uploads.tsx";

export function useRoster(): Answered<Roster> {
  const whole = classPlayer();
  const found = useAnswer("roster", { entry: whole.entry }, whole);
  return found.isOld ? { isOld: true } : found;
}

async function removeClass(): Promise<void> {
  if (await choose("Remove the class from this page? Your own files stay where they are.", ["Remove it"])) {
    await Promise.all([classFiles, marks, savedGrades, ...Object.values(tables)].map((large) => large.set(undefined)));
    classFunction.update({ name: "" });
    ticks.update({ byId: {} });
  }
}

function Members(): JSX.Element {
  const { answer, error } = useRoster();
  if (!answer) {
    return error ? <Problem text={error} /> : <progress aria-label="Reading the class" />;
  }
  const { names, leftOut, summaries } = answer;
  return (
    <>
      {summaries.map((summary) => (
        <p key={summary}>{summary.replace(/^class /, "The folder ").replace(/^\.\//, "")}</p>
      ))}
      <details>
        <summary>{counted(names.length, "player")} in the class</summary>
        <ul class="index">
          {names.map((name) => (
            <li key={name}>{name}</li>
          ))}
        </ul>
      </details>
      {leftOut.length > 0 && (
        <details open={leftOut.length <= 5}>
          <summary>{leftOut.length} left out</summary>
          {leftOut.map(({ name, reason }) => (
            <div key={name} class="left-out">
              <strong>{name}</strong>:{" "}
              <Message text={reason.split("\n")[0]?.replace(/, as in --function.*/, ", in the box above.") ?? ""} />
            </div>
          ))}
        </details>
      )}
    </>
  );
}

/** With `onGradebook`, as in grading, a dropped CSV file goes to that callback, and the players are not listed. */
export function ClassFiles({ onGradebook }: { onGradebook?: (tables: Upload[]) => Promise<void> }): JSX.Element {
  const hasClass = classForms.value.length > 0;
  const onUpload = useCallback(
    async (uploads: Upload[]): Promise<void> => {
      const books = uploads.filter(([path]) => onGradebook && /^[^/]*\.csv$/i.test(path)).slice(0, 1);
      await onGradebook?.(books);
      await addToClass(uploads.filter((upload) => !books.includes(upload)));
    },
    [onGradebook],
  );
  const paths = Object.keys(classFiles.current.value.value ?? {});
  return (
    <DropZone onUpload={onUpload}>
      <p>
        <strong>{hasClass ? "Your class." : "Do you teach a class?"}</strong> Drop {hasClass ? "more" : "the students'"}{" "}
        files here, or a folder, or the zip from your course's platform. Nothing leaves your browser.
      </p>
      <div class="controls">
        <Picker label="Choose files or a zip" onUpload={onUpload} />
        <Picker label="Choose a folder" takes="a folder" onUpload={onUpload} />
        {hasClass && <Button onClick={removeClass}>Remove the class</Button>}
      </div>
      {hasClass && manifest && (
        <div class="controls">
          <Field
            label="The function that plays in a tournament, such as strategy4"
            value={classFunction.value.name}
            onCommit={(name) => classFunction.update({ name })}
          />
        </div>
      )}
      {hasClass &&
        (onGradebook ? (
          <p>The class is in {paths.length === 1 ? paths[0] : counted(paths.length, "file")}.</p>
        ) : (
          <Members />
        ))}
    </DropZone>
  );
}
