// What a beginner's JavaScript expects to find: seeded random numbers, and a browser's `prompt` and `alert`.
// A whole program loads this file first, with `node --require`.

"use strict";

const fs = require("fs");
const Module = require("module");

/** How often a random number or the time was asked for. */
const outside = { uses: 0 };
let state = 0;
let milliseconds = 0;

/** @param {number} seed */
function restart(seed) {
  state = seed;
  milliseconds = seed;
}

/**
 * Tommy Ettinger's Mulberry32 generator.
 * @returns {number}
 */
function random() {
  outside.uses++;
  state = (state + 0x6d2b79f5) | 0;
  let mixed = Math.imul(state ^ (state >>> 15), state | 1);
  mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
  return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
}

/** @returns {string | null} the next line of stdin, or null at its end */
function readLine() {
  const [bytes, byte] = [[], Buffer.alloc(1)];
  while (fs.readSync(0, byte) === 1) {
    if (byte[0] === 10) {
      return Buffer.from(bytes).toString();
    }
    bytes.push(byte[0]);
  }
  return bytes.length > 0 ? Buffer.from(bytes).toString() : null;
}

/**
 * @param {typeof globalThis} scope
 * @param {() => string | null} read gives the next line of input
 */
function furnish(scope, read) {
  const prompt = (question = "") => {
    process.stdout.write(String(question));
    return read();
  };
  scope.Math.random = random;
  // A clock gains a second each time that it is read.
  scope.Date.now = () => {
    outside.uses++;
    milliseconds += 1000;
    return milliseconds;
  };
  Object.assign(scope, { prompt, alert: (text = "") => scope.console.log(text) });
}

/** Courses use these two packages to read a line. The real ones read the terminal, and not stdin. */
function provideLineReaders() {
  const readers = { "prompt-sync": () => globalThis.prompt, "readline-sync": { question: globalThis.prompt } };
  const { require: requireFile } = Module.prototype;
  Module.prototype.require = function (name) {
    return Object.hasOwn(readers, name) ? readers[name] : requireFile.call(this, name);
  };
}

if (process.env.RPS_WHOLE_PROGRAM) {
  restart(Number(process.env.RPS_SEED));
  furnish(globalThis, readLine);
  provideLineReaders();
  process.on("uncaughtExceptionMonitor", (error) => fs.writeSync(3, JSON.stringify(answerFor(error))));
}

/**
 * The answer that reports a thrown value.
 * @param {any} error
 * @returns {object}
 */
function answerFor(error) {
  const frames = String(error?.stack).split("\n");
  const own = frames.find((frame) => frame.includes(`${process.env.RPS_FILE}:`));
  const line = own?.split(`${process.env.RPS_FILE}:`)[1].split(":")[0];
  const described = String(error).split("\n")[0] + (line ? ` (line ${line})` : "");
  return ["MODULE_NOT_FOUND", "ERR_MODULE_NOT_FOUND"].includes(error?.code) ? { lacks: described } : { raised: described };
}

module.exports = { answerFor, furnish, outside, provideLineReaders, restart };
