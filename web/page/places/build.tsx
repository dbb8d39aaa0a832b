// Building a strategy, with its goal and its score always in view.

import { toml } from "@codemirror/legacy-modes/mode/toml";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { ask, messageOf } from "../engine/ask.ts";
import type { Examination } from "../engine/protocol.ts";
import { type Answered, useAnswer } from "../engine/use-answer.ts";
import { playAgainst } from "../store/games.ts";
import { notify } from "../store/notices.ts";
import { chosen, type Strategy, strategies, update } from "../store/strategies.ts";
import { watch } from "../store/tournament.ts";
import { StrategyDiagram } from "../ui/diagram.tsx";
import { Editor, type Mark } from "../ui/editor.tsx";
import { Button, Pending, Problem } from "../ui/parts.tsx";
import { FourAnswers } from "./answers.tsx";
import { Hint, Score, useProgress } from "./goal.tsx";
import { StrategyActions, StrategyChooser } from "./strategy-files.tsx";

const RULES = { open: "At the start", win: "After a win", tie: "After a tie", loss: "After a loss" };
const ABSOLUTE = { random: "a random move", rock: "rock", paper: "paper", scissors: "scissors" };
const RELATIVE = {
  stick: "my last move again (stick)",
  up: "what beats my last move (up)",
  down: "what loses to my last move (down)",
  copy: "their last move (copy)",
  beat: "what beats their last move (beat)",
  yield: "what loses to their last move (yield)",
};

let lastChange = Promise.resolve();

/** Changes are queued, and each is applied to the latest text, so that no change overwrites another edit. */
async function changeRule(key: string, rule: string, word: string): Promise<void> {
  const current = (): Strategy | undefined => strategies.value.find((strategy) => strategy.key === key);
  for (let before = current(); before; before = current()) {
    const text = await ask("change", { text: before.text, rule, word });
    if (current()?.text === before.text) {
      return update(before, { text });
    }
  }
}

function Menus({ strategy, found }: { strategy: Strategy; found: Answered<Examination> }): JSX.Element | null {
  // The user's latest choices, which the menus show until the file has been updated.
  const [wanted, setWanted] = useState<Record<string, string>>({});
  const known = useRef<Examination["menus"]>(null);
  const onChoose = (rule: string, word: string): void => {
    setWanted({ ...wanted, [rule]: word });
    const change = lastChange.then(() => changeRule(strategy.key, rule, word));
    const settled = change.catch((error: unknown) => notify(messageOf(error)));
    lastChange = settled;
    settled.then(() => lastChange === settled && setWanted({}));
    known.current = known.current && { ...known.current, words: { ...known.current.words, [rule]: word } };
  };
  if (found.answer && !found.isOld && Object.keys(wanted).length === 0) {
    known.current = found.answer.menus;
  }
  const menus = known.current;
  return (
    menus && (
      <fieldset class="rules" disabled={found.error !== undefined}>
        <legend>What should it throw?</legend>
        {Object.entries(RULES).map(([rule, label]) => (
          <label key={rule}>
            {label}
            <select
              value={menus.words[rule] ?? ""}
              onChange={({ currentTarget }) => onChoose(rule, currentTarget.value)}
            >
              {!menus.words[rule] && <option value="">as the file says</option>}
              {Object.entries(rule === "open" ? ABSOLUTE : { ...RELATIVE, ...ABSOLUTE }).map(([word, meaning]) => (
                <option key={word} value={word}>
                  {meaning}
                </option>
              ))}
            </select>
          </label>
        ))}
        {menus.hasPairs && (
          <p class="muted">
            The file has rules for pairs of moves, such as RS. A choice in a menu replaces those for its result.
          </p>
        )}
      </fieldset>
    )
  );
}

function marksOf(error = ""): Mark[] {
  const [, line, column, message] = /^strategy:(\d+):(\d+): (.*)/.exec(error) ?? [];
  return message ? [{ line: Number(line), column: Number(column), message, severity: "error" }] : [];
}

function Workbench({ strategy }: { strategy: Strategy }): JSX.Element {
  const { key, text } = strategy;
  const found = useAnswer("examine", { entry: { name: "", text } });
  const progress = useProgress(text, found);
  const score = useRef<HTMLDivElement>(null);
  const onApply = (changed: string): void => {
    update(strategy, { text: changed });
    // The Apply button is about to disappear, so move the focus to the score, which a screen reader then reads out.
    score.current?.focus({ preventScroll: true });
  };
  return (
    <div class="bench">
      <div class={found.error === undefined ? "score" : "score broken"} tabIndex={-1} ref={score}>
        <Score text={text} found={found} progress={progress} />
      </div>
      <div>
        <Menus strategy={strategy} found={found} />
        <Hint found={found} progress={progress} onApply={onApply} />
        <div class="controls">
          <Button class="primary" onClick={() => playAgainst(key)}>
            Play against it
          </Button>
          <Button onClick={() => watch(key, "champion")}>Watch it play</Button>
        </div>
        <Editor
          id={key}
          label="Strategy file"
          text={text}
          language={toml}
          marks={found.isOld ? [] : marksOf(found.error)}
          onEdit={(edited) => update(strategy, { text: edited })}
        />
        <Pending isOld={found.isOld}>
          {found.answer?.diagram && <StrategyDiagram diagram={found.answer.diagram} />}
          {found.answer?.diagram === null && <p class="muted">It has too many states to draw.</p>}
        </Pending>
        <StrategyActions strategy={strategy} />
      </div>
      <Pending isOld={found.isOld}>
        <Problem text={found.answer?.limit} />
        {found.answer?.answers && <FourAnswers answers={found.answer.answers} id={key} onApply={onApply} />}
      </Pending>
    </div>
  );
}

export function Build(): JSX.Element {
  return (
    <>
      <StrategyChooser strategy={chosen.value} />
      <Workbench key={chosen.value.key} strategy={chosen.value} />
    </>
  );
}
