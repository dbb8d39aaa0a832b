// Choosing, naming, opening, sharing and deleting strategies.

import type { JSX, TargetedEvent } from "preact";
import { useState } from "preact/hooks";
import { ask } from "../engine/ask.ts";
import { addToClass, contentsOf, isZip, resolveClashes, ticks, type Upload } from "../store/classes.ts";
import { linkTo } from "../store/links.ts";
import { choose, goTo, notify } from "../store/place.ts";
import { builtins, players } from "../store/players.ts";
import { write } from "../store/storage.ts";
import * as store from "../store/strategies.ts";
import { Button, download, SharedLink } from "../ui/parts.tsx";
import { Picker, useDrop } from "../ui/uploads.tsx";

const MOST_BYTES = 1 << 20;

async function openAsClass(uploads: Upload[]): Promise<void> {
  goTo("tournament");
  await addToClass(uploads);
}

async function openFiles(uploads: Upload[]): Promise<void> {
  if (uploads.some(([path]) => isZip(path) || path.includes("/"))) {
    return openAsClass(uploads);
  }
  const small = uploads.filter(([, file]) => file.size <= MOST_BYTES);
  for (const [path] of uploads.filter((upload) => !small.includes(upload))) {
    notify(`${path} was not opened, because a strategy file can be at most 1 MB here.`);
  }
  if (small.length === 0) {
    return;
  }
  const found = await ask("open", { folder: "files" }, { files: await contentsOf(small, "files/") });
  if (found.isClass) {
    return openAsClass(uploads);
  }
  const files = found.files.map(({ name: file, text }) => {
    const name = file.replace(/(\.toml)?(\.txt)?$/i, "");
    return { name, text, known: store.saved.value.find((strategy) => strategy.name === name) };
  });
  const clashes = files.filter(({ known, text }) => known && known.text !== text);
  const choice = await resolveClashes(clashes.map(({ name }) => name));
  const keep = ({ name, text, known }: (typeof files)[number]): string => {
    if (!known || (choice === "Keep both" && known.text !== text)) {
      return store.add(name, text);
    }
    store.update(known, { text });
    store.choice.update({ key: known.key });
    return known.key;
  };
  const keys = choice ? files.map(keep) : [];
  // Several new files are most likely a class, so tick only those players for the tournament.
  if (keys.length > 1 && files.every(({ known }) => !known)) {
    ticks.update({ byId: Object.fromEntries(players.value.map(({ id }) => [id, keys.includes(id)])) });
  }
}

export function StrategyChooser({ strategy }: { strategy: store.Strategy }): JSX.Element {
  const [draft, setDraft] = useState<string>();
  const rename = ({ currentTarget: { value } }: TargetedEvent<HTMLInputElement>): void => {
    setDraft(value);
    store.update(strategy, { name: store.freeName(value, strategy.key) });
  };
  // What is typed may differ from the name by a space or a number. If it differs by more, another tab has renamed it.
  const isCurrent = draft !== undefined && store.freeName(draft, strategy.key) === strategy.name;
  return (
    <div class="controls">
      <label>
        Your strategies
        <select
          value={strategy.key}
          onChange={({ currentTarget }) => store.choice.update({ key: currentTarget.value })}
        >
          {store.strategies.value.map(({ key, name }) => (
            <option key={key} value={key}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <label>
        Name
        <input
          key={strategy.key}
          value={isCurrent ? draft : strategy.name}
          onInput={rename}
          onBlur={() => setDraft(undefined)}
        />
      </label>
    </div>
  );
}

export function StrategyActions({ strategy }: { strategy: store.Strategy }): JSX.Element {
  const [isShared, setShared] = useState(false);
  const [model, setModel] = useState("cycle");
  const models = builtins.value.filter(({ text }) => text);
  const remove = async (): Promise<void> => {
    if (await choose(`Delete ${strategy.name}? This cannot be undone.`, ["Delete it"])) {
      write(strategy.key);
    }
  };
  const add = (): void => {
    // Save the current strategy first. If it is the unsaved sample, it would vanish once another strategy exists.
    store.update(strategy, {});
    store.add(`my ${model}`, models.find(({ name }) => name === model)?.text ?? "");
  };
  useDrop(openFiles);
  return (
    <div>
      <div class="controls">
        <Button onClick={() => download(`${strategy.name}.toml`, strategy.text)}>Download</Button>
        <Button aria-expanded={isShared} onClick={() => setShared(!isShared)}>
          Share a link
        </Button>
        <Picker label="Open files" onUpload={openFiles} />
        <Button onClick={remove}>Delete</Button>
      </div>
      {isShared && <SharedLink link={linkTo("strategy", store.pack(strategy))} />}
      <div class="controls">
        <label>
          Start another strategy from
          <select value={model} onChange={({ currentTarget }) => setModel(currentTarget.value)}>
            {models.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <Button onClick={add}>Add</Button>
      </div>
    </div>
  );
}
