// The menus for what to do at the start and after a win, a tie and a loss, as the text of a strategy file.

import { byId } from "./dom.ts";

const KEYS = ["open", "win", "tie", "loss"];
const ABSOLUTE = { random: "a random move", rock: "rock", paper: "paper", scissors: "scissors" };
const RELATIVE = {
  stick: "the same move again",
  up: "what beats my last move",
  down: "what my last move beats",
  copy: "their last move",
  beat: "what beats their last move",
  yield: "what their last move beats",
};

function menu(key: string): HTMLSelectElement {
  return byId<HTMLSelectElement>(`rule-${key}`);
}

function wordFor(key: string, text: string): string {
  return new RegExp(`^${key} = "(\\w+)"$`, "m").exec(text)?.[1] ?? "";
}

function fileOf(words: string[]): string {
  const [open, ...after] = KEYS.map((key, place) => `${key} = "${words[place]}"\n`);
  return `${open}\n[after]\n${after.join("")}`;
}

/** `plainText` is the library's own spelling of `text`. A menu is blank where no single word fits. */
export function showRules(text: string, plainText: string): void {
  const isFromMenus = text === fileOf(KEYS.map((key) => wordFor(key, text)));
  for (const key of KEYS) {
    menu(key).value = wordFor(key, isFromMenus ? text : plainText);
  }
}

/** Calls `onChange` with the new file, once every menu has a choice. */
export function setUpRules(onChange: (text: string) => void): void {
  for (const key of KEYS) {
    const choices = Object.entries(key === "open" ? ABSOLUTE : { ...RELATIVE, ...ABSOLUTE });
    const blank = Object.assign(new Option("(as the file says)", ""), { disabled: true });
    menu(key).replaceChildren(blank, ...choices.map(([word, meaning]) => new Option(meaning, word)));
    menu(key).onchange = (): void => {
      const words = KEYS.map((each) => menu(each).value);
      byId("rules-hint").hidden = !words.includes("");
      if (!words.includes("")) {
        onChange(fileOf(words));
      }
    };
  }
}
