// A tournament among a class, the user's strategies and the built-in ones.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { students, ticks } from "../store/classes.ts";
import { goTo } from "../store/place.ts";
import { classPlayer, players } from "../store/players.ts";
import * as store from "../store/tournament.ts";
import { Button, download, Outcome, Problem, Report, Running } from "../ui/parts.tsx";
import { ClassFiles } from "./class.tsx";

/** All of the report but its title and the command that reproduces it. */
const REPORT = "main > :not(h1, .command, h2:has(+ .command))";

function Players(): JSX.Element {
  const hasClass = students.value.length > 0;
  const everyone = [...(hasClass ? [classPlayer()] : []), ...players.value];
  const tick = (ids: string[], isTicked: boolean): void =>
    ticks.update({ byId: { ...ticks.value.byId, ...Object.fromEntries(ids.map((id) => [id, isTicked])) } });
  const ids = everyone.map(({ id }) => id);
  return (
    <fieldset>
      <legend>Who plays?</legend>
      <div class="players">
        {everyone.map(({ id, name, summary }) => (
          <label key={id} title={summary}>
            <input
              type="checkbox"
              checked={store.isTicked(id)}
              onChange={({ currentTarget }) => tick([id], currentTarget.checked)}
            />
            {name}
          </label>
        ))}
      </div>
      <div class="controls">
        <Button onClick={() => tick(ids, true)}>All</Button>
        <Button onClick={() => tick(ids, false)}>None</Button>
      </div>
    </fieldset>
  );
}

function Settings(): JSX.Element {
  const box = (label: string, key: keyof typeof store.settings.value, limits: object): JSX.Element => (
    <label>
      {label}
      <input
        value={store.settings.value[key]}
        onInput={({ currentTarget }) => store.settings.update({ [key]: currentTarget.value })}
        {...limits}
      />
    </label>
  );
  const number = { type: "number", required: true };
  return (
    <div class="controls">
      {box("Matches for each pair", "matches", { ...number, min: 1, max: 10_000_000 })}
      {box("Rounds in a match", "rounds", { ...number, min: 1, max: 1_000_000 })}
      {box("Moves that slip, in %", "slips", { ...number, min: 0, max: 100, step: "any" })}
      {box("Seed (optional)", "seed", { inputMode: "numeric" })}
    </div>
  );
}

/** Gives the table of head-to-head results a button in each cell, with the arrow keys to move between them. */
function addButtons(table: HTMLTableElement, names: string[], onOpen: (row: string, column: string) => void): void {
  const cellOf = ({ target }: Event): HTMLTableCellElement | null => (target as Element).closest("td");
  const rowOf = (cell: HTMLTableCellElement): number => (cell.parentElement as HTMLTableRowElement).rowIndex;
  const pairOf = (cell: HTMLTableCellElement): [string, string] => [
    names[rowOf(cell) - 1] ?? "",
    names[cell.cellIndex - 1] ?? "",
  ];
  for (const [at, cell] of table.querySelectorAll<HTMLTableCellElement>("td[class]").entries()) {
    const button = Object.assign(document.createElement("button"), { type: "button", tabIndex: at === 0 ? 0 : -1 });
    button.ariaLabel = `${cell.title || cell.textContent}: watch ${pairOf(cell).join(" against ")}`;
    button.append(...cell.childNodes);
    cell.append(button);
  }
  table.onclick = (event): void => {
    const cell = cellOf(event);
    cell?.className && onOpen(...pairOf(cell));
  };
  table.onkeydown = (event): void => {
    const [cell, steps] = [
      cellOf(event),
      { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] },
    ];
    const [down = 0, right = 0] = steps[event.key as keyof typeof steps] ?? [];
    if (cell && (down || right)) {
      event.preventDefault();
      // The diagonal has no buttons, so a step may have to be two cells long.
      const at = (far: number): HTMLElement | null | undefined =>
        table.rows[rowOf(cell) + far * down]?.cells[cell.cellIndex + far * right]?.querySelector("button");
      (at(1) ?? at(2))?.focus();
    }
  };
  table.parentElement?.before(
    Object.assign(document.createElement("p"), { textContent: "Choose a cell to watch that match." }),
  );
}

function Standings(): JSX.Element | null {
  const results = store.results.current.value.value;
  const holder = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const table = holder.current?.querySelector<HTMLTableElement>(".heat");
    const idOf = (name: string): string => {
      const origin = results?.origins[name];
      const id = results?.ids[origin?.entry ?? -1] ?? "";
      return id === "class" ? `class/${origin?.member}` : id;
    };
    if (table && results) {
      const [names, conditions] = [
        results.standings.map(({ name }) => name),
        { seed: results.seed, ...results.options },
      ];
      addButtons(table, names, (row, column) => store.watch(idOf(row), idOf(column), conditions));
    }
  }, [results?.html]);
  if (!results) {
    return null;
  }
  const isOld =
    results.inputs !== store.inputs.value ||
    store.tournament.progress.value !== null ||
    store.tournament.failure !== undefined;
  return (
    <section id="results" ref={holder} class={isOld ? "old" : ""} tabIndex={-1} aria-label="Results">
      {isOld && <p class="notice">These results are old. They are from an earlier run, so run the tournament again.</p>}
      <div class="controls">
        <Button class="primary" onClick={() => goTo("projector")}>
          Show on a projector
        </Button>
        <Button onClick={() => download("tournament.html", results.html)}>Download the report</Button>
        <Button onClick={() => download("tournament.csv", results.csv)}>Download CSV</Button>
        <Button onClick={() => download("tournament.json", results.json)}>Download JSON</Button>
      </div>
      {results.warnings.map((warning) => (
        <Problem key={warning} text={warning} />
      ))}
      <Report html={results.html} only={REPORT} />
    </section>
  );
}

async function onSubmit(event: Event): Promise<void> {
  event.preventDefault();
  const before = store.results.current.value;
  await store.runTournament();
  if (store.results.current.value !== before) {
    requestAnimationFrame(() => {
      document.getElementById("results")?.scrollIntoView();
      document.getElementById("results")?.focus({ preventScroll: true });
    });
  }
}

export function Tournament(): JSX.Element {
  const { tournament } = store;
  return (
    <>
      <div class="setup">
        <ClassFiles showsPlayers />
        <Players />
      </div>
      <form onSubmit={onSubmit}>
        <Settings />
        <div class="controls">
          <button type="submit" class="primary" aria-disabled={tournament.progress.value !== null}>
            Run the tournament
          </button>
          <Running task={tournament} label="Matches played" stop="Stop" />
        </div>
      </form>
      <Outcome of={tournament.failure}>
        <Problem text={tournament.failure} />
      </Outcome>
      <Standings />
    </>
  );
}
