// Finds out whether a call changes anything that outlives it. The command asks Node.js's debugger, which QuickJS lacks.
//
// All that a function can change is reachable from the global variables, unless a closure, a private field or an object
// such as a generator hides it. If anything might, the audit says that it cannot tell.

import type { Analysis } from "./analysis.ts";

/** The kinds of object that keep all their state where `partsOf` finds it. */
const OPEN_KINDS = /^\[object (Object|Array|Function|Map|Set|Date|RegExp|Error|\w+\d+Array)\]$/;

function isObject(value: unknown): value is object {
  return Object(value) === value;
}

function partsOf(value: object): unknown[] {
  const parts: unknown[] = [Object.getPrototypeOf(value)];
  for (const key of Reflect.ownKeys(value)) {
    const property = Object.getOwnPropertyDescriptor(value, key);
    parts.push(key, property?.value, property?.get, property?.set);
  }
  if (value instanceof Map || value instanceof Set) {
    return parts.concat([...value.keys()], [...value.values()]);
  }
  return value instanceof Date ? [...parts, value.getTime()] : parts;
}

/** Every value that can be reached from `roots`, in a fixed order. It does not look into the objects in `skipped`. */
function reachable(roots: unknown[], skipped: Set<unknown>): unknown[] {
  const [values, seen] = [[...roots], new Set<unknown>()];
  for (const value of values) {
    if (isObject(value) && !seen.has(value) && !skipped.has(value)) {
      seen.add(value);
      for (const part of partsOf(value)) {
        values.push(part);
      }
    }
  }
  return values;
}

function differs(before: unknown[], after: unknown[]): boolean {
  return before.length !== after.length || before.some((value, at) => !Object.is(value, after[at]));
}

/** One of the student's files that has been loaded. `evaluate` gives the value of a variable at its top level. */
export interface LoadedFile {
  source: string;
  analysis: Analysis;
  evaluate(name: string): unknown;
}

export class Audit {
  private readonly builtIn: Set<unknown>;
  private own: unknown[] = [];
  private whole: unknown[] = [];
  private hasWritten = false;

  /** It has to be made before any of `files` is loaded. `modules` are the built-in ones that `require` gives. */
  constructor(
    private readonly files: LoadedFile[],
    private readonly modules: unknown[],
  ) {
    this.builtIn = new Set(reachable([globalThis, ...modules], new Set()).filter(isObject));
    this.builtIn.delete(globalThis);
  }

  afterCall(): void {
    this.hasWritten ||= differs(this.own, reachable(this.roots(), this.builtIn));
  }

  /**
   * Whether anything has changed since the last report, or undefined if it cannot tell. The built-in objects are many,
   * so they are compared only here.
   */
  report(): boolean | undefined {
    const whole = reachable(this.roots(), new Set());
    const hasWritten = this.hasWritten || differs(this.whole, whole);
    [this.own, this.whole, this.hasWritten] = [reachable(this.roots(), this.builtIn), whole, false];
    const isOwn = (value: unknown): value is object =>
      isObject(value) && value !== globalThis && !this.builtIn.has(value);
    const mayHide =
      this.files.some(({ analysis }) => analysis.hasPrivateFields) ||
      whole.filter(isOwn).some((value) => this.mayHideState(value));
    return mayHide && !hasWritten ? undefined : hasWritten;
  }

  private roots(): unknown[] {
    const valueOfVariable = (file: LoadedFile, name: string): unknown => {
      try {
        return file.evaluate(name);
      } catch {
        // Its declaration has failed, so it has no value.
        return undefined;
      }
    };
    const variables = this.files.flatMap((file) =>
      ["module", ...file.analysis.variables].map((name) => valueOfVariable(file, name)),
    );
    return [globalThis, ...this.modules, ...variables];
  }

  private mayHideState(value: object): boolean {
    if (typeof value !== "function") {
      return !OPEN_KINDS.test(Object.prototype.toString.call(value));
    }
    const text = Function.prototype.toString.call(value);
    const isClosure = this.files.some(({ analysis }) => analysis.closures.some((closure) => text.endsWith(closure)));
    return isClosure || !this.files.some(({ source }) => source.includes(text));
  }
}
