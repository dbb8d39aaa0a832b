// A hook that asks the library a question, and tracks whether the latest answer belongs to the current question.

import { useLayoutEffect, useState } from "preact/hooks";
import { ask, messageOf } from "./ask.ts";
import type { Files } from "./messages.ts";
import type { Requests } from "./protocol.ts";

export interface Answered<Answer> {
  answer?: Answer;
  error?: string;
  /** The question has changed, and this is still the answer to the one before. Show it only inside `Pending`. */
  isOld: boolean;
}

/**
 * `version` must change whenever `files` do. Until the first answer comes, and while there is no `question`, there is
 * neither an answer nor an error.
 */
export function useAnswer<Kind extends keyof Requests>(
  kind: Kind,
  question: Requests[Kind][0] | undefined,
  { files, version }: { files?: Files; version?: string } = {},
): Answered<Requests[Kind][1]> {
  const key = JSON.stringify([kind, question, version]);
  const [latest, setLatest] = useState<{ key?: string; answer?: Requests[Kind][1]; error?: string }>({});
  useLayoutEffect(() => {
    if (!question) {
      return setLatest({ key });
    }
    const controller = new AbortController();
    ask(kind, question, { files, signal: controller.signal }).then(
      (answer) => setLatest({ key, answer }),
      (error: unknown) => controller.signal.aborted || setLatest({ key, error: messageOf(error) }),
    );
    return (): void => controller.abort();
  }, [key]);
  return { ...latest, isOld: latest.key !== key };
}
