// Writing a solution to an exercise, in C++, C, Python or JavaScript.

import { indentWithTab } from "@codemirror/commands";
import { indentOnInput, indentUnit } from "@codemirror/language";
import { c, cpp } from "@codemirror/legacy-modes/mode/clike";
import { javascript } from "@codemirror/legacy-modes/mode/javascript";
import { python } from "@codemirror/legacy-modes/mode/python";
import { keymap } from "@codemirror/view";
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { ask, messageOf } from "../engine/ask.ts";
import { manifest } from "../engine/download.ts";
import type { Files } from "../engine/messages.ts";
import type { Checked, Requests } from "../engine/protocol.ts";
import { useAnswer } from "../engine/use-answer.ts";
import * as store from "../store/code.ts";
import { choose, notify } from "../store/notices.ts";
import { openUploads } from "../store/opening.ts";
import { players } from "../store/players.ts";
import { askToPersist } from "../store/storage.ts";
import { Editor } from "../ui/editor.tsx";
import { Button, download, Field, Outcome, Problem, WhereKept } from "../ui/parts.tsx";
import { Picker } from "../ui/uploads.tsx";
import { Checkup, marksOf, Printed } from "./checkup.tsx";
import { ForTeachers } from "./grading.tsx";

const MODES = { cpp, c, python, javascript };
const INDENTING = [indentUnit.of("    "), indentOnInput(), keymap.of([indentWithTab])];

/** The result of a run. `inputs` is everything that the run depended on, and shows whether the result is old. */
interface Finding {
  inputs: string;
  checked?: Checked;
  ran?: Requests["run"][1];
  error?: string;
}

/** For each solution, what its last Run found, and its last run on the user's own input. */
const findings = signal<Record<string, Finding>>({});
const running = signal<AbortController | null>(null);

async function find(
  key: string,
  inputs: string,
  work: (signal: AbortSignal) => Promise<Partial<Finding>>,
): Promise<void> {
  if (running.value) {
    return;
  }
  const controller = new AbortController();
  running.value = controller;
  const found = await work(controller.signal).catch((error: unknown) => ({
    error: controller.signal.aborted ? "You stopped it." : messageOf(error),
  }));
  [findings.value, running.value] = [{ ...findings.value, [key]: { inputs, ...found } }, null];
}

function OwnInput({ id, file, files }: { id: string; file: string; files: Files }): JSX.Element {
  const [draft, key] = [store.draftOf(id), `${id} on input`];
  const { input, text } = draft.value;
  const inputs = JSON.stringify([text, input]);
  const found = findings.value[key]?.inputs === inputs ? findings.value[key] : undefined;
  const run = (): Promise<void> =>
    find(key, inputs, async (signal) => ({ ran: await ask("run", { file, input: `${input}\n` }, { files, signal }) }));
  return (
    <details>
      <summary>Run the program on input of your own</summary>
      <label>
        Input
        <textarea
          rows={2}
          value={input}
          onInput={({ currentTarget }) => draft.update({ input: currentTarget.value })}
        />
      </label>
      <div class="controls">
        <Button aria-disabled={running.value !== null} onClick={run}>
          Run on this input
        </Button>
      </div>
      <Outcome of={found}>
        <Problem text={found?.error ?? found?.ran?.problem} />
        <div role="status">{found?.ran && <Printed text={found.ran.printed || "It printed nothing."} />}</div>
      </Outcome>
    </details>
  );
}

