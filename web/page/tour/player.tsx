// Shows the step of the tour that the address names, and leads from one step to the next.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { messageOf } from "../engine/ask.ts";
import { notify } from "../store/notices.ts";
import { detail } from "../store/place.ts";
import { kept } from "../store/storage.ts";
import { Face } from "../ui/face.tsx";
import { CLASSICS, type Facts, findFacts } from "./facts.ts";
import { BetStep, ChampionStep, MysteryStep } from "./parts.tsx";
import { STEPS, type Step } from "./steps.ts";

const facts = signal<Facts | undefined>(undefined);

function addressOf(step?: Step): string {
  return `#tour/${step?.id}`;
}

function Start({ next }: { next: JSX.Element }): JSX.Element {
  // A visitor who has stored anything is not sent to the tour again.
  const skip = (): void => kept("tour", { wasSkipped: false }).update({ wasSkipped: true });
  return (
    <>
      <div class="line-up">
        {CLASSICS.map((id) => (
          <Face key={id} id={id} />
        ))}
      </div>
      <div class="controls centred">
        {next}
        {/* biome-ignore lint/a11y/useValidAnchor: it is a real link, which also notes that it was followed */}
        <a class="button" href="#play" onClick={skip}>
          Skip the tour
        </a>
      </div>
    </>
  );
}

function End(): JSX.Element {
  const found = facts.value;
  return (
    <div class="slim">
      <ul class="card findings">
        {STEPS.map(
          (step) =>
            step.kind === "bet" &&
            found && (
              <li key={step.id}>
                <a href={addressOf(step)}>{step.answer(found).short}</a>
              </li>
            ),
        )}
      </ul>
      <div class="controls centred">
        <a class="button primary" href="#build">
          Build your own strategy
        </a>
        <a class="button" href="#play">
          Play more opponents
        </a>
        <a class="button" href="#code">
          Program the three strategies
        </a>
      </div>
    </div>
  );
}

function Body({ step, next }: { step: Step; next: JSX.Element }): JSX.Element {
  switch (step.kind) {
    case "start":
      return <Start next={next} />;
    case "mystery":
      return <MysteryStep step={step} next={next} />;
    case "bet":
      return <BetStep step={step} facts={facts.value} next={next} />;
    case "champion":
      return <ChampionStep next={next} />;
    default:
      return <End />;
  }
}

export function Tour(): JSX.Element {
  const at = Math.max(
    STEPS.findIndex(({ id }) => id === detail.value),
    0,
  );
  const [step, heading] = [STEPS[at] as Step, useRef<HTMLHeadingElement>(null)];
  useLayoutEffect(() => {
    const keep = (found: Facts): void => {
      facts.value = found;
    };
    facts.value || findFacts().then(keep, (error: unknown) => notify(messageOf(error)));
  }, []);
  useLayoutEffect(() => {
    at > 0 && heading.current?.focus({ preventScroll: true });
    // A presenter's remote control sends Page Up and Page Down.
    const onKey = (event: KeyboardEvent): void => {
      const other = STEPS[at + ({ PageDown: 1, PageUp: -1 }[event.key] ?? STEPS.length)];
      if (other && !event.ctrlKey) {
        event.preventDefault();
        location.hash = addressOf(other);
      }
    };
    addEventListener("keydown", onKey);
    return (): void => removeEventListener("keydown", onKey);
  }, [at]);
  const next = (
    <a class="button primary" href={addressOf(STEPS[at + 1])}>
      {at === 0 ? "Start the tour" : "Continue"}
    </a>
  );
  return (
    <div class={`tour ${step.kind}-step`}>
      <h2 tabIndex={-1} ref={heading}>
        {step.title}
      </h2>
      <p class="intro">{step.text}</p>
      <Body key={step.id} step={step} next={next} />
      <nav class="tour-steps" aria-label="Steps of the tour" hidden={at === 0}>
        {STEPS.map((one, place) => (
          <a
            key={one.id}
            href={addressOf(one)}
            title={one.title}
            aria-label={`Step ${place + 1}: ${one.title}`}
            aria-current={place === at ? "step" : undefined}
          >
            {place + 1}
          </a>
        ))}
      </nav>
    </div>
  );
}
