// What the page tells or asks the user about what they have just done. It is shown over the page, wherever they are.

import { signal } from "@preact/signals";

const CONTROLS = "button, a, input, select, textarea, label, summary, [contenteditable]";

/** A notice is about the user's last action, so their next one takes it away. */
export const notices = signal<string[]>([]);

export function notify(text: string): void {
  notices.value = [...notices.value.filter((other) => other !== text), text];
}

export function clearNotices(): void {
  if (notices.peek().length > 0) {
    notices.value = [];
  }
}

function onAction({ type, target }: Event): void {
  const element = target instanceof Element ? target : undefined;
  // A touch elsewhere may only be the start of scrolling.
  (type !== "pointerdown" || element?.closest(CONTROLS)) && !element?.closest(".notices") && clearNotices();
}

// Each of these comes before the event that the page acts on, and so before any notice about it.
for (const type of ["pointerdown", "input", "drop"]) {
  addEventListener(type, onAction, { capture: true });
}
addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && onAction(event), { capture: true });

export const question = signal<{ text: string; choices: string[]; answer: (choice: string) => void } | null>(null);

/** Gives the choice that the user makes, or "" if they cancel. */
export function choose(text: string, choices: string[]): Promise<string> {
  return new Promise((resolve) => {
    const answer = (choice: string): void => {
      question.value = null;
      resolve(choice);
    };
    question.value = { text, choices, answer };
  });
}

/** Asks what to do about things whose names are taken. It gives "Replace", "Keep both", or "" to do nothing. */
export function resolveClashes(names: string[]): Promise<string> {
  const which = names.length === 1 ? `${names[0]} is` : `${names.length} of these, such as ${names[0]}, are`;
  return names.length === 0 ? Promise.resolve("Replace") : choose(`${which} here already.`, ["Replace", "Keep both"]);
}