function Desk({ language, starter }: { language: store.CodeLanguage; starter: Requests["starter"][1] }): JSX.Element {
  const { id: exerciseId, form, files: exerciseFiles, packed } = store.exercise.value;
  const [id, given] = [`${exerciseId}.${language}`, starter.about?.starter ?? ""];
  const draft = store.draftOf(id);
  const [name, text] = [
    draft.value.name ||
      (store.languageOf(given) === language ? given : store.usualName(store.exercise.value, language)),
    draft.value.text ?? starter.text,
  ];
  const [file, inputs] = [store.pathOf(id, name), JSON.stringify([name, text, packed])];
  const files = { ...exerciseFiles, [file]: new TextEncoder().encode(text) };
  const run = (): Promise<void> =>
    find(id, inputs, async (signal) => {
      const checked = await ask("check", { exercise: form, file }, { files, signal });
      const isWritten = (function_: string): boolean =>
        !checked.checkup.problems.some((one) => one.startsWith(`\`${function_}\``));
      checked.solution.grade.problem || draft.update({ name, strategies: checked.strategies.filter(isWritten) });
      return { checked };
    });
  const rename = (typed: string): void =>
    store.languageOf(typed) === language
      ? draft.update({ name: typed })
      : notify(`The name has to end in .${store.LANGUAGES[language].endings[0]}.`);
  const startAgain = async (): Promise<void> => {
    (await choose("Replace your code with the starter file?", ["Replace"])) && store.replaceCode(draft, starter.text);
  };
  const { previous } = draft.value;
  const onEdit = (edited: string): void => {
    askToPersist();
    draft.update({ name, text: edited });
  };
  const [found, isCurrent] = [findings.value[id], findings.value[id]?.inputs === inputs];
  const own = players.value.filter((player) => isCurrent && player.id.startsWith(`code/${id}/`));
  const ownStrategy = exerciseId === "assignment" && !found?.checked?.solution.strategies.length && (
    <section class="card">
      <h2>{found?.checked?.checkup.ok ? "Next: a strategy of your own" : "Later: a strategy of your own"}</h2>
      <p>
        Add a function <code>strategy4</code> with the same parameters as <code>strategy1</code>, and a rule that you
        make up. Run then gives its score, and a change that would improve it. Can it beat all three?
      </p>
    </section>
  );
  return (
    <div class="desk">
      <div>
        <div class="controls run">
          <Button class="primary" aria-disabled={running.value !== null} onClick={run}>
            Run
          </Button>
          {running.value && <progress aria-label="Running" />}
          {running.value && <Button onClick={() => running.value?.abort()}>Stop</Button>}
        </div>
        <Editor
          id={id}
          label="Your code"
          text={text}
          language={MODES[language]}
          extension={INDENTING}
          marks={isCurrent && found?.checked ? marksOf(found.checked, file.replace(/.*\//, "")) : []}
          onEdit={onEdit}
        />
        <p class="muted">
          <WhereKept /> Tab indents. To leave the editor, press Escape and then Tab.
        </p>
        <div class="controls">
          <Field label="File name" value={name} onCommit={rename} />
          <Button onClick={() => download(name, text)}>Download</Button>
          <Picker label="Open your file" takes="a file" onUpload={openUploads} />
          <Button onClick={startAgain}>Start again</Button>
          {previous !== null && (
            <Button onClick={() => store.replaceCode(draft, previous)}>Bring back the replaced code</Button>
          )}
        </div>
        <OwnInput id={id} file={file} files={files} />
      </div>
      <div id="checkup" aria-live="polite" aria-busy={running.value !== null} class={isCurrent ? "" : "old"}>
        {!found && (
          <p class="card">
            Write one function, and press Run. Each function is tested by itself, so you can do them one at a time.
          </p>
        )}
        {found && !isCurrent && (
          <p class="notice">These results are old, because you have changed your code. Press Run again.</p>
        )}
        <Outcome of={found}>
          <Problem text={found?.error} />
          {found?.checked && (
            <Checkup checked={found.checked} players={own} code={text}>
              {ownStrategy}
            </Checkup>
          )}
        </Outcome>
        {!found && ownStrategy}
      </div>
    </div>
  );
}

function Site(): JSX.Element {
  const [{ id, form, files, packed }, { language }] = [store.exercise.value, store.codeChoice.value];
  const { answer, error, isOld } = useAnswer(
    "starter",
    { exercise: form, language },
    { files, version: JSON.stringify(packed) },
  );
  return (
    <>
      <div class="controls">
        <label>
          Exercise
          <select
            aria-label="Exercise"
            value={id}
            onChange={({ currentTarget }) => store.codeChoice.update({ exercise: currentTarget.value })}
          >
            {store.exercises.value.map((one) => (
              <option key={one.id} value={one.id}>
                {one.title}
              </option>
            ))}
          </select>
        </label>
        <label>
          Language
          <select
            value={language}
            onChange={({ currentTarget }) =>
              store.codeChoice.update({ language: currentTarget.value as store.CodeLanguage })
            }
          >
            {Object.entries(store.LANGUAGES).map(([key, { label }]) => (
              <option key={key} value={key}>
                {label}
              </option>
            ))}
          </select>
        </label>
      </div>
      {isOld ? (
        <div class="desk" />
      ) : answer ? (
        <Desk key={`${id}.${language}`} language={language} starter={answer} />
      ) : (
        <Problem text={error} />
      )}
      <ForTeachers />
    </>
  );
}

export function Code(): JSX.Element {
  return manifest ? (
    <Site />
  ) : (
    <section class="card slim">
      <h2>Code is on the lab's site</h2>
      <p>
        In Code, you write the exercise in C++, C, Python or JavaScript, and each function is tested. That needs
        compilers, which are too large for this single file. Ask your teacher for the address of the lab's site.
      </p>
      <p>
        To make the site, run <code>scripts/build-web</code>, and put the folder <code>target/web/site</code> on any web
        host. Or test a solution on your own computer, with <code>rps check YOUR_FILE</code>.
      </p>
    </section>
  );
}
