// Reads the values in a request, and words the answer. The web page uses this file too, so it needs nothing of Node.js.

"use strict";

/**
 * @param {string} word
 * @returns {string | number | boolean}
 */
function valueOf(word) {
  const rest = word.slice(1);
  if (word[0] === "s") {
    return decodeURIComponent(rest.replace(/../g, "%$&"));
  }
  return word[0] === "b" ? rest === "1" : Number(rest);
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
 * The answer that reports a thrown value, with its line in `file`.
 * @param {any} error
 * @param {string} file
 * @returns {{raised: string} | {lacks: string}}
 */
function answerFor(error, file) {
  const frames = String(error?.stack).split("\n");
  const own = frames.find((frame) => frame.includes(`${file}:`));
  const line = own?.split(`${file}:`)[1].split(":")[0];
  const described = String(error).split("\n")[0] + (line ? ` (line ${line})` : "");
  return ["MODULE_NOT_FOUND", "ERR_MODULE_NOT_FOUND"].includes(error?.code) ? { lacks: described } : { raised: described };
}

module.exports = { answerFor, returned, valueOf };
