// The goal that the user is building for: how far their strategy is from it, and the best change on request.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Entry, Examination, RuleChange } from "../engine/protocol.ts";
import { type Answered, useAnswer } from "../engine/use-answer.ts";
import { longestGame } from "../store/games.ts";
import { GOALS, type Goal, goals } from "../store/goals.ts";
import { Button, Message, Pending } from "../ui/parts.tsx";
import { counted, signed } from "../ui/words.ts";
import { BestChanges } from "./answers.tsx";

/** The least score that shows as a win. */
const WIN = 0.1;
const SHARE_OF_BEST = 0.8;
/** Kaggle's contest called a match a draw if it was this close. */
const DRAW = -20;
const MATCHES = 20;
const NAME = "your strategy";
const AGAINST: Partial<Record<Goal, string>> = { cycle: "cycle alone", you: "your habits" };

export interface Progress {
  isOld: boolean;
  /** `score` has to be at least `target`. `what` follows the score, and says what it is. */
  standing?: { score: number; target: number; what: string };
  /** Why there is no standing. */
  obstacle?: string;
  changes?: RuleChange[] | null;
}

/** `classics` is what has been found of the strategy against the three classics. */
export function useProgress(text: string, classics: Answered<Examination>): Progress {
  const [goal, entry] = [goals.value.chosen, { name: NAME, text }];
  const game = goals.value.game ?? longestGame();
  const habit = useAnswer("habit", goal === "you" && game ? { own: game.own, theirs: game.theirs } : undefined);
  const model = habit.answer?.counter ? { name: "your habits", text: habit.answer.model } : undefined;
  const opponents: Entry | undefined = goal === "cycle" ? { forms: ["cycle"] } : goal === "you" ? model : undefined;
  const duel = useAnswer("examine", opponents && { entry, opponents });
  const best = useAnswer("best", goal === "best" ? {} : undefined);
  const field = { entries: [entry, { forms: ["champion"] }], options: { matches: MATCHES }, seed: "1" };
  const played = useAnswer("tournament", goal === "champion" ? field : undefined);

  const isOld = [classics, habit, duel, best, played].some((one) => one.isOld);
  const answers = (opponents ? duel : classics).answer?.answers;
  const standing = (score: number | null | undefined, target: number, what: string): Progress => ({
    isOld,
    standing: typeof score === "number" ? { score, target, what } : undefined,
    changes: answers?.changes,
  });
  const worst = answers?.pairs.toSorted((a, b) => a.expected - b.expected)[0];
  switch (goal) {
    case "cycle":
      return standing(answers?.average, WIN, "points a match against cycle. The goal is a score above 0.");
    case "classics":
      return standing(
        worst?.expected,
        WIN,
        `against ${worst?.players[1]}, your worst score against cycle, stick-or-switch and stick-or-win. Get all three above 0.`,
      );
    case "best": {
      const target = Math.round(SHARE_OF_BEST * (best.answer ?? 0));
      const what = `on average against the three. The goal is +${target}, and the best one-round rules that we know get ${signed(best.answer ?? 0)}.`;
      return standing(best.answer && answers?.average, target, what);
    }
    case "you":
      if (!model) {
        const obstacle = game
          ? "Your longest game shows no habit, so there is nothing to beat yet. Play a longer one in Play."
          : "First play a game in Play, so that the page can learn your habits.";
        return { isOld, obstacle };
      }
      return standing(
        answers?.average,
        WIN,
        "points a match against a model of how you have played. The goal is a score above 0.",
      );
    default: {
      const mean = played.answer?.standings.find(({ name }) => name === NAME)?.mean;
      return standing(
        mean,
        DRAW,
        `on average in ${MATCHES} matches against the champion. The goal is ${DRAW} or better.`,
      );
    }
  }
}

function GoalMenu(): JSX.Element {
  const { chosen, reached } = goals.value;
  return (
    <select
      aria-label="Goal"
      value={chosen}
      onChange={({ currentTarget }) => goals.update({ chosen: currentTarget.value as Goal })}
    >
      {Object.entries(GOALS).map(([goal, title], at) => (
        <option key={goal} value={goal}>
          Goal {at + 1}: {title}
          {reached.includes(goal as Goal) && " ✓"}
        </option>
      ))}
    </select>
  );
}

interface ScoreProps {
  text: string;
  found: Answered<Examination>;
  progress: Progress;
}

export function Score({ text, found, progress: { isOld, standing, obstacle } }: ScoreProps): JSX.Element {
  const { chosen, reached } = goals.value;
  const last = useRef<{ goal?: Goal; text?: string; score?: number; gain?: number }>({});
  const current = found.error === undefined ? standing : undefined;
  if (!isOld && current && (last.current.text !== text || last.current.goal !== chosen)) {
    const before = last.current.goal === chosen ? last.current.score : undefined;
    last.current = {
      goal: chosen,
      text,
      score: current.score,
      gain: before === undefined ? undefined : current.score - before,
    };
  }
  const [{ gain }, isReached] = [last.current, current !== undefined && current.score >= current.target];
  useLayoutEffect(() => {
    isReached && !isOld && !reached.includes(chosen) && goals.update({ reached: [...reached, chosen] });
  });
  const next = (Object.keys(GOALS) as Goal[])[Object.keys(GOALS).indexOf(chosen) + 1];
  return (
    <>
      <div class="goal">
        <GoalMenu />
        {isReached && !isOld && next && (
          <Button class="primary" onClick={() => goals.update({ chosen: next })}>
            Next goal
          </Button>
        )}
      </div>
      <div role="status">
        <Pending isOld={isOld}>
          {found.error !== undefined ? <Message text={found.error.split("\n")[0] ?? ""} /> : obstacle}
          {found.answer?.limit &&
            !current &&
            "This strategy is valid, but too large for an exact score. You can still play it."}
          {current && (
            <>
              <strong class="points pop" key={current.score}>
                {signed(current.score)}
              </strong>
              <span>
                {current.what}
                <strong>
                  {isReached ? "✓ Reached! " : `${counted(Math.ceil(current.target - current.score), "point")} to go. `}
                  {gain !== undefined && (
                    <span class={gain < 0 ? "bad" : "good"}>
                      {signed(gain) === "0.0"
                        ? "Your last change made no difference"
                        : `${signed(gain)} from your last change`}
                    </span>
                  )}
                </strong>
                <progress aria-label="The way to the goal" max={current.target + 1000} value={current.score + 1000} />
              </span>
            </>
          )}
        </Pending>
      </div>
    </>
  );
}

interface HintProps {
  found: Answered<Examination>;
  progress: Progress;
  onApply: (text: string) => void;
}

/** It is closed at first, so that the user can think before they look. */
export function Hint({ found, progress, onApply }: HintProps): JSX.Element {
  const worstCase = found.answer?.answers?.worstCase;
  return (
    <details class="hint">
      <summary>Stuck? Show the best change</summary>
      <Pending isOld={progress.isOld}>
        {goals.value.chosen === "champion" && worstCase !== undefined ? (
          <p>
            The champion learns any rule, and an opponent who knows yours can score {signed(worstCase)}. Only a random
            move leaves nothing to learn, so try it in more of the menus.
          </p>
        ) : (
          progress.standing && (
            <BestChanges changes={progress.changes ?? null} against={AGAINST[goals.value.chosen]} onApply={onApply} />
          )
        )}
      </Pending>
    </details>
  );
}
