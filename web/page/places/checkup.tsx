// What Run has found: the same as `rps check` says of the file.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Checked } from "../engine/protocol.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { playAgainst } from "../store/games.ts";
import type { Player } from "../store/players.ts";
import { watch } from "../store/tournament.ts";
import { StrategyDiagram } from "../ui/diagram.tsx";
import type { Mark } from "../ui/editor.tsx";
import { Button, Message, Problem } from "../ui/parts.tsx";
import { capitalised, signed } from "../ui/words.ts";
import { BestChanges, FourAnswers } from "./answers.tsx";
import { FourQuestions } from "./questions.tsx";

/** The compiler's errors and warnings, and Python's, at their lines in `file`. */
export function marksOf({ solution }: Checked, file: string): Mark[] {
  const { problem, warnings, notes, failures } = solution.grade;
  const inFile = (text: string): string[] =>
    text.split("\n").flatMap((line) => line.split(`${file}:`).slice(1).slice(-1));
  const errors = inFile(problem ?? "").flatMap((line): Mark[] => {
    const [, number, column, message] = /^(\d+):(\d+): (?:fatal )?error: (.*)/.exec(line) ?? [];
    return message ? [{ line: Number(number), column: Number(column), message, severity: "error" }] : [];
  });
  const doubts = warnings
    .flatMap(inFile)
    .map((line): Mark => ({ line: parseInt(line, 10), message: line.replace(/^\d+: /, ""), severity: "warning" }));
  const raised = [problem ?? "", ...notes, ...failures.map((one) => one.problem ?? "")].flatMap((message): Mark[] => {
    const [, line] = /\(line (\d+)[:)]/.exec(message) ?? [];
    return line ? [{ line: Number(line), message, severity: "error" }] : [];
  });
  return [...errors, ...doubts, ...raised.slice(0, 1)];
}

/** Lines that are indented this far line up with each other. */
const ALIGNED = "      ";

/** A sentence, and then a line for each failing call. */
function Remark({ text }: { text: string }): JSX.Element {
  const lines = text.split("\n");
  const aligned = lines.filter((line) => line.startsWith(ALIGNED));
  return (
    <>
      {lines
        .filter((line) => !aligned.includes(line))
        .map((line, at) => (
          <p key={at} class={at ? "detail" : ""}>
            <Message text={line.trim().replace(/^- /, "")} />
          </p>
        ))}
      {aligned.length > 0 && <pre>{aligned.map((line) => line.slice(ALIGNED.length)).join("\n")}</pre>}
    </>
  );
}

function Exactly({ player }: { player: Player }): JSX.Element {
  const { answer, error, isOld } = useAnswer("examine", { entry: player.entry }, player);
  if (isOld) {
    return <progress aria-label="Working out the answers" />;
  }
  return (
    <>
      <Problem
        text={error?.replace(
          /; measure it by play.*/,
          ". You can still play it, watch it and enter it in a tournament.",
        )}
      />
      {answer?.diagram && <StrategyDiagram diagram={answer.diagram} />}
      {answer?.answers && (
        <FourAnswers answers={answer.answers} id={player.id}>
          <section class="card">
            <h2>What small change would improve it?</h2>
            <BestChanges changes={answer.answers.changes} />
          </section>
        </FourAnswers>
      )}
    </>
  );
}

function Playable({ player }: { player: Player }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <div class="controls">
        <code class="function">{player.name}</code>
        <Button aria-label={`Play against ${player.name}`} onClick={() => playAgainst(player.id)}>
          Play
        </Button>
        <Button aria-label={`Watch ${player.name}`} onClick={() => watch(player.id, "cycle")}>
          Watch
        </Button>
        <Button aria-label={`Exact answers for ${player.name}`} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          Exact answers
        </Button>
      </div>
      {isOpen && <Exactly player={player} />}
    </>
  );
}

/** What a program has printed, which may be very long. */
export function Printed({ text }: { text: string }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
    <pre class="printed" tabIndex={0}>
      {text}
    </pre>
  );
}

/** `lines`, indented as the body of the function `name` is in `code`. Python would not take them otherwise. */
function indentedFor(lines: string, name: string, code: string): string {
  const body = code.slice(Math.max(code.indexOf(`${name}(`), 0));
  return lines.replace(/^/gm, /\n([ \t]+)[^\s#]/.exec(body)?.[1] ?? "    ");
}

interface CheckupProps {
  checked: Checked;
  players: Player[];
  /** The student's file. */
  code: string;
  /** What to go on to, after the four questions. */
  children: ComponentChildren;
}

export function Checkup({ checked, players, code: own, children }: CheckupProps): JSX.Element {
  const { checkup, solution } = checked;
  const { problems, warnings } = checkup;
  const { problem } = solution.grade;
  // A link holds no cases of a hidden part.
  const functions = solution.grade.functions.filter(({ total }) => total > 0);
  if (problem) {
    return (
      <section class="card">
        <h2>{checked.isBeyondThePage ? "The page cannot test this file" : "Your file cannot be tested yet"}</h2>
        {checked.isBeyondThePage ? (
          <Remark text={`${problem} Download your file, and run \`rps check\` on it.`} />
        ) : (
          <Printed text={problem} />
        )}
      </section>
    );
  }
  // A strategy that the student has made up may use chance, and then has no exact answers.
  const isRequired = (name: string): boolean => functions.some((part) => part.name === name && !part.score);
  const required = players.filter(({ id }) => isRequired(id.replace(/.*\//, "")));
  const wrong = functions.filter(({ passed, total }) => passed < total);
  return (
    <>
      <section class="card">
        <h2>{capitalised(solution.verdict).replace(/[.:]$/, "")}</h2>
        <ul class="parts">
          {functions.map((part) => (
            <li key={part.name} class={wrong.includes(part) ? "wrong" : "right"}>
              <strong>
                {part.name} is {wrong.includes(part) ? "not right yet" : "right"}
              </strong>
              {wrong.includes(part) && (
                <Remark text={problems[wrong.indexOf(part)]?.replace(`${part.name}: `, "") ?? ""} />
              )}
            </li>
          ))}
        </ul>
        {[...problems.slice(wrong.length), ...warnings].map((remark) => (
          <div key={remark} class="notice">
            <Remark text={remark} />
          </div>
        ))}
        {checked.prints.length > 0 && (
          <details open={checked.prints.length <= 3}>
            <summary>What your code printed</summary>
            <Printed
              text={checked.prints
                .map(([subject, printed]) => `${subject} printed:\n${printed.trimEnd()}`)
                .join("\n\n")}
            />
          </details>
        )}
      </section>
      {solution.next_steps.length > 0 && required.length > 1 && <FourQuestions players={required} />}
      {children}
      {solution.strategies.map(({ name, opponents, score, advice, code }) => (
        <section key={name} class="card">
          <h2>
            {name} scores {signed(score.mean)}
            {score.ci95 && ` ± ${((score.ci95[1] - score.ci95[0]) / 2).toFixed(1)}`}
          </h2>
          <p>
            That is rounds won minus rounds lost, in an average match against{" "}
            {new Intl.ListFormat("en-GB").format(opponents)}. {advice}
            {code && ` To try that, make these the first lines of ${name}:`}
          </p>
          {code && <pre>{indentedFor(code, name, own)}</pre>}
        </section>
      ))}
      {players.length > 0 && (
        <section>
          <h2>Your functions are players now</h2>
          {players.map((player) => (
            <Playable key={player.id} player={player} />
          ))}
        </section>
      )}
    </>
  );
}
