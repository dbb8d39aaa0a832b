// Loads a student's file one statement at a time, so that a line that fails costs no function its marks.

"use strict";

const Module = require("module");
const path = require("path");
const vm = require("vm");
// This is the parser that Node.js itself uses. It needs --expose-internals.
const acorn = require("internal/deps/acorn/acorn/dist/acorn");
const { answerFor, furnish } = require("./surroundings.js");

const DEFINITIONS = ["FunctionDeclaration", "ClassDeclaration", "VariableDeclaration", "ImportDeclaration"];
const LONGEST_STATEMENT_MS = 1000;

/** It is thrown when the file reads input or exits, which shows that its main program has begun. */
class MainProgram extends Error {}

let hasAskedForInput = false;

/** @returns {never} */
function refuseInput() {
  hasAskedForInput = true;
  throw new MainProgram("a function that is tested cannot read input");
}

class Script {
  /**
   * Throws a SyntaxError if the text cannot be parsed.
   * @param {string} file
   * @param {string} text
   */
  constructor(file, text) {
    const options = { ecmaVersion: "latest", locations: true, allowHashBang: true, allowReturnOutsideFunction: true };
    const tree = acorn.parse(text, { ...options, allowImportExportEverywhere: true, allowAwaitOutsideFunction: true });
    const nodes = tree.body.map((node) => (node.type.startsWith("Export") ? node.declaration : node)).filter(Boolean);
    const isFunction = (node) => node.type === "FunctionDeclaration" && node.id;
    this.file = file;
    this.functionNames = nodes.filter(isFunction).map((node) => node.id.name);
    // JavaScript defines a file's functions before it runs anything else.
    this.statements = [...nodes.filter(isFunction), ...nodes.filter((node) => !isFunction(node))].map((node) => ({
      node,
      code: text.slice(node.start, node.end),
    }));
    /** The answers that report the statements that failed. */
    this.failures = [];
  }

  /** @returns {vm.Context} a fresh global scope, in which the file has run */
  load() {
    const require = Module.createRequire(this.file);
    const module = { exports: {} };
    for (const name of Object.keys(require.cache).filter((name) => path.dirname(name) !== __dirname)) {
      delete require.cache[name];
    }
    const scope = vm.createContext({ console, process, require, module, exports: module.exports, structuredClone });
    furnish(vm.runInContext("globalThis", scope), refuseInput);
    const functions = new Map();
    this.failures = [];
    hasAskedForInput = false;
    for (const statement of this.statements) {
      if (!statement.neverEnds && (!hasAskedForInput || DEFINITIONS.includes(statement.node.type))) {
        this.run(statement, scope);
      }
      // A line such as `winner = winner(1, 2)` would otherwise lose the function.
      for (const name of this.functionNames) {
        if (typeof scope[name] === "function") {
          functions.set(name, scope[name]);
        }
      }
    }
    return Object.assign(scope, Object.fromEntries(functions));
  }

  /**
   * @param {{node: any, code: string, compiled?: vm.Script, neverEnds?: boolean}} statement
   * @param {vm.Context} scope
   */
  run(statement, scope) {
    const { node, code } = statement;
    try {
      if (node.type === "ImportDeclaration") {
        const imported = scope.require(node.source.value);
        for (const { local, imported: member } of node.specifiers) {
          scope[local.name] = member ? imported[member.name] : (imported.default ?? imported);
        }
        return;
      }
      // Only the first loading needs the time limit, which costs a thread.
      const limit = statement.compiled ? {} : { timeout: LONGEST_STATEMENT_MS };
      statement.compiled ??= new vm.Script(code, { filename: this.file, lineOffset: node.loc.start.line - 1 });
      statement.compiled.runInContext(scope, limit);
    } catch (error) {
      statement.neverEnds = error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT" && hasAskedForInput;
      if (!hasAskedForInput) {
        this.failures.push(answerFor(error));
      }
    }
  }
}

/**
 * The function `name`, or the method `Owner.name` of a class or an object. Gives undefined if there is none.
 * @param {vm.Context} scope
 * @param {string} name
 * @returns {Function | undefined}
 */
function functionIn(scope, name) {
  const [first, method] = name.split(".");
  let found;
  try {
    found = vm.runInContext(first, scope);
  } catch {
    found = scope.module.exports?.[first];
  }
  if (!method) {
    return typeof found === "function" ? found : undefined;
  }
  const owner = typeof found?.prototype?.[method] === "function" ? new found() : found;
  return typeof owner?.[method] === "function" ? owner[method].bind(owner) : undefined;
}

module.exports = { MainProgram, Script, functionIn, refuseInput };
