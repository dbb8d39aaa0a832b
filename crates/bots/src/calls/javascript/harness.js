// Calls a student's JavaScript functions, or runs their program. protocol.rs describes requests and replies.
// The arguments are the student's file, and a copy of its text in UTF-8.

"use strict";

const { spawnSync } = require("child_process");
const fs = require("fs");
const Module = require("module");
const os = require("os");
const path = require("path");
const vm = require("vm");
// This is the parser that Node.js itself uses. It needs --expose-internals.
const acorn = require("internal/deps/acorn/acorn/dist/acorn");
const { answerFor, returned, valueOf } = require("./calls.js");
const { provideLineReaders } = require("./preload.js");
const { MainProgram, PARSING, functionIn, load, refuseInput, statementsOf, syntaxError } = require("./script.js");
const { furnish, outside, restart } = require("./surroundings.js");

const MOST_PRINTED = 16 << 10;
const LONGEST_STATEMENT_MS = 1000;

const [file, decoded] = process.argv.slice(2);
const { readSync, writeSync, readFileSync } = fs;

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
        return error instanceof MainProgram ? { raised: error.message } : answerFor(error, file);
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
  const run = spawnSync(process.execPath, ["--require", path.join(__dirname, "preload.js"), program], {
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

/** @returns {import("./script.js").Statement[]} */
function parse() {
  const text = readFileSync(decoded, "utf8");
  return statementsOf(acorn.parse(text, PARSING), text);
}

/**
 * Runs the file in a fresh global scope.
 * @param {(import("./script.js").Statement & {compiled?: vm.Script})[]} statements
 * @returns {{scope: vm.Context, failures: object[], find: (name: string) => Function | undefined}}
 */
function loadAfresh(statements) {
  const require = Module.createRequire(file);
  const module = { exports: {} };
  for (const name of Object.keys(require.cache).filter((name) => path.dirname(name) !== __dirname)) {
    delete require.cache[name];
  }
  const scope = vm.createContext({ console, process, require, module, exports: module.exports, structuredClone });
  furnish(vm.runInContext("globalThis", scope), refuseInput);
  const failures = load(file, statements, scope, (statement) => {
    // Only the first loading needs the time limit, which costs a thread.
    const limit = statement.compiled ? {} : { timeout: LONGEST_STATEMENT_MS };
    statement.compiled ??= new vm.Script(statement.code, { filename: file, lineOffset: statement.line - 1 });
    statement.compiled.runInContext(scope, limit);
  });
  return { scope, failures, find: (name) => functionIn(scope, name, (code) => vm.runInContext(code, scope)) };
}

function serveCases() {
  const calling = new vm.Script("rpsCall()");
  let [printed, failures, statements, mistake] = ["", [], [], undefined];
  try {
    statements = parse();
  } catch (error) {
    mistake = syntaxError(error);
  }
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
      const loaded = loadAfresh(statements);
      const [scope, found] = [loaded.scope, loaded.find(name)];
      failures = loaded.failures;
      restart(seed);
      printed = "";
      scope.rpsCall = () => (found ? returned(found(...words.map(valueOf))) : "absent");
      return calling.runInContext(scope, { timeout });
    });
    return { answer: printed.length > MOST_PRINTED ? "flooded" : answer, printed, failed_lines: failures };
  };
  reply({ answer: "ready" });
  for (const [, seed, milliseconds, verb, first, ...words] of requests()) {
    const began = performance.now();
    let found = { answer: mistake };
    if (!mistake) {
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
  const statements = parse();
  divertStreams((text) => writeSync(2, text));
  restart(Number(process.env.RPS_SEED));
  const [{ find }, functions] = [loadAfresh(statements), new Map()];
  let wroteState = false;
  reply({ answer: "ready" });
  for (const [verb, name, ...words] of requests()) {
    if (verb === "audit") {
      const audited = { wrote_state: wroteState, used_outside: outside.uses > 0, keeps_reading_time: false };
      reply({ answer: { audited } });
      wroteState = false;
      continue;
    }
    const [found, values] = [functions.get(name) ?? find(name), words.map(valueOf)];
    functions.set(name, found);
    wroteState ||= Boolean(process.env.RPS_AUDITED) && hasSideEffect(() => found(...values));
    try {
      reply({ answer: found ? returned(found(...values)) : "absent" });
    } catch (error) {
      reply({ answer: answerFor(error, file) });
    }
  }
}

const exit = process.exit.bind(process);
process.env.RPS_CASES ? serveCases() : play();
// The student's file may have left timers or listeners behind.
exit(0);
