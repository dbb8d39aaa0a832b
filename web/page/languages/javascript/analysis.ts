// What the harness needs to know of a student's file. It is parsed outside QuickJS, which would take far longer.

import { type AnyNode, type Options, type Pattern, parse } from "acorn";
import { PARSING, statementsOf, syntaxError } from "../../../../crates/bots/src/calls/javascript/script.js";

const FUNCTIONS = ["FunctionDeclaration", "FunctionExpression", "ArrowFunctionExpression"];
/** The nodes that can have variables of their own, besides functions. */
const SCOPES = /^(BlockStatement|StaticBlock|For(In|Of)?Statement|SwitchStatement|CatchClause)$/;

export interface Analysis {
  /** The answer that reports a syntax error. The rest is then empty. */
  mistake?: object;
  statements: ReturnType<typeof statementsOf>;
  /** The file without its `import` and `export`, with every line in its place. */
  program: string;
  isModule: boolean;
  /** The variables, functions and classes that are declared at the top level. */
  variables: string[];
  /** The text of each function that may have captured variables other than those. */
  closures: string[];
  hasPrivateFields: boolean;
}

function childrenOf(node: AnyNode): AnyNode[] {
  return Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === "string");
}

function namesIn(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ObjectPattern":
      return pattern.properties.flatMap((one) => namesIn(one.type === "Property" ? one.value : one));
    case "ArrayPattern":
      return pattern.elements.flatMap(namesIn);
    case "RestElement":
      return namesIn(pattern.argument);
    case "AssignmentPattern":
      return namesIn(pattern.left);
    default:
      return [];
  }
}

export function analyse(text: string): Analysis {
  const analysis: Analysis = {
    statements: [],
    program: text.replace(/^#!/, "//"),
    isModule: false,
    variables: [],
    closures: [],
    hasPrivateFields: false,
  };
  const blank = (start: number, end: number): void => {
    const { program } = analysis;
    analysis.program = program.slice(0, start) + program.slice(start, end).replace(/./g, " ") + program.slice(end);
    analysis.isModule = true;
  };
  const visit = (node: AnyNode, isNested: boolean): void => {
    const isFunction = FUNCTIONS.includes(node.type);
    if (isFunction && isNested) {
      analysis.closures.push(text.slice(node.start, node.end));
    } else if (node.type === "VariableDeclarator" && !isNested) {
      analysis.variables.push(...namesIn(node.id));
    } else if ((node.type === "ClassDeclaration" || node.type === "FunctionDeclaration") && !isNested) {
      analysis.variables.push(...namesIn(node.id));
    } else if (/^(Import|Export).*Declaration$/.test(node.type)) {
      blank(node.start, ("declaration" in node && node.declaration?.start) || node.end);
    }
    analysis.hasPrivateFields ||= node.type === "PrivateIdentifier";
    for (const child of childrenOf(node)) {
      visit(child, isNested || isFunction || SCOPES.test(node.type));
    }
  };
  try {
    const tree = parse(text, PARSING as Options);
    visit(tree, false);
    return { ...analysis, statements: statementsOf(tree, text) };
  } catch (error) {
    return { ...analysis, mistake: syntaxError(error) };
  }
}
