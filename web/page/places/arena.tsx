// A game by hand: the two sides, the three throws and the latest rounds.

import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../engine/ask.ts";
import type { Move } from "../engine/protocol.ts";
import * as games from "../store/games.ts";
import type { Player } from "../store/players.ts";
import type { Kept } from "../store/storage.ts";
import { Face } from "../ui/face.tsx";
import { Button, Hand, Outcome, Problem } from "../ui/parts.tsx";
import { capitalised, counted } from "../ui/words.ts";

const RECENT_ROUNDS = 40;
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
      if (
        move &&
        !(
          (event.target instanceof HTMLInputElement && event.target.type !== "radio") ||
          event.ctrlKey ||
          event.metaKey ||
          event.altKey
        )
      ) {
        event.preventDefault();
        event.repeat || onThrow(move);
      }
    };
    addEventListener("keydown", onKey);
    return (): void => removeEventListener("keydown", onKey);
  });
}

interface ArenaProps {
  opponent: Player;
  kept: Kept<games.Game>;
  /** The id of a face to show beside the opponent's name. */
  face?: string;
}

export function Arena({ opponent, kept, face }: ArenaProps): JSX.Element {
  const [game, { name }, asItIs] = [kept.value, opponent, games.describe(opponent)];
  const [failure, setFailure] = useState<{ asItIs: string; message: string }>();
  const onThrow = (move: Move): Promise<void> =>
    games.throwMove(opponent, move).then(
      () => setFailure(undefined),
      (error: unknown) => setFailure({ asItIs, message: messageOf(error) }),
    );
  useKeys(onThrow);
  const [outcomes, played] = [games.outcomesOf(game), game.own.length];
  const [won, lost] = games.scoreOf(game);
  // A game against rules that have since been edited is put aside. The user can go back to look at it.
  useLayoutEffect(
    () => void (games.isOutdated(kept.value, opponent) && games.restart(kept, games.drawSeed())),
    [asItIs],
  );
  const isOutdated = games.isOutdated(game, opponent);
  const isOver = played >= game.goal || isOutdated;
  const side = (label: string, points: number, letters: string, wins: string): JSX.Element => (
    <div class={outcomes.at(-1) === wins ? "side winner" : "side"}>
      <strong>
        {face && <Face id={wins === "win" ? "" : face} />} {label}
      </strong>
      <span class="points pop" key={`points ${points}`}>
        {points}
      </span>
      <span class={played ? "shake" : "waiting"} key={`round ${played}`}>
        <Hand move={games.moveOf(letters.at(-1)) ?? "rock"} />
      </span>
    </div>
  );
  const goOn = (): void =>
    kept.update({ goal: Math.min(played + (opponent.rounds ?? games.SUGGESTED_ROUNDS), games.MOST_ROUNDS) });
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
          <Button onClick={goOn}>Keep playing</Button>
        </p>
      )}
      {played > 0 && <History game={game} name={name} />}
    </>
  );
}
