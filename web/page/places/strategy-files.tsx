// Choosing, naming, opening, sharing and deleting strategies.

import type { JSX, TargetedEvent } from "preact";
import { useState } from "preact/hooks";
import { linkTo } from "../store/links.ts";
import { choose } from "../store/notices.ts";
import { openUploads } from "../store/opening.ts";
import { builtins } from "../store/players.ts";
import { write } from "../store/storage.ts";
import * as store from "../store/strategies.ts";
import { Button, download, SharedLink, WhereKept } from "../ui/parts.tsx";
import { Picker } from "../ui/uploads.tsx";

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
  return (
    <div>
      <p class="muted">
        <WhereKept />
      </p>
      <div class="controls">
        <Button onClick={() => download(`${strategy.name}.toml`, strategy.text)}>Download</Button>
        <Button aria-expanded={isShared} onClick={() => setShared(!isShared)}>
          Share a link
        </Button>
        <Picker label="Open files" onUpload={openUploads} />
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
