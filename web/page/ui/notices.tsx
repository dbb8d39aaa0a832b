// What is shown over the page: notices, a download's progress, and questions.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { downloading, unstoredLanguage } from "../engine/download.ts";
import { clearNotices, notices, question } from "../store/notices.ts";
import { unsaved } from "../store/storage.ts";
import { saved } from "../store/strategies.ts";
import { Button, Message } from "./parts.tsx";

function Download(): JSX.Element | null {
  const now = downloading.value;
  return (
    now && (
      <label class="download">
        Downloading {now.name}, {Math.ceil(now.total / 1e6)} MB. This happens only once.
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

export function Notices(): JSX.Element {
  const names = saved.value.filter(({ key }) => unsaved.value.includes(key)).map(({ name }) => name);
  const texts = [...notices.value];
  if (unstoredLanguage.value) {
    texts.push(`The browser's storage is full or switched off, so ${unstoredLanguage.value} will not work offline.`);
  }
  const dismiss = (): void => {
    clearNotices();
    unstoredLanguage.value = null;
  };
  return (
    <>
      <div class="notices">
        <Download />
        <div role="alert">
          {unsaved.value.length > 0 && (
            <p class="notice">
              Not saved: {names.join(", ") || "your latest work"}. The browser's storage is full or switched off.
              Download your work before you leave.
            </p>
          )}
          {texts.length > 0 && (
            <div class="notice dismissible">
              <div>
                {texts.map((text) => (
                  <div key={text}>
                    <Message text={text} />
                  </div>
                ))}
              </div>
              <Button onClick={dismiss}>Dismiss</Button>
            </div>
          )}
        </div>
      </div>
      {question.value && <Question {...question.value} />}
    </>
  );
}
