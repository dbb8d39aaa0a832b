// The class that a teacher has dropped: who is in it, and who is left out.

import type { JSX } from "preact";
import type { Roster } from "../engine/protocol.ts";
import { type Answered, useAnswer } from "../engine/use-answer.ts";
import { addToClass, classFiles, classForms, ticks } from "../store/classes.ts";
import { choose } from "../store/place.ts";
import { classPlayer } from "../store/players.ts";
import { Button, counted, Message, Problem } from "../ui/parts.tsx";
import { DropZone, Picker } from "../ui/uploads.tsx";

export function useRoster(): Answered<Roster> {
  const whole = classPlayer();
  const found = useAnswer("roster", { entry: whole.entry }, whole);
  return found.isOld ? { isOld: true } : found;
}

async function removeClass(): Promise<void> {
  if (await choose("Remove the class from this page? Your own files stay where they are.", ["Remove it"])) {
    await classFiles.set(undefined);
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
              <strong>{name}</strong>: <Message text={reason.split("\n")[0] ?? ""} />
            </div>
          ))}
        </details>
      )}
    </>
  );
}

export function ClassFiles(): JSX.Element {
  const hasClass = classForms.value.length > 0;
  return (
    <DropZone onUpload={addToClass}>
      <p>
        <strong>{hasClass ? "Your class." : "Do you teach a class?"}</strong> Drop {hasClass ? "more" : "the students'"}{" "}
        files here, or a folder, or the zip from your course's platform. Nothing leaves your browser.
      </p>
      <div class="controls">
        <Picker label="Choose files or a zip" onUpload={addToClass} />
        <Picker label="Choose a folder" takes="a folder" onUpload={addToClass} />
        {hasClass && <Button onClick={removeClass}>Remove the class</Button>}
      </div>
      {hasClass && <Members />}
    </DropZone>
  );
}
