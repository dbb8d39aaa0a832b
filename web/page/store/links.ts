// Links that hold a whole strategy, or an exercise.

import { addExercise, unpackExercise } from "./code.ts";
import { followAddress, goTo, notify } from "./place.ts";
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

/** Opens what the URL's fragment holds: a section of the page, a strategy or an exercise. */
export function openAddress(): void {
  // A link at the end of a sentence often takes the full stop with it.
  const [, kind, encoded = ""] = /^#(strategy|exercise)=([\w-]*)/.exec(location.hash) ?? [];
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
    addExercise(exercise);
  } else {
    notify("This link is damaged, perhaps cut short. Ask for it again. Your own work is untouched.");
  }
}
