// Watch: a match between two players of the user's choice.

import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { aliases, giveAliases, projectorView } from "../store/aliases.ts";
import { students } from "../store/classes.ts";
import { notify } from "../store/notices.ts";
import { classPlayer, filesOf, type Player, players, playerWith } from "../store/players.ts";
import { watched } from "../store/tournament.ts";
import { Button, Field, PlayerMenu } from "../ui/parts.tsx";
import { Match } from "./match.tsx";

/** A player's name as Watch shows it. The built-in strategies are nobody's, so they keep theirs. */
function shownName({ name, group }: Player): string {
  const isHidden = projectorView.value.hasAliases && group !== "Built in";
  return isHidden ? (aliases.value.pairs.find(([real]) => real === name)?.[1] ?? "") : name;
}

function Watched({ pair }: { pair: [Player, Player] }): JSX.Element {
  const { seed, rounds, noise, index } = watched.value;
  const nameFor = (player: Player): string | null =>
    player.group === "The class" || shownName(player) !== player.name ? shownName(player) : null;
  const [first, second] = pair;
  return (
    <Match
      question={{
        entries: [first.entry, second.entry],
        names: [nameFor(first), nameFor(second)],
        options: { rounds, noise, index },
        seed,
      }}
      given={filesOf(pair)}
    />
  );
}

export function Watch(): JSX.Element {
  const { first, second, seed, rounds, noise, index } = watched.value;
  const pair = [playerWith(first), playerWith(second)] as const;
  const all = [...players.value, ...students.value.map((student) => classPlayer(student))];
  const { hasAliases } = projectorView.value;
  useLayoutEffect(() => void (hasAliases && giveAliases(all.map(({ name }) => name))));
  const everyone = all.map((player) => ({ ...player, name: shownName(player) }));
  // The order of the real names would give the aliases away.
  hasAliases && everyone.sort((a, b) => a.name.localeCompare(b.name));
  const useRounds = (typed: string): void =>
    /^[1-9]\d{0,5}$/.test(typed)
      ? watched.update({ rounds: Number(typed) })
      : notify("The number of rounds must be a whole number from 1 to 999999.");
  return (
    <div class="slim">
      <div class="controls">
        <PlayerMenu
          label="First player"
          players={everyone}
          chosen={first}
          onChoose={(id) => watched.update({ first: id })}
        />
        <PlayerMenu
          label="Second player"
          players={everyone}
          chosen={second}
          onChoose={(id) => watched.update({ second: id })}
        />
      </div>
      {pair[0] && pair[1] ? <Watched pair={[pair[0], pair[1]]} /> : <p>Choose two players.</p>}
      <div class="controls">
        <Field label="Rounds" inputMode="numeric" value={String(rounds)} onCommit={useRounds} />
        <Field
          label="Seed"
          inputMode="numeric"
          value={seed}
          onCommit={(typed) => watched.update({ seed: typed || "1" })}
        />
        <Button onClick={() => watched.update({ index: index + 1 })}>Another match</Button>
        {hasAliases && <Button onClick={() => projectorView.update({ hasAliases: false })}>Show the real names</Button>}
      </div>
      <p class="muted">
        This is match {index + 1} of this pair. A tournament with this seed plays the same match.
        {noise > 0 && ` ${Number((100 * noise).toPrecision(6))}% of moves slip: they change to another move by chance.`}
      </p>
    </div>
  );
}
