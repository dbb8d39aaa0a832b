// Play: a game against an opponent of the user's choice.

import type { JSX, TargetedEvent } from "preact";
import * as games from "../store/games.ts";
import { notify } from "../store/notices.ts";
import { type Player, players, playerWith } from "../store/players.ts";
import { CAST, characterOf } from "../ui/cast.ts";
import { Face } from "../ui/face.tsx";
import { Button, PlayerMenu } from "../ui/parts.tsx";
import { Arena } from "./arena.tsx";
import { Result } from "./result.tsx";

const LARGEST_SEED = 2n ** 64n - 1n;

/** The built-in strategies, from the easiest to the hardest. */
function ladder(): Player[] {
  const difficulty = ({ id }: Player): number => [...Object.keys(CAST), id].indexOf(id);
  return players.value.filter(({ group }) => group === "Built in").toSorted((a, b) => difficulty(a) - difficulty(b));
}

function challenge({ id }: Player): void {
  games.opponentChoice.update({ id });
  scrollTo(0, 0);
}

function Ladder({ chosen }: { chosen: Player }): JSX.Element {
  const isBeaten = ({ id }: Player): boolean => games.beaten.value.ids.includes(id);
  return (
    <section aria-labelledby="ladder">
      <h2 id="ladder">
        You have beaten {ladder().filter(isBeaten).length} of {ladder().length}
      </h2>
      <p class="muted">They go from easy to hard, and you can play any of them. A win counts from 20 rounds.</p>
      <ol class="ladder">
        {ladder().map((player) => (
          <li key={player.id}>
            <Button
              class={isBeaten(player) ? "beaten" : ""}
              aria-current={player.id === chosen.id}
              onClick={() => challenge(player)}
            >
              <span class="unseen">Play </span>
              <Face id={player.id} />
              {player.name}
              {isBeaten(player) && <small>✓ beaten</small>}
            </Button>
          </li>
        ))}
      </ol>
    </section>
  );
}

export function Play(): JSX.Element | null {
  const opponent = playerWith(games.opponentChoice.value.id) ?? playerWith("cycle");
  if (!opponent) {
    return null;
  }
  const kept = games.gameAgainst(opponent);
  const { own, goal, seed, previous } = kept.value;
  const [[won, lost], line] = [games.scoreOf(kept.value), characterOf(opponent.id)?.line];
  const harder = ladder().slice(ladder().findIndex(({ id }) => id === opponent.id) + 1);
  const next = harder.find(({ id }) => !games.beaten.value.ids.includes(id));
  const useSeed = (event: TargetedEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get("seed")).trim();
    /^\d+$/.test(typed) && BigInt(typed) <= LARGEST_SEED
      ? games.restart(kept, typed)
      : notify("A seed is a whole number, such as 7. The game goes on with the seed that it had.");
  };
  return (
    <div class="slim">
      <div class="opponent">
        <Face id={opponent.id} />
        <PlayerMenu
          label="Your opponent"
          players={[...players.value.filter(({ group }) => group !== "Built in"), ...ladder()]}
          chosen={opponent.id}
          onChoose={(id) => games.opponentChoice.update({ id })}
        />
        <p>{line ? <q>{line}</q> : `${opponent.summary}.`}</p>
      </div>
      {own.length >= goal && !games.isOutdated(kept.value, opponent) && (
        <Result key={`${opponent.id} ${own}`} game={kept.value} opponent={opponent}>
          {next && won > lost ? (
            <Button class="primary" onClick={() => challenge(next)}>
              Next opponent: {next.name}
            </Button>
          ) : (
            <Button class="primary" onClick={() => games.restart(kept, games.drawSeed())}>
              Try again
            </Button>
          )}
        </Result>
      )}
      <Arena key={opponent.id} opponent={opponent} kept={kept} />
      <div class="controls">
        <Button onClick={() => games.restart(kept, games.drawSeed())}>New game</Button>
        {previous && (
          <Button
            onClick={() => kept.update({ ...previous, previous: own ? { ...kept.value, previous: null } : null })}
          >
            Back to the last game
          </Button>
        )}
        {own && own.length < goal && (
          <Button onClick={() => kept.update({ goal: own.length })}>Finish, and show my habits</Button>
        )}
      </div>
      {line && (
        <details key={opponent.id}>
          <summary>Show this opponent's rule</summary>
          <p>{opponent.summary}.</p>
        </details>
      )}
      <details>
        <summary>Play the same game again</summary>
        <p>
          The seed decides your opponent's random choices. With the same seed and the same throws, it plays the same.
        </p>
        <form class="controls" onSubmit={useSeed}>
          <label>
            Seed
            <input key={seed} name="seed" inputMode="numeric" defaultValue={seed} />
          </label>
          <button type="submit">Start with this seed</button>
        </form>
      </details>
      <Ladder chosen={opponent} />
    </div>
  );
}
