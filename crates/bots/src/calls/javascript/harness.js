// Calls a student's JavaScript functions, or runs their program. protocol.rs describes requests and replies.
// The arguments are the student's file, and a copy of its text in UTF-8.

"use strict";

const { spawnSync } = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");
const vm = require("vm");
const { MainProgram, Script, functionIn, refuseInput } = require("./script.js");
const { answerFor, furnish, outside, provideLineReaders, restart } = require("./surroundings.js");

const MOST_PRINTED = 16 << 10;

const [file, decoded] = process.argv.slice(2);
const { readSync, writeSync, readFileSync } = fs;
process.env.RPS_FILE = file;

/** Ends a case that has printed too much. */
class Flood extends Error {}

/** @returns {Generator<string[]>} the words of each request */
function* requests() {
  const chunk = Buffer.alloc(1 << 16);
  let rest = "";
  for (let size = readSync(0, chunk); size > 0; size = readSync(0, chunk)) {
    const lines = (rest + chunk.toString("latin1", 0, size)).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => line.split(" "));
  }
}

/** @param {object} fields */
function reply(fields) {
  // Half of a surrogate pair would not be valid JSON.
  const wellFormed = (_, value) => (typeof value === "string" ? Buffer.from(value).toString() : value);
  const line = Buffer.from(`${JSON.stringify(fields, wellFormed)}\n`);
  for (let sent = 0; sent < line.length; ) {
    sent += writeSync(1, line, sent);
  }
}

/**
 * @param {string} word
 * @returns {string | number | boolean}
 */
function valueOf(word) {
  const rest = word.slice(1);
  return word[0] === "s" ? Buffer.from(rest, "hex").toString() : word[0] === "b" ? rest === "1" : Number(rest);
}

/**
 * @param {unknown} value
 * @returns {object | string} the answer that reports it
 */
function returned(value) {
  if (value === undefined) {
    return "returned_nothing";
  }
  if (typeof value === "string" || typeof value === "boolean" || Number.isSafeInteger(value)) {
    return { returned: value };
  }
  return { returned_other: value === null || typeof value === "number" ? String(value) : "an object" };
}

/**
 * Keeps the student's code away from the requests and the replies.
 * @param {(text: string) => void} hear receives what the code prints
 */
function divertStreams(hear) {
  const streams = { stdout: hear, stderr: process.env.RPS_CASES ? () => {} : hear };
  for (const [name, listener] of Object.entries(streams)) {
    Object.defineProperty(process, name, { value: { write: (text) => listener(String(text)) } });
  }
  const { format } = require("util");
  for (const [name, stream] of Object.entries({ log: "stdout", info: "stdout", warn: "stderr", error: "stderr" })) {
    console[name] = (...values) => void process[stream].write(`${format(...values)}\n`);
  }
  Object.defineProperty(process, "stdin", { get: refuseInput });
  fs.readFileSync = (name, ...rest) => ([0, "/dev/stdin"].includes(name) ? refuseInput() : readFileSync(name, ...rest));
  process.exit = () => refuseInput();
  furnish(globalThis, refuseInput);
  provideLineReaders();
}

/**
 * A case's time limit is in processor time, and Node.js has only a limit in real time.
 * @param {number} milliseconds 0 for no limit
 * @param {(timeout?: number) => any} attempt
 * @returns {object | string}
 */
function withinLimit(milliseconds, attempt) {
  for (let timeout = milliseconds; ; timeout *= 2) {
    const before = process.cpuUsage();
    try {
      return attempt(milliseconds === 0 ? undefined : timeout);
    } catch (error) {
      if (error?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") {
        return error instanceof MainProgram ? { raised: error.message } : answerFor(error);
      }
      const { user, system } = process.cpuUsage(before);
      if ((user + system) / 1000 >= 0.8 * milliseconds) {
        return "timed_out";
      }
    }
  }
}

/**
 * @param {string} input
 * @param {string} seed
 * @param {number} milliseconds
 * @returns {object} the reply
 */
