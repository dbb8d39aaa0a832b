// The kinds of step that the tour has: a mystery player, a bet, and the game against the champion.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Arena } from "../places/arena.tsx";
import { Match } from "../places/match.tsx";
import { Result } from "../places/result.tsx";
import { gameAgainst } from "../store/games.ts";
import { type Player, playerWith } from "../store/players.ts";
import { Face } from "../ui/face.tsx";
import { Button, Outcome } from "../ui/parts.tsx";
import { Bars, Loop, Openings } from "../ui/pictures.tsx";
import { CLASSICS, entryOf, type Facts } from "./facts.ts";
import { type Bet, type Mystery, type Picture, RULES } from "./steps.ts";

const MYSTERY_ROUNDS = 12;
const MOST_GUESSES = 2;

interface ChoicesProps {
  legend: string;
  choices: string[];
  chosen?: number;
  /** The right choice, once it may be shown. */
  right?: number;
  onChoose: (place: number) => void;
}

function Choices({ legend, choices, chosen, right, onChoose }: ChoicesProps): JSX.Element {
  return (
    <fieldset class="choices">
      <legend>{legend}</legend>
      {choices.map((choice, at) => (
        <Button
          key={choice}
          aria-pressed={at === chosen}
          aria-disabled={chosen !== undefined && at !== chosen && at !== right}
          onClick={() => chosen === undefined && onChoose(at)}
        >
          {at === right ? "✓ " : at === chosen && right !== undefined && "✗ "}
          {choice}
        </Button>
      ))}
    </fieldset>
  );
}

export function MysteryStep({ step: { opponent, hint }, next }: { step: Mystery; next: JSX.Element }): JSX.Element {
  const [guesses, setGuesses] = useState<number[]>([]);
  const [right, number] = [Object.keys(RULES).indexOf(opponent), CLASSICS.indexOf(opponent) + 1];
  const isShown = guesses.includes(right) || guesses.length >= MOST_GUESSES;
  const player = {
    ...playerWith(opponent),
    id: `tour/${opponent}`,
    name: `Player ${number}`,
    rounds: MYSTERY_ROUNDS,
  } as Player;
  return (
    <div class="beside">
      <div>
        <Arena opponent={player} kept={gameAgainst(player)} face={opponent} />
      </div>
      <div>
        <Choices
          legend="What is its rule? Guess at any time."
          choices={Object.values(RULES)}
          chosen={isShown ? guesses.at(-1) : undefined}
          right={isShown ? right : undefined}
          onChoose={(guess) => setGuesses([...guesses, guess])}
        />
        <Outcome of={guesses.length}>
          <div role="status">
            {!isShown && guesses.length > 0 && <p class="notice">Not that one. {hint} Then guess once more.</p>}
            {isShown && (
              <section class="card answer">
                <h3>
                  <Face id={opponent} /> {guesses.includes(right) ? "Yes!" : "Not quite."} We call this strategy “
                  {opponent}”.
                </h3>
                <p>{RULES[opponent]?.replace("my last", "your last")}</p>
                {next}
              </section>
            )}
          </div>
        </Outcome>
      </div>
    </div>
  );
}

function Drawn({ picture }: { picture: Picture }): JSX.Element {
  return "bars" in picture ? (
    <Bars {...picture} />
  ) : "cycle" in picture ? (
    <Loop {...picture} />
  ) : (
    <Openings {...picture} />
  );
}

export function BetStep({ step, facts, next }: { step: Bet; facts?: Facts; next: JSX.Element }): JSX.Element {
  const [chosen, setChosen] = useState<number>();
  const [[shown, setShown], [isTold, setTold]] = [useState(0), useState(false)];
  const [showing, answer] = [step.showings[shown], isTold && facts ? step.answer(facts) : undefined];
  const following = (shown + 1) % step.showings.length;
  const onChoose = (place: number): void => {
    setChosen(place);
    setShown(step.startsWithChoice ? place : 0);
  };
  return (
    <div class="beside">
      <div>
        <Choices
          legend="Place your bet"
          choices={step.choices}
          chosen={chosen}
          right={answer?.right}
          onChoose={onChoose}
        />
        <Outcome of={chosen !== undefined && showing}>
          {chosen !== undefined && showing && (
            <>
              <label>
                Now watch. You can choose another match.
                <select value={shown} onChange={({ currentTarget }) => setShown(currentTarget.selectedIndex)}>
                  {step.showings.map(({ label }, at) => (
                    <option key={label} value={at}>
                      {label}
                    </option>
                  ))}
                </select>
              </label>
              <Match
                question={{
                  entries: [entryOf(showing.forms[0]), entryOf(showing.forms[1])],
                  names: showing.names,
                  options: {},
                  seed: "1",
                }}
                onEnded={() => setTold(true)}
              />
            </>
          )}
        </Outcome>
      </div>
      <Outcome of={answer !== undefined}>
        {chosen !== undefined && !isTold && <Button onClick={() => setTold(true)}>Show the answer now</Button>}
        <div role="status">
          {answer && (
            <section class="card answer">
              <h3>
                {chosen === answer.right ? "You win your bet!" : "You lose your bet."} {answer.short}
              </h3>
              <p>
                <strong>Why?</strong> {answer.reason}
              </p>
              {answer.pictures.map((picture, at) => (
                <Drawn key={at} picture={picture} />
              ))}
              {answer.aside && <p>{answer.aside}</p>}
              <div class="controls">
                {next}
                <Button onClick={() => setShown(following)}>Watch: {step.showings[following]?.label}</Button>
              </div>
            </section>
          )}
        </div>
      </Outcome>
    </div>
  );
}

export function ChampionStep({ next }: { next: JSX.Element }): JSX.Element {
  const champion = playerWith("champion") as Player;
  const kept = gameAgainst(champion);
  const { own, goal } = kept.value;
  return (
    <div class="slim">
      {own.length >= goal && (
        <Result key={own} game={kept.value} opponent={champion}>
          {next}
        </Result>
      )}
      <Arena opponent={champion} kept={kept} face="champion" />
    </div>
  );
}
