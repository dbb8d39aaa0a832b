// Which section ("place") of the page is open, as the URL's fragment records.

import { effect, signal } from "@preact/signals";
import { clearNotices } from "./notices.ts";
import { stored } from "./storage.ts";

const PLACES = ["tour", "play", "build", "code", "watch", "tournament", "judge", "projector"] as const;
export type Place = (typeof PLACES)[number];

/** A first visit opens the tour. A visitor who has stored anything has been here before. */
if (!location.hash && Object.keys(stored.value).length === 0) {
  history.replaceState(null, "", "#tour");
}

/** What follows the place's name in the address, as `best` does in `#tour/best`. */
export const detail = signal(location.hash.split("/")[1] ?? "");

function placeInAddress(): Place {
  const hash = location.hash.slice(1).split("/")[0] ?? "";
  // A tournament's report has links of its own.
  const isInReport = /^(player-\d+|players|left-out)$/.test(hash);
  return isInReport ? "tournament" : (PLACES.find((place) => place === hash) ?? "play");
}

export const place = signal(placeInAddress());

export function goTo(wanted: Place, how: "pushState" | "replaceState" = "pushState"): void {
  if (location.hash !== `#${wanted}`) {
    history[how](null, "", `#${wanted}`);
  }
  [place.value, detail.value] = [wanted, ""];
}

export function followAddress(): void {
  [place.value, detail.value] = [placeInAddress(), location.hash.split("/")[1] ?? ""];
}

effect(() => {
  place.value;
  detail.value;
  clearNotices();
  scrollTo(0, 0);
});
