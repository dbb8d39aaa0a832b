// The judge of a game.

import type { JSX } from "preact";
import { useAnswer } from "../engine/use-answer.ts";
import { moveOf, outcomesOf } from "../store/games.ts";
import { kept } from "../store/storage.ts";
import { Hand, Pending, Problem } from "../ui/parts.tsx";
import { capitalised, counted } from "../ui/words.ts";

const POINTS = { win: "Player 1", tie: "nobody", loss: "Player 2" };
const MOST_ROUNDS_SHOWN = 1_000;

const moves = kept("judge", { text: "S P R\nR R S" });

function Rounds({ own, theirs }: { own: string; theirs: string }): JSX.Element {
  const outcomes = outcomesOf({ own, theirs });
  const count = (wanted: string): number => outcomes.filter((outcome) => outcome === wanted).length;
  const cell = (letter: string, isTheirs: boolean): JSX.Element => (
    <td class="name">
      <Hand move={moveOf(letter) ?? "rock"} isTheirs={isTheirs} /> {moveOf(letter)}
    </td>
  );
  return (
    <>
      <p>
        Player 1 won {counted(count("win"), "round")}, and Player 2 won {count("loss").toLocaleString("en")}. There{" "}
        {count("tie") === 1 ? "was" : "were"} {counted(count("tie"), "tie")}.
      </p>
      <table class="list judged">
        <tbody>
          <tr>
            <th>Round</th>
            <th class="name">Player 1</th>
            <th class="name">Player 2</th>
            <th>Point to</th>
          </tr>
          {outcomes.slice(0, MOST_ROUNDS_SHOWN).map((outcome, at) => (
            <tr key={at}>
              <td>{at + 1}</td>
              {cell(own.charAt(at), false)}
              {cell(theirs.charAt(at), true)}
              <td>{POINTS[outcome]}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {own.length > MOST_ROUNDS_SHOWN && (
        <p>The totals include {counted(own.length - MOST_ROUNDS_SHOWN, "more round")}.</p>
      )}
    </>
  );
}

export function Judge(): JSX.Element {
  const { text } = moves.value;
  const { answer, error, isOld } = useAnswer("judge", { text });
  return (
    <div class="slim">
      <label>
        Each player's moves on a line of their own, as letters (R, P, S) or words
        <textarea
          rows={3}
          spellcheck={false}
          value={text}
          onInput={({ currentTarget }) => moves.update({ text: currentTarget.value })}
        />
      </label>
      <div role="status">
        <Pending isOld={isOld}>
          <p class="lead">{error ? "Moves invalid!" : answer?.verdict}</p>
        </Pending>
      </div>
      <Pending isOld={isOld}>
        <Problem text={error && capitalised(error)} />
        {answer && <Rounds {...answer} />}
      </Pending>
    </div>
  );
}
