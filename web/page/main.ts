// Starts the page, and switches between its four places.

import { keepAndSelect, setUpBuild } from "./build.ts";
import { byId, messageOf, tell } from "./dom.ts";
import { Engine } from "./engine.ts";
import { setUpJudge } from "./judge.ts";
import { listOpponents, setUpPlay } from "./play.ts";
import type { Builtin } from "./protocol.ts";
import * as store from "./store.ts";
import { listPlayers, setUpTournament } from "./tournament.ts";

const places = [...document.querySelectorAll<HTMLButtonElement>("nav button")];

function goTo(place: string, builtins: Builtin[]): void {
  for (const button of places) {
    button.ariaCurrent = button.value === place ? "page" : null;
    byId(button.value).hidden = button.value !== place;
  }
  listOpponents(builtins);
  listPlayers(builtins);
}

/** Gives the strategy in the page's address, if there is one. */
function takeLink(): store.Strategy | undefined {
  if (!location.hash.startsWith(store.LINK)) {
    return undefined;
  }
  try {
    const strategy = store.addFromLink(location.hash);
    // Otherwise a reload would bring it back after it had been changed or deleted.
    history.replaceState(null, "", "#");
    return strategy;
  } catch {
    tell("message", "This link is damaged, perhaps cut short. Ask for it again. Your own strategies are untouched.");
    return undefined;
  }
}

async function start(): Promise<void> {
  const engine = new Engine();
  const builtins = await engine.ask("builtins", {});
  const open = (linked?: store.Strategy): void => {
    if (linked) {
      keepAndSelect(linked);
      goTo("build", builtins);
    }
  };
  store.load();
  const linked = takeLink();
  setUpBuild(builtins);
  setUpTournament();
  setUpJudge(engine);
  await setUpPlay(builtins);
  for (const button of places) {
    button.onclick = (): void => goTo(button.value, builtins);
  }
  window.onhashchange = (): void => open(takeLink());
  goTo("play", builtins);
  open(linked);
  byId("loading").hidden = true;
}

start().catch((error: unknown) => tell("loading", `The lab needs a browser from 2023 or later. ${messageOf(error)}`));
