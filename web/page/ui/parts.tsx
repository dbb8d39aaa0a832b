// Small pieces that several places use.

import type { ComponentChildren, JSX, TargetedEvent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Move } from "../engine/protocol.ts";
import type { Player } from "../store/players.ts";
import { isPersistent } from "../store/storage.ts";
import type { LongTask } from "../store/tasks.ts";

const LEAST_SEEN_PIXELS = 160;

export function download(name: string, contents: BlobPart): void {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  link.click();
}

export function Button(props: JSX.IntrinsicElements["button"]): JSX.Element {
  return <button type="button" {...props} />;
}

/** The opponent's hand faces the other way. */
export function Hand({ move, isTheirs }: { move: Move; isTheirs?: boolean }): JSX.Element {
  return (
    <svg class={isTheirs ? "hand theirs" : "hand"} aria-hidden="true">
      <use href={`#hand-${move}`} />
    </svg>
  );
}

/** One of the library's messages. Its first line is a sentence, and any others point at a spot in a file. */
export function Message({ text }: { text: string }): JSX.Element {
  const [first = "", ...others] = text.replace(/^strategy:(\d+):(\d+)/, "Line $1, column $2").split("\n");
  const pieces = first.split("`");
  return (
    <>
      {pieces.length % 2 === 0 ? first : pieces.map((piece, at) => (at % 2 ? <code>{piece}</code> : piece))}
      {others.length > 0 && <pre>{others.join("\n")}</pre>}
    </>
  );
}

export function Problem({ text }: { text?: string | null }): JSX.Element | null {
  return text ? (
    <div class="notice" role="alert">
      <Message text={text} />
    </div>
  ) : null;
}

/** What a button has led to. Whenever `of` becomes something new, it is scrolled into view if it is not there. */
export function Outcome({ of, children }: { of: unknown; children: ComponentChildren }): JSX.Element {
  const [holder, shown] = [useRef<HTMLDivElement>(null), useRef(of)];
  useLayoutEffect(() => {
    const top = holder.current?.getBoundingClientRect().top ?? 0;
    if (of && of !== shown.current && (top < 0 || top > innerHeight - LEAST_SEEN_PIXELS)) {
      holder.current?.scrollIntoView({ block: "nearest" });
    }
    shown.current = of;
  }, [of]);
  return <div ref={holder}>{children}</div>;
}

/** The progress of a task that is running, and the button that stops it. */
export function Running({ task, label, stop }: { task: LongTask; label: string; stop: string }): JSX.Element | null {
  const progress = task.progress.value;
  return (
    progress && (
      <>
        <progress aria-label={label} value={progress.share} />
        <span role="status">{progress.text}</span>
        <Button onClick={() => task.stop()}>{stop}</Button>
      </>
    )
  );
}

/** Says where the user's work is, and reminds them to download it if the browser may delete it. */
export function WhereKept(): JSX.Element {
  return (
    <>
      Your work is saved in this browser as you type.
      {!isPersistent.value && " A browser may delete it, as Safari does after seven days away, so download a copy."}
    </>
  );
}

/** While a newer answer is on its way, the old one cannot be used or read out, and it vanishes unless the wait is brief. */
export function Pending({ isOld, children }: { isOld: boolean; children: ComponentChildren }): JSX.Element {
  return (
    <div class="pending" inert={isOld} aria-busy={isOld}>
      {children}
    </div>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onCommit: (typed: string) => void;
  inputMode?: "numeric";
}

/** A box whose text takes effect on Enter, or when the box is left. Otherwise it shows the value that is in use. */
export function Field({ label, value, onCommit, inputMode }: FieldProps): JSX.Element {
  const [draft, setDraft] = useState<string>();
  const commit = ({ currentTarget }: TargetedEvent<HTMLInputElement>): void => {
    onCommit(currentTarget.value.trim());
    setDraft(undefined);
  };
  return (
    <label>
      {label}
      <input
        inputMode={inputMode}
        value={draft ?? value}
        onInput={({ currentTarget }) => setDraft(currentTarget.value)}
        onChange={commit}
      />
    </label>
  );
}

interface MenuProps {
  label: string;
  players: Player[];
  chosen: string;
  onChoose: (id: string) => void;
}

export function PlayerMenu({ label, players, chosen, onChoose }: MenuProps): JSX.Element {
  return (
    <label>
      {label}
      <select value={chosen} onChange={({ currentTarget }) => onChoose(currentTarget.value)}>
        {[...new Set(players.map(({ group }) => group))].map((group) => (
          <optgroup key={group} label={group}>
            {players
              .filter((player) => player.group === group)
              .map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
          </optgroup>
        ))}
      </select>
    </label>
  );
}

/** The body of one of the library's HTML reports. The library has escaped every name in it. */
export function Report({ html, only }: { html: string; only: string }): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const parts = new DOMParser().parseFromString(html, "text/html").querySelectorAll(only);
    holder.current?.replaceChildren(...parts);
  }, [html, only]);
  return <div class="report" ref={holder} />;
}

/** Shows a link to copy. It warns if the page is a local file, since the link would not work for anyone else. */
export function SharedLink({ link }: { link: string }): JSX.Element {
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => box.current?.select(), []);
  return (
    <>
      {location.protocol === "file:" && (
        <p class="notice">
          This page is a file on your computer, so the link works only here. To give it to someone else, send the file.
        </p>
      )}
      <label>
        Copy this link
        <input ref={box} readOnly value={link} />
      </label>
    </>
  );
}
