// The standings in large type, revealed from last to first.

import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { aliases, giveAliases, projectorView as view } from "../store/aliases.ts";
import { goTo } from "../store/place.ts";
import { inputs, results } from "../store/tournament.ts";
import { Button } from "../ui/parts.tsx";
import { signed } from "../ui/words.ts";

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
  // A student who has a built-in's name has another in the standings.
  const ownName = (name: string): string => found?.origins[name]?.member ?? name;
  const [names, { hasAliases }] = [standings.map(({ name }) => ownName(name)), view.value];
  useLayoutEffect(() => void (hasAliases && giveAliases(names)), [hasAliases, version]);
  const aliasOf = new Map(aliases.value.pairs);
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
            <strong>{hasAliases ? aliasOf.get(ownName(name)) : name}</strong>
            <span>{signed(mean ?? 0)}</span>
          </li>
        ))}
      </ol>
      {hasAliases && (
        <details>
          <summary>Who is who? Open this only where the class cannot see it.</summary>
          <ul class="index">
            {names.toSorted().map((name) => (
              <li key={name}>
                {name}: {aliasOf.get(name)}
              </li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}
