// Which section ("place") of the page is open, as the URL's fragment records.

import { effect, signal } from "@preact/signals";
import { clearNotices } from "./notices.ts";

const PLACES = ["play", "build", "code", "watch", "tournament", "judge", "projector"] as const;
export type Place = (typeof PLACES)[number];

function placeInAddress(): Place {
  const hash = location.hash.slice(1);
  // A tournament's report has links of its own.
  const isInReport = /^(player-\d+|players|left-out)$/.test(hash);
  return isInReport ? "tournament" : (PLACES.find((place) => place === hash) ?? "play");
}

export const place = signal(placeInAddress());

export function goTo(wanted: Place, how: "pushState" | "replaceState" = "pushState"): void {
  if (location.hash !== `#${wanted}`) {
    history[how](null, "", `#${wanted}`);
  }
  place.value = wanted;
}

export function followAddress(): void {
  place.value = placeInAddress();
}

effect(() => {
  place.value;
  clearNotices();
  scrollTo(0, 0);
});
