// A game by hand.

import { byId, capitalised, download, element, messageOf, tell } from "./dom.ts";
import { Engine } from "./engine.ts";
import type { Builtin, Entrant, Throw } from "./protocol.ts";
import { strategies } from "./store.ts";

const VERDICTS = { win: "You win", tie: "A tie", loss: "You lose" };
const RECENT_ROUNDS = 30;
/** In the account's fixed-width type, with room for its margins. */
const PIXELS_A_LETTER = 9;

const engine = new Engine();
const choice = byId<HTMLSelectElement>("opponent");
const buttons = [...document.querySelectorAll<HTMLButtonElement>("#throws button")];
let opponents: Entrant[] = [];
let opponent: Entrant = { name: "champion" };
let isOver = false;

export function listOpponents(builtins: Builtin[]): void {
  opponents = [...builtins.map(({ name }) => ({ name })), ...strategies];
  choice.replaceChildren(
    ...opponents.map(({ name, text }) => new Option(text === undefined ? name : `${name} (yours)`)),
  );
  choice.selectedIndex = opponents.findIndex((one) => one === opponent || (!one.text && one.name === opponent.name));
}

function setOver(over: boolean): void {
  isOver = over;
  for (const button of buttons) {
    button.disabled = over;
  }
  byId<HTMLButtonElement>("finish").disabled = true;
}

async function start(): Promise<void> {
  opponent = opponents[choice.selectedIndex] ?? opponent;
  setOver(false);
  byId("account").hidden = true;
  byId("recent").replaceChildren();
  tell("play-error", "");
  tell("score", "0 won, 0 lost, 0 tied");
  byId("last-round").textContent = "Throw, or press R, P or S. It chooses without seeing your move.";
  try {
    const { seed } = await engine.ask("start", { opponent, seed: byId<HTMLInputElement>("play-seed").value });
    byId<HTMLInputElement>("play-seed").placeholder = seed;
  } catch (error) {
    setOver(true);
    tell("play-error", messageOf(error));
  }
}

function show({ round, expected, won, lost, tied }: Throw): void {
  byId("last-round").replaceChildren(
    element("strong", {}, `${VERDICTS[round.outcome]}: ${round.own} v ${round.theirs}.`),
    ` ${opponent.name} expected ${expected}.`,
  );
  tell("score", `${won} won, ${lost} lost, ${tied} tied`);
  const letters = [round.own, round.theirs].map((word) => capitalised(word).charAt(0));
  byId("recent").prepend(element("span", { className: round.outcome }, letters.join("\n")));
  byId("recent").children[RECENT_ROUNDS]?.remove();
}

async function play(word: string): Promise<void> {
  try {
    const thrown = await engine.ask("throw", { word });
    show(thrown);
    byId<HTMLButtonElement>("finish").disabled = isOver;
    if (thrown.isLast) {
      await finish();
    }
  } catch (error) {
    tell("play-error", messageOf(error));
  }
}

async function finish(): Promise<void> {
  setOver(true);
  const columns = Math.floor(byId("play").clientWidth / PIXELS_A_LETTER);
  const { account, record } = await engine.ask("account", { columns });
  byId("habits").textContent = account;
  byId("record").onclick = (): void => download("game.txt", record);
  byId("account").hidden = false;
  byId("account").focus();
}

function onKey(event: KeyboardEvent): void {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
  if (!byId("play").hidden && !isTyping && !isShortcut && !event.repeat) {
    buttons.find((button) => button.value.charAt(0) === event.key.toLowerCase())?.click();
  }
}

export async function setUpPlay(builtins: Builtin[]): Promise<void> {
  listOpponents(builtins);
  for (const button of buttons) {
    button.onclick = (): Promise<void> => play(button.value);
  }
  choice.onchange = start;
  byId("new-game").onclick = start;
  byId("finish").onclick = finish;
  document.addEventListener("keydown", onKey);
  await start();
}
