// The standings in large type, revealed from last to first.

import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { goTo } from "../store/place.ts";
import { keptInTab } from "../store/storage.ts";
import { inputs, results } from "../store/tournament.ts";
import { Button, signed } from "../ui/parts.tsx";

const TRAITS = "Brave Calm Clever Eager Gentle Jolly Lucky Mighty Nimble Quiet Swift Sunny Witty".split(" ");
const ANIMALS = "Otter Falcon Panda Lynx Heron Koala Badger Gecko Moose Puffin Tiger Walrus Fox Yak Crane Bison".split(
  " ",
);

/** `shown` is how many players have been revealed. It applies only to the results that have this `version`. */
const view = keptInTab("projector", { version: "", shown: 0, hasAliases: false });

/** A student keeps their alias for as long as the class is the same. The aliases are not in the order of the names. */
function aliasesOf(names: string[]): Map<string, string> {
  const hash = (name: string): number =>
    [...name].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 16777619), 1);
  const alias = (at: number): string => {
    // The two lists have lengths with no common factor, so every combination comes up before any comes again.
    const lap = Math.floor(at / (TRAITS.length * ANIMALS.length));
    return `${TRAITS[at % TRAITS.length]} ${ANIMALS[at % ANIMALS.length]}${lap ? ` ${lap + 1}` : ""}`;
  };
  return new Map(names.toSorted((a, b) => hash(a) - hash(b)).map((name, at) => [name, alias(at)]));
}

export function Projector(): JSX.Element {
  const { value: found, version = "" } = results.current.value;
  const standings = found?.standings ?? [];
  const shown = (): number => (view.value.version === version ? view.value.shown : 0);
  const show = (count: number): void => view.update({ version, shown: Math.min(Math.max(count, 0), standings.length) });
  // A presenter's remote control sends the arrow keys, or Page Up and Page Down.
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const step = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
      if (step && !event.altKey) {
        event.preventDefault();
        show(shown() + step);
      }
    };
    addEventListener("keydown", onKey);
    return (): void => removeEventListener("keydown", onKey);
  });
  const [aliases, { hasAliases }] = [aliasesOf(standings.map(({ name }) => name)), view.value];
  const hidden = standings.length - shown();
  return (
    <div class="projector">
      <div class="controls">
        <Button class="primary" aria-disabled={hidden === 0} onClick={() => show(shown() + 1)}>
          Reveal the next
        </Button>
        <Button onClick={() => show(standings.length)}>Reveal all</Button>
        <Button onClick={() => show(0)}>Hide all</Button>
        <label class="option">
          <input type="checkbox" checked={hasAliases} onChange={() => view.update({ hasAliases: !hasAliases })} />
          Use aliases
        </label>
        <Button onClick={() => goTo("tournament")}>Back to the tournament</Button>
      </div>
      {found && found.inputs !== inputs.value && (
        <p class="notice">These results are old. They are from an earlier run.</p>
      )}
      <h2>{!found ? "Run a tournament first." : hidden > 0 ? `${hidden} still to be revealed` : "Final standings"}</h2>
      <ol aria-live="polite">
        {standings.slice(hidden).map(({ name, rank, mean }) => (
          <li key={name} class={rank === 1 ? "pop champion" : "pop"}>
            <span class="muted">{rank}</span>
            <strong>{hasAliases ? aliases.get(name) : name}</strong>
            <span>{signed(mean ?? 0)}</span>
          </li>
        ))}
      </ol>
      {hasAliases && (
        <details>
          <summary>Who is who? Open this only where the class cannot see it.</summary>
          <ul class="index">
            {[...aliases].toSorted().map(([name, alias]) => (
              <li key={name}>
                {name}: {alias}
              </li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}
