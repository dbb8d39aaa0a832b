// A player's face, drawn with the skin and the ink of the hands.

import type { JSX } from "preact";
import { type Look, lookOf } from "./cast.ts";

const dot = (x: number, y: number): string => `M${x} ${y - 1}a1 1 0 1 0 .01 0`;
const ring = (x: number, y: number, radius: number): string => `M${x} ${y - radius}a${radius} ${radius} 0 1 0 .01 0z`;

/** Each is what is filled with white, and what is drawn in ink over that. */
const EYES: Record<Look["eyes"], [string, string]> = {
  dots: ["", dot(24, 38) + dot(40, 38)],
  wide: [ring(23, 37, 5.5) + ring(41, 37, 5.5), dot(24, 38) + dot(40, 38)],
  sly: ["", `M18 32l10 3M46 32l-10 3${dot(24, 39)}${dot(40, 39)}`],
  sleepy: ["", "M19 37q4.5 4 9 0M36 37q4.5 4 9 0"],
  glasses: ["M16 32h13v10h-13zM35 32h13v10h-13z", `M29 36h6${dot(23, 37)}${dot(41, 37)}`],
};
const MOUTHS: Record<Look["mouth"], string> = {
  smile: "M24 48q8 7 16 0",
  flat: "M26 50h12",
  smirk: "M26 51q9 1 14-5",
  open: "M26 47h12q0 7-6 7t-6-7z",
};
/** These are filled with the character's colour. */
const HATS: Record<NonNullable<Look["hat"]>, string> = {
  cap: "M12 27a20 15 0 0 1 40 0zM40 27h20q0-5-10-6",
  crown: "M15 21l-3-16 11 8 9-11 9 11 11-8-3 16z",
  band: "M11 23h42v6h-42zM53 25l8-6v12z",
  antenna: `M32 18v-7${ring(32, 7, 4)}`,
  tuft: "M20 21l-2-11 8 5 5-11 4 10 9-6-1 13q-11-4-23 0z",
  top: "M20 20v-16h24v16zM11 20h42v4h-42z",
  wheel: "M14 26a18 12 0 0 1 36 0zM32 14v-6M32 8q-8-7-15 0q7 5 15 0q8-7 15 0q-7 5-15 0",
  die: `M23 3h18v16h-18z${dot(28, 9)}${dot(36, 14)}`,
  ears: "M12 29l-1-21 15 11zM52 29l1-21-15 11z",
};

/** It is a decoration, and always stands beside the player's name. */
export function Face({ id }: { id: string }): JSX.Element {
  const { colour, eyes, mouth, hat, isRobot } = lookOf(id);
  return (
    <svg class="face" viewBox="0 0 64 72" style={{ color: `var(--c${colour})` }} aria-hidden="true">
      <rect x="15" y="57" width="34" height="13" rx="5" fill="currentColor" />
      <rect x="10" y="18" width="44" height="42" rx={isRobot ? 7 : 21} />
      {hat && <path d={HATS[hat]} fill="currentColor" />}
      <path d={EYES[eyes][0]} fill="#fff" />
      <path d={EYES[eyes][1] + MOUTHS[mouth]} fill="none" />
    </svg>
  );
}
