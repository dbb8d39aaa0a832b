// The marks of a class, their downloads, and the students whom the page could not mark.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { UnmarkedStudent } from "../engine/protocol.ts";
import { students } from "../store/classes.ts";
import * as store from "../store/grading.ts";
import { Button, download, Message, Problem } from "../ui/parts.tsx";
import { capitalised, counted } from "../ui/words.ts";

/** The page's own names for the flags that the library's messages mention. */
const CONTROLS = {
  "--functions": "“Call each function”",
  "--ignore-prompts": "“Allow prompts”",
  "--replace-marks": "“Replace marks”",
  "--gradebook": "“Add the gradebook”",
  "--groups": "the groups",
  "--adjustments": "your table of adjustments",
};

export function withControls(message: string): string {
  return Object.entries(CONTROLS).reduce((text, [flag, control]) => text.replaceAll(flag, control), message);
}

/** At first, only the work that has failed here is ticked. The page has not run the rest at all. */
function Unmarked({
  all,
  doubted,
  isIdle,
}: {
  all: UnmarkedStudent[];
  doubted: string[];
  isIdle: boolean;
}): JSX.Element {
  const [ticks, setTicks] = useState<Record<string, boolean>>({});
  const isTicked = (place: string | null): place is string =>
    place !== null && (ticks[place] ?? doubted.includes(place));
  const ticked = all.map(({ place }) => place).filter(isTicked);
  const canAct = isIdle && ticked.length > 0;
  return (
    <div class="notice unmarked">
      <p>
        <strong>{counted(all.length, "student")} could not be marked here.</strong> They have no mark, and their cells
        in the gradebook are left alone. <code>rps grade</code> can mark them. Or give 0 for what has failed, and they
        keep the marks for what works.
      </p>
      {all.map(({ name, reason, place }) => (
        <div key={name} class="left-out">
          <label class="option">
            <input
              type="checkbox"
              checked={isTicked(place)}
              onChange={({ currentTarget }) => setTicks({ ...ticks, [place ?? ""]: currentTarget.checked })}
            />
            <strong>{name}</strong>
          </label>
          <Message text={capitalised(reason)} />
        </div>
      ))}
      <div class="controls">
        <Button aria-disabled={!canAct} onClick={() => canAct && store.settle(ticked, true)}>
          Give the ticked students 0 for what failed
        </Button>
        <Button aria-disabled={!canAct} onClick={() => canAct && store.testAgain(ticked)}>
          Test the ticked students again
        </Button>
      </div>
    </div>
  );
}

export function MarksTable(): JSX.Element | null {
  const found = store.marks.current.value.value;
  if (!found) {
    return null;
  }
  const { marks, ungraded, warnings, notes, csv, gradebook, feedback, moodle, report, sources, settled = [] } = found;
  const isCurrent = found.inputs === store.inputs.value;
  const isIdle = isCurrent && !store.grading.progress.value;
  const zeroed = students.value.filter(({ place }) => isCurrent && settled.includes(place)).map(({ name }) => name);
  return (
    <section id="marks" aria-label="Marks" class={isIdle ? "" : "old"}>
      {!isCurrent && <p class="notice">These marks are old. Grade the class again: only new work will be tested.</p>}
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
      {ungraded.length > 0 && <Unmarked all={ungraded} doubted={found.doubted ?? []} isIdle={isIdle} />}
      {zeroed.length > 0 && (
        <p class="notice dismissible">
          <span>You have given 0 for what failed in the work of {zeroed.join(", ")}.</span>
          <Button onClick={() => isIdle && store.settle(settled, false)}>Take that back</Button>
        </p>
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
