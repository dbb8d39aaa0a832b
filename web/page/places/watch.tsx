// Stepping through a match. The viewer is the one in the command's report of a match.

import type { JSX } from "preact";
import "../../../src/report/html/viewer.js";
import { useAnswer } from "../engine/use-answer.ts";
import { notify } from "../store/place.ts";
import { classPlayer, filesOf, type Player, players, playerWith } from "../store/players.ts";
import { watched } from "../store/tournament.ts";
import { Button, Field, PlayerMenu, Problem, Report } from "../ui/parts.tsx";
import { useRoster } from "./class.tsx";

function Match({ pair }: { pair: [Player, Player] }): JSX.Element {
  const { seed, rounds, noise, index } = watched.value;
  const { answer, error, isOld } = useAnswer(
    "watch",
    { entries: [pair[0].entry, pair[1].entry], options: { rounds, noise, index }, seed },
    filesOf(pair),
  );
  if (isOld) {
    return <progress aria-label="Playing the match" />;
  }
  return answer ? (
    <Report html={answer} only="main > :is(.lead, .lead ~ p:not(.muted), pre:not(.command), rps-viewer)" />
  ) : (
    <Problem text={error} />
  );
}

export function Watch(): JSX.Element {
  const { first, second, seed, rounds, noise, index } = watched.value;
  const pair = [playerWith(first), playerWith(second)] as const;
  const members =
    useRoster().answer?.names.map((name) => classPlayer(name)) ?? pair.filter((one) => one?.group === "The class");
  const everyone = [...players.value, ...members].filter((player) => player !== undefined);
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
      {pair[0] && pair[1] ? <Match pair={[pair[0], pair[1]]} /> : <p>Choose two players.</p>}
      <div class="controls">
        <Field label="Rounds" inputMode="numeric" value={String(rounds)} onCommit={useRounds} />
        <Field
          label="Seed"
          inputMode="numeric"
          value={seed}
          onCommit={(typed) => watched.update({ seed: typed || "1" })}
        />
        <Button onClick={() => watched.update({ index: index + 1 })}>Another match</Button>
      </div>
      <p class="muted">
        This is match {index + 1} of this pair. A tournament with this seed plays the same match.
        {noise > 0 && ` ${Number((100 * noise).toPrecision(6))}% of moves slip: they change to another move by chance.`}
      </p>
    </div>
  );
}