function runProgram(input, seed, milliseconds) {
  // Node.js cannot read a socket synchronously, and that is what it would otherwise give the program as stdin.
  const inputFile = path.join(os.tmpdir(), `case-${process.pid}`);
  fs.writeFileSync(inputFile, input);
  const stdin = fs.openSync(inputFile);
  fs.unlinkSync(inputFile);
  const program = readFileSync(file).equals(readFileSync(decoded)) ? file : decoded;
  const run = spawnSync(process.execPath, ["--require", path.join(__dirname, "surroundings.js"), program], {
    env: { ...process.env, RPS_WHOLE_PROGRAM: "1", RPS_SEED: seed, RPS_FILE: program },
    stdio: [stdin, "pipe", "pipe", "pipe"],
    maxBuffer: MOST_PRINTED,
    timeout: milliseconds,
    killSignal: "SIGKILL",
    encoding: "utf8",
  });
  fs.closeSync(stdin);
  const stopped = { ETIMEDOUT: "timed_out", ENOBUFS: "flooded" }[run.error?.code];
  const ended = run.signal ? { signalled: os.constants.signals[run.signal] } : { exited: run.status };
  return { answer: stopped ?? (run.output[3] ? JSON.parse(run.output[3]) : ended), printed: run.stdout };
}

/** @returns {Script | {broken: string}} */
function parsed() {
  try {
    return new Script(file, readFileSync(decoded, "utf8"));
  } catch (error) {
    return { broken: `has a syntax error (line ${error.loc?.line}: ${error.message.replace(/ \(\d+:\d+\)$/, "")})` };
  }
}

function serveCases() {
  const [script, calling] = [parsed(), new vm.Script("rpsCall()")];
  let printed = "";
  divertStreams((text) => {
    printed = (printed + text).slice(0, MOST_PRINTED + 1);
    if (printed.length > MOST_PRINTED) {
      throw new Flood();
    }
  });
  const call = (seed, milliseconds, name, words) => {
    const answer = withinLimit(milliseconds, (timeout) => {
      restart(seed);
      printed = "";
      const scope = script.load();
      const found = functionIn(scope, name);
      restart(seed);
      printed = "";
      scope.rpsCall = () => (found ? returned(found(...words.map(valueOf))) : "absent");
      return calling.runInContext(scope, { timeout });
    });
    return { answer: printed.length > MOST_PRINTED ? "flooded" : answer, printed, failed_lines: script.failures };
  };
  reply({ answer: "ready" });
  for (const [, seed, milliseconds, verb, first, ...words] of requests()) {
    const began = performance.now();
    let found = { answer: script };
    if (script instanceof Script) {
      const limit = Number(milliseconds);
      found = verb === "run" ? runProgram(valueOf(first), seed, limit) : call(Number(seed), limit, first, words);
    }
    reply({ ...found, microseconds: Math.round(1000 * (performance.now() - began)) });
    if (found.answer === "timed_out" && process.env.RPS_STOP_AT_TIME_OUT) {
      return;
    }
  }
}

/**
 * Asks the engine whether `call` would change anything that outlives it. The call is stopped before any such change.
 * @param {() => unknown} call
 * @returns {boolean}
 */
function hasSideEffect(call) {
  const [session, kept] = [new (require("inspector").Session)(), { ...console }];
  let isStopped = true;
  // Printing does not count.
  Object.assign(console, { log() {}, info() {}, warn() {}, error() {} });
  globalThis.rpsAudited = call;
  session.connect();
  session.post("Runtime.evaluate", { expression: "rpsAudited()", throwOnSideEffect: true }, (error, result) => {
    isStopped = Boolean(error || result.exceptionDetails);
  });
  session.disconnect();
  Object.assign(console, kept);
  return isStopped;
}

function play() {
  const script = new Script(file, readFileSync(decoded, "utf8"));
  divertStreams((text) => writeSync(2, text));
  restart(Number(process.env.RPS_SEED));
  const [scope, functions] = [script.load(), new Map()];
  let wroteState = false;
  reply({ answer: "ready" });
  for (const [verb, name, ...words] of requests()) {
    if (verb === "audit") {
      const audited = { wrote_state: wroteState, used_outside: outside.uses > 0, keeps_reading_time: false };
      reply({ answer: { audited } });
      wroteState = false;
      continue;
    }
    const [found, values] = [functions.get(name) ?? functionIn(scope, name), words.map(valueOf)];
    functions.set(name, found);
    wroteState ||= Boolean(process.env.RPS_AUDITED) && hasSideEffect(() => found(...values));
    try {
      reply({ answer: found ? returned(found(...values)) : "absent" });
    } catch (error) {
      reply({ answer: answerFor(error) });
    }
  }
}

const exit = process.exit.bind(process);
process.env.RPS_CASES ? serveCases() : play();
// The student's file may have left timers or listeners behind.
exit(0);
