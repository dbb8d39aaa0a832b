// A game by hand.

import type { JSX, TargetedEvent } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../engine/ask.ts";
import type { Move } from "../engine/protocol.ts";
import * as games from "../store/games.ts";
import { notify } from "../store/notices.ts";
import { type Player, players, playerWith } from "../store/players.ts";
import type { Kept } from "../store/storage.ts";
import { Button, Hand, Outcome, PlayerMenu, Problem } from "../ui/parts.tsx";
import { capitalised, counted } from "../ui/words.ts";
import { Habits } from "./habits.tsx";

const RECENT_ROUNDS = 40;
const LARGEST_SEED = 2n ** 64n - 1n;
const MARKS = { win: "won", tie: "tie", loss: "lost" };

/** The latest rounds, oldest first. */
function History({ game, name }: { game: games.Game; name: string }): JSX.Element {
  const rounds = games.outcomesOf(game).map((outcome, at) => {
    const [own = "rock", theirs = "rock"] = [games.moveOf(game.own[at]), games.moveOf(game.theirs[at])];
    return (
      <li key={at} class={outcome} aria-label={`Round ${at + 1}: ${own} against ${theirs}, ${MARKS[outcome]}`}>
        <small>{at + 1}</small>
        <Hand move={own} />
        <Hand move={theirs} isTheirs />
        <small>{MARKS[outcome]}</small>
      </li>
    );
  });
  return (
    <div class="history">
      <div aria-hidden="true">
        <small>Round</small>
        <span>You</span>
        <span>{name}</span>
        <small>&nbsp;</small>
      </div>
      <ol aria-label="The latest rounds">{rounds.slice(-RECENT_ROUNDS)}</ol>
    </div>
  );
}

function lastRound(game: games.Game, name: string): string {
  const [own, theirs] = [games.moveOf(game.own.at(-1)), games.moveOf(game.theirs.at(-1))];
  if (!own || !theirs) {
    return `Choose a throw, or press R, P or S. ${name} chooses without seeing your move.`;
  }
  return {
    win: `You win the round: ${own} beats ${theirs}.`,
    tie: `A tie: you both threw ${own}.`,
    loss: `${name} wins the round: ${theirs} beats ${own}.`,
  }[games.outcomesOf(game).at(-1) ?? "tie"];
}

/**
 * The keys R, P and S throw a move even while the menu of opponents has the focus. Otherwise they would select the
 * opponent `rock` or `paper` in that menu.
 */
function useKeys(onThrow: (move: Move) => void): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const move = games.moveOf(event.key);
      if (move && !(event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey)) {
        event.preventDefault();
        event.repeat || onThrow(move);
      }
    };
    addEventListener("keydown", onKey);
    return (): void => removeEventListener("keydown", onKey);
  });
}

function Arena({ opponent, kept }: { opponent: Player; kept: Kept<games.Game> }): JSX.Element {
  const [game, { name }, asItIs] = [kept.value, opponent, games.describe(opponent)];
  const [failure, setFailure] = useState<{ asItIs: string; message: string }>();
  const onThrow = (move: Move): Promise<void> =>
    games.throwMove(opponent, move).then(
      () => setFailure(undefined),
      (error: unknown) => setFailure({ asItIs, message: messageOf(error) }),
    );
  useKeys(onThrow);
  const [outcomes, played] = [games.outcomesOf(game), game.own.length];
  const [won = 0, lost = 0] = ["win", "loss"].map((wanted) => outcomes.filter((one) => one === wanted).length);
  // A game against rules that have since been edited is put aside. The user can go back to look at it.
  useLayoutEffect(
    () => void (games.isOutdated(kept.value, opponent) && games.restart(kept, games.drawSeed())),
    [asItIs],
  );
  const isOutdated = games.isOutdated(game, opponent);
  const isOver = played >= game.goal || isOutdated;
  const verdict =
    won === lost
      ? `It is a draw, ${won} to ${lost}.`
      : `${won > lost ? "You win" : `${name} wins`} the game, ${Math.max(won, lost)} to ${Math.min(won, lost)}.`;
  const side = (label: string, points: number, letters: string, wins: string): JSX.Element => (
    <div class={outcomes.at(-1) === wins ? "side winner" : "side"}>
      <strong>{label}</strong>
      <span class="points pop" key={`points ${points}`}>
        {points}
      </span>
      <span class={played ? "shake" : "waiting"} key={`round ${played}`}>
        <Hand move={games.moveOf(letters.at(-1)) ?? "rock"} />
      </span>
    </div>
  );
  const goOn = (): void => kept.update({ goal: Math.min(played + games.SUGGESTED_ROUNDS, games.MOST_ROUNDS) });
  return (
    <>
      <div class="sides">
        {side("You", won, game.own, "win")}
        {side(name, lost, game.theirs, "loss")}
      </div>
      <label class="length">
        <progress max={game.goal} value={played} />
        <span>
          {played} of {counted(game.goal, "round")}, {played - won - lost} tied
        </span>
      </label>
      <div class="round" role="status">
        {lastRound(game, name)}
        {isOver && <p class="lead pop">{verdict}</p>}
        <span class="unseen">{played > 0 && ` You have won ${won} and lost ${lost}.`}</span>
      </div>
      <Outcome of={failure}>
        <Problem text={failure?.asItIs === asItIs ? failure.message : null} />
        <Problem
          text={isOutdated ? `This game was against the earlier rules of ${name}. Press “New game” to go on.` : null}
        />
      </Outcome>
      <div class="throws">
        {games.MOVES.map((move) => (
          <Button key={move} aria-disabled={isOver} aria-keyshortcuts={move.charAt(0)} onClick={() => onThrow(move)}>
            <Hand move={move} />
            {capitalised(move)}
          </Button>
        ))}
      </div>
      {isOver && !isOutdated && played < games.MOST_ROUNDS && (
        <p class="round">
          <Button class="primary" onClick={goOn}>
            Keep playing
          </Button>
        </p>
      )}
      {played > 0 && <History game={game} name={name} />}
    </>
  );
}

export function Play(): JSX.Element | null {
  const opponent = playerWith(games.opponentChoice.value.id) ?? playerWith("champion");
  if (!opponent) {
    return null;
  }
  const kept = games.gameAgainst(opponent);
  const { own, theirs, goal, seed, previous } = kept.value;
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
        <PlayerMenu
          label="Your opponent"
          players={players.value}
          chosen={opponent.id}
          onChoose={(id) => games.opponentChoice.update({ id })}
        />
        <p class="muted">{opponent.summary}.</p>
      </div>
      <Arena key={opponent.id} opponent={opponent} kept={kept} />
      {own.length >= goal && <Habits key={own} own={own} theirs={theirs} />}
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
    </div>
  );
}
