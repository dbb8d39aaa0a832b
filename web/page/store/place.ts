// Which section ("place") of the page is open, as the URL's fragment records, and that section's notices and dialogs.

import { effect, signal } from "@preact/signals";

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

/** Notices last until they are dismissed, or until the user goes to another section. */
export const notices = signal<string[]>([]);

export function notify(text: string): void {
  notices.value = [...notices.value.filter((other) => other !== text), text];
}

effect(() => {
  place.value;
  notices.value = [];
  scrollTo(0, 0);
});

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
