// Runs inside QuickJS, and does there what the command's harness.js does in Node.js. ../javascript.ts is the other side.

import { answerFor, returned, valueOf as valueOfWord } from "../../../../crates/bots/src/calls/javascript/calls.js";
import { functionIn, load, MainProgram, refuseInput } from "../../../../crates/bots/src/calls/javascript/script.js";
import { furnish, outside, restart } from "../../../../crates/bots/src/calls/javascript/surroundings.js";
import type { Job } from "../../engine/process.ts";
import type { Analysis } from "./analysis.ts";
import { Audit, type LoadedFile } from "./audit.ts";
import { imitateNode, runNextTask } from "./node.ts";

export interface Host {
  print(text: string): void;
  complain(text: string): void;
  /** Ends the process, with a `PageReply` in JSON. */
  stop(outcome: string): void;
  readFile(path: string): string | undefined;
  /** Gives the `Analysis` of some code, in JSON. */
  analyse(code: string): string;
  /** Runs a script in the global scope. */
  evaluate(code: string, file: string): unknown;
  /** Ends the script that `evaluate` is running, unless it soon ends by itself. */
  cutStatement(): void;
}

/** `load` and `run` take a job and its file's analysis, in JSON. Each gives a reply, or "" while a program goes on. */
type Harness = Record<"load" | "answer" | "run" | "step", (text: string) => string>;

// The student's code may replace these.
const { parse, stringify } = JSON;

function line(answer: unknown, others?: object): string {
  // Half of a surrogate pair would not be valid JSON.
  return stringify({ answer, ...others }, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
}

export function begin(host: Host): Harness {
  let file = "";
  let answer: (words: string[]) => string;
  let failure: string | undefined;

  const answerOf = (error: unknown): object => {
    const found = error instanceof MainProgram ? { raised: error.message } : answerFor(error, file);
    // These report a full stack or full memory, of which Node.js has more.
    if (error instanceof RangeError || (error as Error)?.name === "InternalError") {
      host.stop(stringify({ ending: "strained", how: `stopped with ${Object.values(found)}` }));
    }
    return found;
  };
  const evaluate = (code: string): unknown => host.evaluate(code, file);

  const loadFile = ({ job, analysis }: { job: Job; analysis: Analysis }): void => {
    let refusals = 0;
    const refuse = (): never => {
      // A loop with a `catch` would ask again for ever.
      ++refusals > 1 && host.cutStatement();
      return refuseInput();
    };
    const files: LoadedFile[] = [{ source: job.source, analysis, evaluate }];
    const onRequired = (source: string, evaluate: LoadedFile["evaluate"]): void => {
      job.isAudit && files.push({ source, analysis: parse(host.analyse(source)), evaluate });
    };
    const { modules } = imitateNode(host, file, { takeInput: refuse, exit: refuse, onStdin: refuse, onRequired });
    furnish(globalThis, refuse);
    restart(job.seed ?? 0);
    const audit = job.isAudit ? new Audit(files, modules) : undefined;
    const failures = load(file, analysis.statements, globalThis, (statement) => {
      refusals = 0;
      evaluate("\n".repeat(statement.line - 1) + statement.code);
    });
    refusals = -Infinity;
    const functions = new Map<string, ReturnType<typeof functionIn>>();
    answer = ([verb, name = "", ...words]): string => {
      if (verb === "audit") {
        const hasWritten = audit?.report();
        const found = { wrote_state: hasWritten, used_outside: outside.uses > 0, keeps_reading_time: false };
        return line({ audited: hasWritten === undefined ? null : found });
      }
      const others = job.isCall ? { failed_lines: failures } : {};
      try {
        const found = functions.get(name) ?? functionIn(globalThis, name, evaluate);
        functions.set(name, found);
        job.isCall && restart(job.seed ?? 0);
        return line(found ? returned(found(...words.map(valueOfWord))) : "absent", others);
      } catch (error) {
        return line(answerOf(error), others);
      } finally {
        audit?.afterCall();
      }
    };
  };

  const runProgram = ({ job, analysis }: { job: Job; analysis: Analysis }): void => {
    let input = job.input;
    const take = (length: number): string => {
      const taken = input.slice(0, length);
      input = input.slice(length);
      return taken;
    };
    const exit = (status = 0): never => {
      host.stop(stringify({ ending: status ? "failure" : "success", how: `exited with status ${status}` }));
      throw new MainProgram("the program has exited");
    };
    const { runFile } = imitateNode(host, file, { takeInput: () => take(input.length), exit });
    furnish(globalThis, () => (input ? take(input.indexOf("\n") + 1 || input.length).replace(/\n$/, "") : null));
    restart(job.seed ?? Date.parse(Date()));
    const imports = analysis.statements.filter((statement) => statement.imports);
    const [lacking] = load(file, imports, globalThis, () => {});
    failure = lacking && line(lacking);
    failure ?? Promise.resolve(runFile(file, analysis.program, analysis.isModule)).catch(fail);
  };
  const fail = (error: unknown): void => {
    failure ??= line(answerOf(error));
  };
  const guarded = (work: () => unknown): string => {
    try {
      work();
    } catch (error) {
      fail(error);
    }
    return failure ?? "";
  };

  const started = (text: string): { job: Job; analysis: Analysis } => {
    const given = parse(text);
    file = given.job.command[1];
    failure = given.analysis.mistake && line(given.analysis.mistake);
    return given;
  };
  return {
    load: (text) => {
      const given = started(text);
      return failure ?? (guarded(() => loadFile(given)) || line("ready"));
    },
    answer: (request) => failure ?? answer(request.trim().split(" ")),
    run: (text) => {
      const given = started(text);
      return failure ?? guarded(() => runProgram(given));
    },
    step: () => {
      let hasRun = true;
      const reply =
        failure ??
        guarded(() => {
          hasRun = runNextTask();
        });
      return reply || (hasRun ? "" : line({ exited: 0 }));
    },
  };
}
