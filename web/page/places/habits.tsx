// What a finished game shows of the player's habits.

import type { ComponentChildren, JSX } from "preact";
import type { Habit } from "../engine/protocol.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { scoreOf } from "../store/games.ts";
import { goals } from "../store/goals.ts";
import { goTo } from "../store/place.ts";
import { addOnce } from "../store/strategies.ts";
import { Button, download, Hand, Problem } from "../ui/parts.tsx";
import { capitalised } from "../ui/words.ts";

function Picture({ when, before, next }: Habit["pictures"][number]): JSX.Element {
  const rounds = before.map(([own, theirs]) => [own && `your ${own}`, theirs && `their ${theirs}`].filter(Boolean));
  return (
    <figure class="habit">
      <figcaption>
        <span>
          {before.map(([own, theirs], at) => (
            <span key={at}>
              {own && <Hand move={own} />}
              {theirs && <Hand move={theirs} isTheirs />}
            </span>
          ))}
        </span>
        {before.length ? `After ${rounds.map((round) => round.join(" and ")).join(", then ")}` : capitalised(when)}, you
        throw:
      </figcaption>
      {next.map(([move, share]) => (
        <div key={move} class="chance" style={{ backgroundSize: `${100 * share}% 100%` }}>
          <Hand move={move} /> {move} <strong>{Math.round(100 * share)}%</strong>
        </div>
      ))}
    </figure>
  );
}

/** `children` are further buttons. */
export function Habits({
  own,
  theirs,
  children,
}: {
  own: string;
  theirs: string;
  children: ComponentChildren;
}): JSX.Element {
  const { answer, error } = useAnswer("habit", { own, theirs });
  if (!answer) {
    return <Problem text={error} />;
  }
  const { habit, counter, record } = answer;
  const [won, lost] = scoreOf({ own, theirs });
  const hasLost = lost > won;
  const build = (): void => {
    if (counter) {
      addOnce("beats me", counter);
      goals.update({ chosen: "you", game: { own, theirs } });
    }
    goTo("build");
  };
  return (
    <>
      <p role="status">
        <strong>{habit.verdict}</strong> {habit.sentence}
        {habit.sentence &&
          habit.worth >= 1 &&
          ` As a forecast of these moves, the habit scores +${Math.round(habit.worth)} points in 100. A new game may go differently.`}
      </p>
      {!counter && hasLost && (
        <p>
          Your opponent never saw your move before it chose. It was lucky, or it used a pattern that is too faint for
          our test to be sure of in so few rounds.
        </p>
      )}
      <div class="pictures">{habit.pictures.map(Picture)}</div>
      <div class="controls">
        {children}
        <Button onClick={build}>
          {counter ? "Build a strategy against your habit" : "Build a strategy of your own"}
        </Button>
        <Button onClick={() => download("game.txt", record)}>Download the moves</Button>
      </div>
    </>
  );
}
