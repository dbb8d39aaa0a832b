// Writing a solution to an exercise, in C++, C or Python.

import { indentWithTab } from "@codemirror/commands";
import { indentOnInput, indentUnit } from "@codemirror/language";
import { c, cpp } from "@codemirror/legacy-modes/mode/clike";
import { python } from "@codemirror/legacy-modes/mode/python";
import { keymap } from "@codemirror/view";
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { ask, messageOf } from "../engine/ask.ts";
import { manifest } from "../engine/download.ts";
import type { Files } from "../engine/messages.ts";
import type { Checked, Requests } from "../engine/protocol.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { contentsOf, type Upload } from "../store/classes.ts";
import * as store from "../store/code.ts";
import { choose, notify } from "../store/place.ts";
import { players } from "../store/players.ts";
import { Editor } from "../ui/editor.tsx";
import { Button, download, Field, Problem } from "../ui/parts.tsx";
import { Picker } from "../ui/uploads.tsx";
import { Checkup, marksOf } from "./checkup.tsx";
import { ForTeachers } from "./grading.tsx";

const MODES = { cpp, c, python };
const MOST_BYTES = 1 << 20;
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

function languageOf(name: string): store.CodeLanguage | undefined {
  const ending = name.toLowerCase().split(".").at(-1) ?? "";
  return (Object.keys(store.LANGUAGES) as store.CodeLanguage[]).find((key) =>
    store.LANGUAGES[key].endings.includes(ending),
  );
}

async function openFile([upload]: Upload[]): Promise<void> {
  const name = upload?.[0].replace(/\.txt$/i, "") ?? "";
  const language = languageOf(name);
  if (!upload || !language || upload[1].size > MOST_BYTES) {
    return notify(
      `${name} was not opened. The page takes a C++, C or Python file of up to 1 MB. For Java, use the command: rps check YOUR_FILE`,
    );
  }
  const { files } = await ask("open", { folder: "files" }, { files: await contentsOf([upload], "files/") });
  const [draft, text] = [store.draftOf(`${store.exercise.value.id}.${language}`), files[0]?.text ?? ""];
  const isSafe = [null, text].includes(draft.value.text);
  if (
    isSafe ||
    (await choose(`Replace the ${store.LANGUAGES[language].label} that you have here with ${name}?`, ["Replace"]))
  ) {
    draft.update({ name, text });
    store.codeChoice.update({ language });
  }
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
      <div role="status">{found?.ran && <pre>{found.ran.printed || "It printed nothing."}</pre>}</div>
      <Problem text={found?.error ?? found?.ran?.problem} />
    </details>
  );
}

function Desk({ language, starter }: { language: store.CodeLanguage; starter: Requests["starter"][1] }): JSX.Element {
  const { id: exerciseId, form, files: exerciseFiles, packed } = store.exercise.value;
  const [id, given] = [`${exerciseId}.${language}`, starter.about?.starter ?? ""];
  const draft = store.draftOf(id);
  const usualName = `${{ assignment: "proj03", judge: "judge" }[exerciseId] ?? "solution"}.${store.LANGUAGES[language].endings[0]}`;
  const [name, text] = [
    draft.value.name || (languageOf(given) === language ? given : usualName),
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
    languageOf(typed) === language
      ? draft.update({ name: typed })
      : notify(`The name has to end in .${store.LANGUAGES[language].endings[0]}.`);
  const startAgain = async (): Promise<void> => {
    (await choose("Replace your code with the starter file?", ["Replace"])) &&
      draft.update({ text: starter.text, strategies: [] });
  };
  const [found, isCurrent] = [findings.value[id], findings.value[id]?.inputs === inputs];
  const own = players.value.filter((player) => isCurrent && player.id.startsWith(`code/${id}/`));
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
          onEdit={(edited) => draft.update({ name, text: edited })}
        />
        <p class="muted">
          Your work is saved as you type. Tab indents. To leave the editor, press Escape and then Tab.
        </p>
        <div class="controls">
          <Field label="File name" value={name} onCommit={rename} />
          <Button onClick={() => download(name, text)}>Download</Button>
          <Picker label="Open your file" takes="a file" onUpload={openFile} />
          <Button onClick={startAgain}>Start again</Button>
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
        <Problem text={found?.error} />
        {found?.checked && <Checkup checked={found.checked} players={own} />}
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
        In Code, you write the exercise in C++, C or Python, and each function is tested. That needs compilers, which
        are too large for this single file. Ask your teacher for the address of the lab's site.
      </p>
      <p>
        To make the site, run <code>scripts/build-web</code>, and put the folder <code>target/web/site</code> on any web
        host. Or test a solution on your own computer, with <code>rps check YOUR_FILE</code>.
      </p>
    </section>
  );
}
