// Pictures of the library's answers: scores as bars, a loop of rounds, and the score after each first round.

import type { JSX } from "preact";
import type { Cycle, ExactPair } from "../engine/protocol.ts";
import { MOVES, moveOf, outcomesOf } from "../store/games.ts";
import { Face } from "./face.tsx";
import { Hand } from "./parts.tsx";
import { signed } from "./words.ts";

export interface Bar {
  label: string;
  score: number;
  /** The id of the player whose face stands beside it. */
  face?: string;
}

/** Bars for scores of a match of 1,000 rounds, to the left and the right of 0. */
export function Bars({ caption, bars }: { caption: string; bars: Bar[] }): JSX.Element {
  const longest = Math.max(100, ...bars.map(({ score }) => Math.abs(score)));
  return (
    <figure class="picture">
      <figcaption>{caption}</figcaption>
      {bars.map(({ label, score, face }) => (
        <div key={label} class="score-bar">
          {face && <Face id={face} />}
          <span>{label}</span>
          <svg viewBox="-100 0 200 20" preserveAspectRatio="none" aria-hidden="true">
            <rect
              class={score < 0 ? "down" : "up"}
              x={Math.min((100 * score) / longest, 0)}
              y="3"
              width={(100 * Math.abs(score)) / longest}
              height="14"
            />
            <path d="M0 0v20" />
          </svg>
          <strong>{signed(score)}</strong>
        </div>
      ))}
    </figure>
  );
}

/** The rounds that two players repeat, with the first player above. */
export function Loop({ players, cycle }: { players: [string, string]; cycle: Cycle }): JSX.Element {
  const [own, theirs] = cycle.moves;
  const outcomes = outcomesOf({ own, theirs });
  const said = outcomes.map((_, at) => `${moveOf(own[at])} against ${moveOf(theirs[at])}`).join(", then ");
  const width = 60 * own.length;
  return (
    <figure class="picture">
      <figcaption>
        The loop of {players[0]} (above) against {players[1]} (below)
      </figcaption>
      <svg
        class="loop-picture"
        viewBox={`0 0 ${width} 140`}
        role="img"
        aria-label={`${said}, and again from the start`}
      >
        {outcomes.map((outcome, at) => (
          <g key={at} transform={`translate(${60 * at})`}>
            <rect class={outcome} x="2" width="56" height="112" rx="8" />
            <use class="hand" href={`#hand-${moveOf(own[at])}`} x="6" y="4" width="48" height="40" />
            <use class="hand other" href={`#hand-${moveOf(theirs[at])}`} x="6" y="48" width="48" height="40" />
            <text x="30" y="104">
              {{ win: "+1", tie: "tie", loss: "-1" }[outcome]}
            </text>
          </g>
        ))}
        <path class="back" d={`M${width - 24} 116q0 18-18 18H42q-18 0-18-18m-6 8l6-8 7 7`} />
      </svg>
    </figure>
  );
}

export function Openings({ pair: { players, by_opening } }: { pair: ExactPair }): JSX.Element {
  return (
    <table class="list picture openings">
      <caption>
        The score of {players[0]} against {players[1]}, for each first move of {players[0]} (row) and of its opponent
        (column)
      </caption>
      <tbody>
        <tr>
          <td />
          {MOVES.map((move) => (
            <th key={move} scope="col">
              <Hand move={move} isTheirs /> {move}
            </th>
          ))}
        </tr>
        {MOVES.map((move, row) => (
          <tr key={move}>
            <th scope="row">
              <Hand move={move} /> {move}
            </th>
            {by_opening[row]?.map((score, column) => (
              <td key={column}>{score === null ? "" : signed(score).replace(".0", "")}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The most by which the first round changes the pair's score. */
export function openingRange({ by_opening }: ExactPair): number {
  const scores = by_opening.flat().filter((score) => score !== null);
  return Math.max(...scores) - Math.min(...scores);
}
