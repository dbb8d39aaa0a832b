// Loads a student's file one statement at a time, so that a line that fails costs no function its marks.
// The web page uses this file too, so it needs nothing of Node.js.

"use strict";

const { answerFor } = require("./calls.js");

const DEFINITIONS = ["FunctionDeclaration", "ClassDeclaration", "VariableDeclaration", "ImportDeclaration"];
/** Acorn's options. They accept a script, a CommonJS module and an ECMAScript module alike. */
const PARSING = {
  ecmaVersion: "latest",
  locations: true,
  allowHashBang: true,
  allowReturnOutsideFunction: true,
  allowImportExportEverywhere: true,
  allowAwaitOutsideFunction: true,
};

/**
 * A statement at the top level of a file.
 * @typedef {{type: string, code: string, line: number, functionName?: string, imports?: Imports}} Statement
 * @typedef {{from: string, names: {local: string, member?: string}[]}} Imports
 */

/** It is thrown when the file reads input or exits, which shows that its main program has begun. */
class MainProgram extends Error {}

let hasAskedForInput = false;

/** @returns {never} */
function refuseInput() {
  hasAskedForInput = true;
  throw new MainProgram("a function that is tested cannot read input");
}

/**
 * @param {any} tree what Acorn has made of `text`
 * @param {string} text
 * @returns {Statement[]} in the order in which they run
 */
function statementsOf(tree, text) {
  const nodes = tree.body.map((node) => (node.type.startsWith("Export") ? node.declaration : node)).filter(Boolean);
  const statements = nodes.map((node) => ({
    type: node.type,
    code: text.slice(node.start, node.end),
    line: node.loc.start.line,
    functionName: node.type === "FunctionDeclaration" ? node.id?.name : undefined,
    imports: node.specifiers && {
      from: node.source.value,
      names: node.specifiers.map(({ local, imported }) => ({ local: local.name, member: imported?.name })),
    },
  }));
  // JavaScript defines a file's functions before it runs anything else.
  return [...statements.filter((one) => one.functionName), ...statements.filter((one) => !one.functionName)];
}

/**
 * @param {any} error what Acorn has thrown
 * @returns {{broken: string}} the answer that reports it
 */
function syntaxError(error) {
  return { broken: `has a syntax error (line ${error.loc?.line}: ${error.message.replace(/ \(\d+:\d+\)$/, "")})` };
}

/**
 * Runs the statements of `file` until it reads its input or exits. After that point, only its definitions are run.
 * @param {string} file
 * @param {(Statement & {neverEnds?: boolean})[]} statements
 * @param {any} scope a fresh global object, which has `require`
 * @param {(statement: Statement) => unknown} run runs a statement in `scope`
 * @returns {object[]} the answers that report the statements that failed
 */
function load(file, statements, scope, run) {
  const [functions, failures] = [new Map(), []];
  const functionNames = statements.map(({ functionName }) => functionName).filter(Boolean);
  hasAskedForInput = false;
  for (const statement of statements) {
    if (statement.neverEnds || (hasAskedForInput && !DEFINITIONS.includes(statement.type))) {
      continue;
    }
    try {
      statement.imports ? importInto(scope, statement.imports) : run(statement);
    } catch (error) {
      statement.neverEnds = error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT" && hasAskedForInput;
      if (!hasAskedForInput) {
        failures.push(answerFor(error, file));
      }
    }
    // A line such as `winner = winner(1, 2)` would otherwise lose the function.
    for (const name of functionNames.filter((name) => typeof scope[name] === "function")) {
      functions.set(name, scope[name]);
    }
  }
  Object.assign(scope, Object.fromEntries(functions));
  return failures;
}

/**
 * @param {any} scope
 * @param {Imports} imports
 */
function importInto(scope, { from, names }) {
  const imported = scope.require(from);
  for (const { local, member } of names) {
    scope[local] = member ? imported[member] : (imported.default ?? imported);
  }
}

/**
 * The function `name`, or the method `Owner.name` of a class or an object. Gives undefined if there is none.
 * @param {any} scope
 * @param {string} name
 * @param {(code: string) => any} evaluate gives the value of an expression in `scope`
 * @returns {Function | undefined}
 */
function functionIn(scope, name, evaluate) {
  const [first, method] = name.split(".");
  let found;
  try {
    found = evaluate(first);
  } catch {
    found = scope.module.exports?.[first];
  }
  if (!method) {
    return typeof found === "function" ? found : undefined;
  }
  const owner = typeof found?.prototype?.[method] === "function" ? new found() : found;
  return typeof owner?.[method] === "function" ? owner[method].bind(owner) : undefined;
}

module.exports = { MainProgram, PARSING, functionIn, load, refuseInput, statementsOf, syntaxError };
