// Gives a program in Node.js its surroundings. A whole program loads this file first, with `node --require`.

"use strict";

const fs = require("fs");
const Module = require("module");
const { answerFor } = require("./calls.js");
const { furnish, lineReaders, restart } = require("./surroundings.js");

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

function provideLineReaders() {
  const readers = lineReaders();
  const { require: requireFile } = Module.prototype;
  Module.prototype.require = function (name) {
    return Object.hasOwn(readers, name) ? readers[name] : requireFile.call(this, name);
  };
}

if (process.env.RPS_WHOLE_PROGRAM) {
  const file = process.env.RPS_FILE;
  restart(Number(process.env.RPS_SEED));
  furnish(globalThis, readLine);
  provideLineReaders();
  process.on("uncaughtExceptionMonitor", (error) => fs.writeSync(3, JSON.stringify(answerFor(error, file))));
}

module.exports = { provideLineReaders };
