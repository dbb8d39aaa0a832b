// Building a strategy: the list of them, the editor, files and links.

import { showAnswers } from "./answers.ts";
import { byId, download, messageOf, tell } from "./dom.ts";
import { Engine } from "./engine.ts";
import type { Builtin } from "./protocol.ts";
import { setUpRules, showRules } from "./rules.ts";
import * as store from "./store.ts";

const FIRST_MODEL = "stick-or-win";
const MOST_BYTES = 1 << 20;

const engine = new Engine();
const list = byId<HTMLSelectElement>("strategies");
const name = byId<HTMLInputElement>("name");
const editor = byId<HTMLTextAreaElement>("file");
let current: store.Strategy;
/** Its texts before each change that was made by a click. */
let earlier: string[] = [];
let isExamining = false;

/** One question at a time, so that fast typing builds no queue. */
async function examine(): Promise<void> {
  byId("answers").ariaBusy = "true";
  if (isExamining) {
    return;
  }
  isExamining = true;
  const text = editor.value;
  const found = await engine.ask("examine", { text }).catch(messageOf);
  isExamining = false;
  if (text !== editor.value) {
    return examine();
  }
  const hasMistake = typeof found === "string";
  tell("mistake", hasMistake ? found.replace(/^strategy:(\d+):(\d+)/, "Line $1, column $2") : "");
  editor.ariaInvalid = String(hasMistake);
  Object.assign(byId("answers"), { inert: hasMistake, ariaBusy: "false" });
  showRules(text, hasMistake ? "" : found.plainText);
  if (!hasMistake) {
    showAnswers(found, (changed) => {
      replaceText(changed);
      byId("undo").focus({ preventScroll: true });
    });
  }
}

function onEdit(): void {
  current.text = editor.value;
  store.save(current);
  byId("shared").hidden = true;
  byId<HTMLButtonElement>("undo").disabled = earlier.length === 0;
  void examine();
}

function replaceText(text: string): void {
  earlier.push(editor.value);
  editor.value = text;
  onEdit();
}

function showList(): void {
  list.replaceChildren(...store.strategies.map((strategy) => new Option(strategy.name)));
  list.selectedIndex = store.strategies.indexOf(current);
}

function select(strategy: store.Strategy): void {
  [current, earlier] = [strategy, []];
  [name.value, editor.value] = [strategy.name, strategy.text];
  byId<HTMLButtonElement>("undo").disabled = true;
  byId("shared").hidden = true;
  showList();
  void examine();
}

export function keepAndSelect(strategy: store.Strategy): void {
  store.save(strategy);
  select(strategy);
}

async function openFiles(input: HTMLInputElement): Promise<void> {
  for (const file of [...(input.files ?? [])]) {
    if (file.size > MOST_BYTES) {
      tell("message", `${file.name} is not opened: a strategy file here is at most 1 MB.`);
    } else {
      const text = await engine.ask("decode", { bytes: [...new Uint8Array(await file.arrayBuffer())] });
      keepAndSelect(store.add(file.name.replace(/(\.toml)?(\.txt)?$/i, ""), text));
    }
  }
  input.value = "";
}

function share(): void {
  const link = byId<HTMLInputElement>("link");
  link.value = store.linkTo(current);
  byId("shared").hidden = false;
  link.focus();
  link.select();
}

export function setUpBuild(builtins: Builtin[]): void {
  const model = byId<HTMLSelectElement>("model");
  const textOf = (wanted: string): string => builtins.find((builtin) => builtin.name === wanted)?.text ?? "";
  const selectAny = (): void => select(store.strategies[0] ?? store.add("mine", textOf(FIRST_MODEL)));
  model.replaceChildren(...builtins.filter(({ text }) => text).map((builtin) => new Option(builtin.name)));
  model.value = FIRST_MODEL;
  setUpRules(replaceText);
  editor.oninput = onEdit;
  list.onchange = (): void => select(store.strategies[list.selectedIndex] ?? current);
  name.oninput = (): void => {
    current.name = store.freeName(name.value, current);
    store.save(current);
    byId("shared").hidden = true;
    showList();
  };
  name.onchange = (): void => {
    name.value = current.name;
  };
  byId("add").onclick = (): void => keepAndSelect(store.add(`my ${model.value}`, textOf(model.value)));
  byId("undo").onclick = (): void => {
    editor.value = earlier.pop() ?? editor.value;
    onEdit();
  };
  byId("delete").onclick = (): void => {
    if (confirm(`Delete ${current.name}? This cannot be undone.`)) {
      store.remove(current);
      selectAny();
    }
  };
  byId("download").onclick = (): void => download(`${current.name}.toml`, current.text);
  byId("share").onclick = share;
  byId("open").onchange = (): Promise<void> => openFiles(byId<HTMLInputElement>("open"));
  selectAny();
}
