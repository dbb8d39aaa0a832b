// The exact answers about a strategy, with the exercise's four questions as headings.

import type { ComponentChildren, JSX } from "preact";
import type { ExactAnswers, ExactPair, RuleChange } from "../engine/protocol.ts";
import { playerWith } from "../store/players.ts";
import { watch } from "../store/tournament.ts";
import { Button } from "../ui/parts.tsx";
import { capitalised, signed } from "../ui/words.ts";

const BEST_CHANGES = 3;

function opening({ players: [, classic], by_opening, opening_effect }: ExactPair): string {
  const possible = by_opening.flat().filter((score) => score !== null);
  const range = `Your score is between ${signed(Math.min(...possible))} and ${signed(Math.max(...possible))}.`;
  // The scores say nothing of a first move that the strategy never makes.
  const subject = by_opening.flat().includes(null) ? "the opponent's first move" : "the first round";
  return {
    none: `Against ${classic}, ${subject} makes no difference.`,
    margin: `Against ${classic}, ${subject} does not change who wins. ${range}`,
    winner: `Against ${classic}, ${subject} decides who wins. ${range}`,
  }[opening_effect];
}

export function Changes({
  changes,
  onApply,
}: {
  changes: RuleChange[];
  onApply?: (text: string) => void;
}): JSX.Element {
  return (
    <ul class="rows">
      {changes.map(({ advice, gain, text }) => (
        <li key={advice}>
          <span>{capitalised(advice)}.</span>
          <strong class={gain < 0 ? "bad" : "good"}>{signed(gain)}</strong>
          {onApply && text && (
            <Button aria-label={`Apply: ${advice}`} onClick={() => onApply(text)}>
              Apply
            </Button>
          )}
        </li>
      ))}
    </ul>
  );
}

interface BestChangesProps {
  changes: RuleChange[] | null;
  /** Whom the changes were tried against. */
  against?: string;
  onApply?: (text: string) => void;
}

export function BestChanges({ changes, against = "the three classics", onApply }: BestChangesProps): JSX.Element {
  const helpful = changes?.filter(({ helps }) => helps).slice(0, BEST_CHANGES) ?? [];
  return (
    <>
      {!changes && <p>It remembers more than the last round, so it has no single rule to change.</p>}
      {changes && helpful.length === 0 && <p>No change of one rule raises its score. Two changes together may.</p>}
      {helpful.length > 0 && (
        <p class="muted">Each number is what the change would add to the score against {against}.</p>
      )}
      <Changes changes={helpful} onApply={onApply} />
    </>
  );
}

interface AnswersProps {
  answers: ExactAnswers;
  /** The player that they are about. */
  id: string;
  onApply?: (text: string) => void;
  /** Another card, which comes second. */
  children?: ComponentChildren;
}

export function FourAnswers({ answers, id, onApply, children }: AnswersProps): JSX.Element {
  const { pairs, worstCase, counter, changes } = answers;
  return (
    <>
      <section class="card">
        <h2>How does it do against the three classics?</h2>
        <p class="muted">A score is rounds won minus rounds lost, in an average match of 1,000 rounds. It is exact.</p>
        <ul class="rows">
          {pairs.map(({ players: [, classic], expected }) => (
            <li key={classic}>
              <span>
                <strong>{classic}</strong>
                <small class="muted">{playerWith(classic)?.summary}.</small>
              </span>
              <strong class={expected < 0 ? "bad" : "good"}>{signed(expected)}</strong>
              <Button aria-label={`Watch it play ${classic}`} onClick={() => watch(id, classic)}>
                Watch
              </Button>
            </li>
          ))}
        </ul>
      </section>
      {children}
      {changes && (
        <section class="card">
          <h2>Does the rule for a tie matter?</h2>
          <details open={!onApply}>
            <summary>What another rule would add to its average</summary>
            <Changes changes={changes.filter(({ after }) => after === "tie")} onApply={onApply} />
          </details>
        </section>
      )}
      <section class="card">
        <h2>Does the first round matter?</h2>
        {pairs.map((pair) => (
          <p key={pair.players[1]}>{opening(pair)}</p>
        ))}
      </section>
      <section class="card">
        <h2>What beats it?</h2>
        {counter && (
          <p>
            An opponent who knows your rules can score {signed(counter[0])} against you. {counter[1]}
          </p>
        )}
        <p>No opponent can expect more than {signed(worstCase)} against you.</p>
      </section>
    </>
  );
}
