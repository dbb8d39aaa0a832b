// Links that hold a whole strategy, or an exercise. A link ends with `#strategy=` or `#exercise=`, and then this JSON:
//
//     {"version": 1, "name": …, "text": …}
//     {"version": 1, "title": …, "main": …, "files": {NAME: TEXT}}
//
// `main` says which of the files is the exercise file. The browser stores a strategy as the same JSON, under a key
// that starts with `rps-lab.strategy.`.

import { addExercise, codeChoice, exercises, isFromLink, type PackedExercise, unpackExercise } from "./code.ts";
import { notify } from "./notices.ts";
import { followAddress, goTo } from "./place.ts";
import { addOnce, unpack } from "./strategies.ts";

/** In URL-safe Base64, which mail and chat programs leave whole. */
export function linkTo(kind: "strategy" | "exercise", packed: string): string {
  const bytes = Array.from(new TextEncoder().encode(packed), (byte) => String.fromCharCode(byte));
  const encoded = btoa(bytes.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${location.href.split("#")[0]}#${kind}=${encoded}`;
}

function decoded(encoded: string): string {
  try {
    const bytes = atob(encoded.replaceAll("-", "+").replaceAll("_", "/"));
    return new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  } catch {
    return "";
  }
}

/** A link lacks the hidden parts, so a teacher who tries their own link must not go on to grade with it. */
function openExercise(packed: PackedExercise): void {
  const own = exercises.value.find((known) => known.packed?.title === packed.title && !isFromLink(known));
  const id = addExercise(packed, { isLink: true });
  codeChoice.update({ exercise: own?.id ?? id });
  if (own && own.id !== id) {
    const copy = exercises.value.find((known) => known.id === id);
    notify(`Your own “${own.title}” stays chosen. The link's copy is in the menu as “${copy?.title}”.`);
  }
}

/** Opens what the URL's fragment holds: a section of the page, a strategy or an exercise. */
export function openAddress(): void {
  // A link at the end of a sentence often takes the full stop with it, and some mail programs escape its `=`.
  const [, kind, encoded = ""] = /^#(strategy|exercise)(?:=|%(?:25)*3[Dd])([\w-]*)/.exec(location.hash) ?? [];
  if (!kind) {
    followAddress();
    return;
  }
  const [strategy, exercise] = [unpack(decoded(encoded)), unpackExercise(decoded(encoded))];
  // If the link stayed in the address, a reload would bring back a strategy that had been changed or deleted.
  goTo(kind === "strategy" ? "build" : "code", "replaceState");
  if (strategy) {
    addOnce(strategy.name, strategy.text);
  } else if (exercise) {
    openExercise(exercise);
  } else {
    notify("This link is damaged, perhaps cut short. Ask for it again. Your own work is untouched.");
  }
}
