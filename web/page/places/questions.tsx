// The exercise's four questions, asked of the student's own functions.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAnswer } from "../engine/use-answer.ts";
import { filesOf, type Player } from "../store/players.ts";
import { PlayerMenu, Problem } from "../ui/parts.tsx";
import { Bars, openingRange } from "../ui/pictures.tsx";
import { counted } from "../ui/words.ts";
import { BestChanges, Changes } from "./answers.tsx";

function Field({ players }: { players: Player[] }): JSX.Element {
  const { answer, error, isOld } = useAnswer(
    "compare",
    { entries: players.map(({ entry }) => entry) },
    filesOf(players),
  );
  if (isOld || !answer) {
    return isOld ? <progress aria-label="Comparing your functions" /> : <Problem text={error} />;
  }
  const { standings, pairs } = answer;
  const best = standings.filter(({ average }) => average > (standings[0]?.average ?? 0) - 0.05).map(({ name }) => name);
  const decided = pairs
    .filter(({ opening_effect }) => opening_effect === "winner")
    .map(({ players }) => players.join(" against "));
  return (
    <>
      <details>
        <summary>1. Which is best?</summary>
        <p>{best.length === 1 ? `${best[0]} is best.` : `${best.join(" and ")} are equally good.`}</p>
        <Bars
          caption="Rounds won minus rounds lost, in an average match against the others"
          bars={standings.map(({ name, average }) => ({ label: name, score: average }))}
        />
      </details>
      <details>
        <summary>2. Does the first move matter?</summary>
        <p>
          In a match of 1,000 rounds, it changes a score by at most{" "}
          {counted(Math.round(Math.max(...pairs.map(openingRange))), "point")}.{" "}
          {decided.length > 0 ? `It decides who wins in ${decided.join(", and in ")}.` : "It never changes who wins."}
        </p>
      </details>
    </>
  );
}

function OneFunction({ players }: { players: Player[] }): JSX.Element | null {
  const [id, setId] = useState(players.at(-1)?.id ?? "");
  const player = players.find((one) => one.id === id);
  const { answer, error, isOld } = useAnswer("examine", player && { entry: player.entry }, player);
  const changes = isOld ? undefined : answer?.answers?.changes;
  return (
    <>
      <details>
        <summary>3. What small change would help?</summary>
        <PlayerMenu label="For the function" players={players} chosen={id} onChoose={setId} />
        {changes !== undefined ? <BestChanges changes={changes} /> : <Problem text={error} />}
      </details>
      <details>
        <summary>4. Does keeping your move after a tie matter?</summary>
        <p>This is what each other rule for a tie would add to the average score of {player?.name}.</p>
        <Changes changes={changes?.filter(({ after }) => after === "tie") ?? []} />
      </details>
    </>
  );
}

/** `players` are the exercise's own strategies, which are right, and so are tables. */
export function FourQuestions({ players }: { players: Player[] }): JSX.Element {
  return (
    <section class="card" aria-labelledby="four-questions">
      <h2 id="four-questions">Now ask about your functions</h2>
      <p>Guess each answer first, and then open it. The answers are worked out exactly, from your own code.</p>
      <Field players={players} />
      <OneFunction players={players} />
    </section>
  );
}
