// The end of a game by hand: who has won, and the user's habit. It stands above the game, and takes the focus.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Game, noteWinner, scoreOf } from "../store/games.ts";
import type { Player } from "../store/players.ts";
import { Face } from "../ui/face.tsx";
import { Habits } from "./habits.tsx";

interface ResultProps {
  game: Game;
  opponent: Player;
  /** What to do next. */
  children?: ComponentChildren;
}

export function Result({ game, opponent, children }: ResultProps): JSX.Element {
  const [[won, lost], holder] = [scoreOf(game), useRef<HTMLElement>(null)];
  useLayoutEffect(() => {
    noteWinner(game, opponent);
    holder.current?.focus({ preventScroll: true });
    holder.current?.scrollIntoView({ block: "nearest" });
  }, []);
  const verdict =
    won === lost
      ? `It is a draw, ${won} to ${lost}.`
      : `${won > lost ? "You win" : `${opponent.name} wins`} the game, ${Math.max(won, lost)} to ${Math.min(won, lost)}.`;
  return (
    <section
      class={won > lost ? "card result won" : "card result"}
      tabIndex={-1}
      ref={holder}
      aria-labelledby="verdict"
    >
      <h2 id="verdict" class="pop">
        <Face id={won > lost ? "" : opponent.id} /> {verdict}
      </h2>
      <Habits own={game.own} theirs={game.theirs}>
        {children}
      </Habits>
    </section>
  );
}
