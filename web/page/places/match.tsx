// One match, round by round. The viewer is the one in the command's report of a match.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import "../../../src/report/html/viewer.js";
import type { Files } from "../engine/messages.ts";
import type { Requests } from "../engine/protocol.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { Problem, Report } from "../ui/parts.tsx";

const SHOWN = "main > :is(.lead, .lead ~ p:not(.muted), pre:not(.command), rps-viewer)";

interface MatchProps {
  question: Requests["watch"][0];
  given?: { files: Files; version: string };
  /** With it, the match starts by itself, unless the user has asked for less motion. */
  onEnded?: () => void;
}

/** The style sheet hides the result until the last round has been shown. */
export function Match({ question, given, onEnded }: MatchProps): JSX.Element {
  const [{ answer, error, isOld }, holder] = [useAnswer("watch", question, given), useRef<HTMLDivElement>(null)];
  useLayoutEffect(() => {
    const viewer = holder.current?.querySelector("rps-viewer");
    if (viewer && onEnded) {
      viewer.addEventListener("ended", onEnded);
      matchMedia("(prefers-reduced-motion)").matches || viewer.querySelector<HTMLElement>(".autoplay")?.click();
    }
  }, [answer, isOld]);
  return (
    <div class="suspense" ref={holder}>
      {isOld ? (
        <progress aria-label="Playing the match" />
      ) : answer ? (
        <Report html={answer} only={SHOWN} />
      ) : (
        <Problem text={error} />
      )}
    </div>
  );
}
