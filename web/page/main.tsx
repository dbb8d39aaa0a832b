// Starts the page, and draws the place that the address names.

import { type JSX, render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ask, messageOf } from "./engine/ask.ts";
import { downloading, manifest } from "./engine/download.ts";
import { Build } from "./places/build.tsx";
import { Code } from "./places/code.tsx";
import { Judge } from "./places/judge.tsx";
import { Play } from "./places/play.tsx";
import { Projector } from "./places/projector.tsx";
import { Tournament } from "./places/tournament.tsx";
import { Watch } from "./places/watch.tsx";
import { classFiles } from "./store/classes.ts";
import { marks, savedGrades, tables } from "./store/grading.ts";
import { openAddress } from "./store/links.ts";
import { notices, notify, type Place, place, question } from "./store/place.ts";
import { builtins } from "./store/players.ts";
import { unsaved } from "./store/storage.ts";
import { hasDamaged, saved } from "./store/strategies.ts";
import { results } from "./store/tournament.ts";
import { Button, capitalised, Hand } from "./ui/parts.tsx";

const PLACES: Record<Place, () => JSX.Element | null> = {
  play: Play,
  build: Build,
  code: Code,
  watch: Watch,
  tournament: Tournament,
  judge: Judge,
  projector: Projector,
};

function Notices(): JSX.Element {
  const names = saved.value.filter(({ key }) => unsaved.value.includes(key)).map(({ name }) => name);
  const dismiss = (text: string): void => {
    notices.value = notices.value.filter((other) => other !== text);
  };
  return (
    <div role="alert">
      {unsaved.value.length > 0 && (
        <p class="notice">
          Not saved: {names.join(", ") || "your latest work"}. The browser's storage is full or switched off. Download
          your work before you leave.
        </p>
      )}
      {notices.value.map((text) => (
        <p key={text} class="notice dismissible">
          <span>{text}</span>
          <Button onClick={() => dismiss(text)}>Dismiss</Button>
        </p>
      ))}
    </div>
  );
}

function Download(): JSX.Element | null {
  const now = downloading.value;
  return (
    now && (
      <label class="download">
        Downloading {now.name}, {Math.round(now.total / 1e6)} MB. This happens only once.
        <progress max={now.total} value={now.done} />
      </label>
    )
  );
}

function Question({ text, choices, answer }: NonNullable<typeof question.value>): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={text} onClose={({ currentTarget }) => answer(currentTarget.returnValue)}>
      <p>{text}</p>
      <form method="dialog" class="controls">
        {["", ...choices].map((choice) => (
          <button key={choice} type="submit" value={choice}>
            {choice || "Cancel"}
          </button>
        ))}
      </form>
    </dialog>
  );
}

function Page(): JSX.Element {
  const [open, Open] = [place.value, PLACES[place.value]];
  document.title = `${capitalised(open)} · rps-lab`;
  return (
    <>
      <header>
        <h1>
          <Hand move="scissors" /> rps-lab
        </h1>
        <nav aria-label="Places" hidden={open === "projector"}>
          {Object.keys(PLACES)
            .filter((name) => name !== "projector")
            .map((name) => (
              <a key={name} href={`#${name}`} aria-current={name === open ? "page" : undefined}>
                {capitalised(name)}
              </a>
            ))}
        </nav>
      </header>
      <main>
        <Notices />
        <Download />
        <Open />
      </main>
      <footer class="muted">
        Which rock-paper-scissors strategy is best, and why? It all runs in your browser, and nothing is sent anywhere.{" "}
        {manifest && <a href="manual/index.html">Manual</a>} {manifest && <a href="licences.txt">Licences</a>}
      </footer>
      {question.value && <Question {...question.value} />}
    </>
  );
}

async function start(root: HTMLElement): Promise<void> {
  try {
    [builtins.value] = await Promise.all([
      ask("builtins", {}),
      ...[classFiles, results, ...Object.values(tables), marks, savedGrades].map(({ loaded }) => loaded),
    ]);
  } catch (error) {
    root.textContent = `The lab needs a browser from 2023 or later. ${messageOf(error)}`;
    return;
  }
  openAddress();
  addEventListener("hashchange", openAddress);
  if (hasDamaged.value) {
    notify("A saved strategy is damaged, or is from a newer page. It has been left as it is.");
  }
  root.replaceChildren();
  render(<Page />, root);
  // Without it the site still works, but needs a network to open.
  manifest && navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}

start(document.getElementById("page") ?? document.body);
