// A tournament among built-ins and the user's strategies.

import { byId, download, element, messageOf, tell } from "./dom.ts";
import { Engine, Stopped } from "./engine.ts";
import type { Builtin, Entrant, Report } from "./protocol.ts";
import { strategies } from "./store.ts";

const engine = new Engine();
const progress = byId<HTMLProgressElement>("progress");
const unticked = new Set<Builtin | Entrant>();
let field: { source: Builtin | Entrant; entrant: Entrant }[] = [];

export function listPlayers(builtins: Builtin[]): void {
  // A strategy of one's own may have a built-in's name, and the two must be told apart.
  const ownName = (name: string): string =>
    builtins.some((builtin) => builtin.name === name) ? `${name} (yours)` : name;
  field = [
    ...strategies.map((source) => ({ source, entrant: { name: ownName(source.name), text: source.text } })),
    ...builtins.map((source) => ({ source, entrant: { name: source.name } })),
  ];
  const boxes = field.map(({ source, entrant }) => {
    const box = element("input", { type: "checkbox", checked: !unticked.has(source) });
    box.onchange = (): unknown => (box.checked ? unticked.delete(source) : unticked.add(source));
    return element("label", { title: "summary" in source ? source.summary : "Yours" }, box, " ", entrant.name);
  });
  byId("players").replaceChildren(...boxes);
}

function tickAll(isTicked: boolean): void {
  for (const box of byId("players").querySelectorAll("input")) {
    if (box.checked !== isTicked) {
      box.click();
    }
  }
}

function show(report: Report): void {
  // The library has escaped every name in it.
  const { body } = new DOMParser().parseFromString(report.html, "text/html");
  for (const part of body.querySelectorAll("h1, footer")) {
    part.remove();
  }
  byId("report").replaceChildren(...body.children);
  for (const format of ["html", "csv", "json"] as const) {
    byId(`save-${format}`).onclick = (): void => download(`tournament.${format}`, report[format]);
  }
  byId("results").hidden = false;
}

function setRunning(isRunning: boolean): void {
  byId<HTMLButtonElement>("run").disabled = isRunning;
  byId("running").hidden = !isRunning;
  progress.removeAttribute("value");
  byId(isRunning ? "stop" : "run").focus({ preventScroll: true });
}

async function run(): Promise<void> {
  const players = field.filter(({ source }) => !unticked.has(source)).map(({ entrant }) => entrant);
  if (players.length < 2) {
    return tell("tournament-message", "Tick at least two players.");
  }
  const number = (id: string): number => byId<HTMLInputElement>(id).valueAsNumber;
  const seed = byId<HTMLInputElement>("seed").value;
  const question = {
    players,
    options: { matches: number("match-count"), rounds: number("rounds"), noise: number("noise") / 100 },
    seed,
  };
  tell("tournament-message", "");
  setRunning(true);
  try {
    show(
      await engine.ask("tournament", question, (done, total) => Object.assign(progress, { max: total, value: done })),
    );
  } catch (error) {
    tell("tournament-message", error instanceof Stopped ? "Stopped." : messageOf(error));
  }
  setRunning(false);
}

export function setUpTournament(): void {
  byId("all").onclick = (): void => tickAll(true);
  byId("none").onclick = (): void => tickAll(false);
  byId("stop").onclick = (): void => engine.stop();
  byId("tournament-form").onsubmit = (event): void => {
    event.preventDefault();
    void run();
  };
}
