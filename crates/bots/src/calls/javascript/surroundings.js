// What a beginner's JavaScript expects to find: seeded random numbers, and a browser's `prompt` and `alert`.
// The web page uses this file too, so it needs nothing of Node.js.

"use strict";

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

/**
 * Courses use these two packages to read a line. The real ones read the terminal, and not stdin.
 * @returns {Record<string, unknown>} what stands in for each, once the global scope is furnished
 */
function lineReaders() {
  return { "prompt-sync": () => globalThis.prompt, "readline-sync": { question: globalThis.prompt } };
}

module.exports = { furnish, lineReaders, outside, restart };
