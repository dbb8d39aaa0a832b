// Rewrites C and C++ that GCC builds and Clang refuses. A student has no other compiler, and is marked as GCC would mark them.
//
// A repair is tried only where Clang has found an error, and Clang then decides whether it has helped.

import type { Files } from "../engine/messages.ts";

const ALGORITHMS =
  "count count_if search sort reverse replace rotate merge unique shuffle sample generate transform partition clamp";
const HEADERS_WITH_TUPLE = "tuple map unordered_map unordered_set functional memory";

/**
 * Names that Clang's library declares in `std` even with <iostream> alone, so that after `using namespace std` they
 * clash with a student's global variable. GCC 12 declares them only in the headers that are listed beside them.
 */
const LIBRARY_NAMES: [names: string, headers: string][] = [
  ["tie ignore apply", HEADERS_WITH_TUPLE],
  ["array", `array ${HEADERS_WITH_TUPLE}`],
  [ALGORITHMS, "algorithm functional"],
  ["function bind invoke", "functional"],
  ["vector", "vector queue random functional"],
  ["align atomic", "atomic memory"],
  ["ratio", "ratio chrono"],
  ["exchange", "utility"],
  ["bitset", "bitset"],
  ["optional", "optional"],
  ["mutex lock", "mutex"],
];

/** Functions of the C library that students also name variables after. GNU's linker allows that. */
const EVERYDAY_NAMES = "abort access clock close index link open rand random read signal system time write";

/** As in `moves[n] = {1, 2, 3};`, with the name, the size and the values. */
const ARRAY_WITH_VALUES = /(\w+)\s*((?:\[[^\]]+\]\s*)+)=?\s*\{([^;]*)\}\s*;/g;

export interface Repaired {
  files: Files;
  usesExceptions: boolean;
}

/** `line` and `column` count from 1, and `column` counts bytes. */
interface ErrorPlace {
  path: string;
  line: number;
  column: number;
}

/** The place of each error, the last one first. Compilers write these for editors to read. */
export function errorPlaces(messages: string): ErrorPlace[] {
  const found = new Map(Array.from(messages.matchAll(/^(\/.*?):(\d+):(\d+): error: /gm), (one) => [one[0], one]));
  return Array.from(found.values(), ([, path = "", line, column]) => ({
    path,
    line: Number(line),
    column: Number(column),
  })).toSorted((a, b) => b.line - a.line || b.column - a.column);
}

function isOwnNameInGcc(name: string, code: string): boolean {
  const [, headers] = LIBRARY_NAMES.find(([names]) => names.split(" ").includes(name)) ?? [];
  const isIncluded = (header: string): boolean => code.includes(`<${header}>`);
  return headers !== undefined && ![...headers.split(" "), "bits/stdc++.h"].some(isIncluded);
}

/** GCC lets an array whose size is a variable have first values. They are copied in, and the rest of it is zero. */
function withFilledArray(code: string, at: number): string {
  return code.replace(ARRAY_WITH_VALUES, (whole, name: string, size: string, values: string, start: number) => {
    if (at < start || at > start + whole.indexOf("{")) {
      return whole;
    }
    const steps = [
      `static_assert(__is_trivially_copyable(__typeof__(${name}${size.replace(/\[.*?\]/gs, "[0]")})))`,
      `__builtin_memset((void *)${name}, 0, sizeof ${name})`,
    ];
    if (!/^\s*0?\s*$/.test(values)) {
      const bytes = `sizeof ${name} < sizeof rps_values ? sizeof ${name} : sizeof rps_values`;
      steps.push(`__typeof__(*${name}) rps_values[] = {${values}}`);
      steps.push(`__builtin_memcpy((void *)${name}, rps_values, ${bytes})`);
    }
    return `${name}${size}; { ${steps.join("; ")}; }`;
  });
}

function repairedAt(code: string, at: number, word: string): string {
  if (word === "main") {
    return `${code.slice(0, at)}int ${code.slice(at)}`;
  }
  return isOwnNameInGcc(word, code) ? `${code.slice(0, at)} ::${code.slice(at)}` : withFilledArray(code, at);
}

/** Parameters that rename those of the student's variables that the linker has named in `messages`. */
export function renamings(messages: string): string[] {
  const mentioned = messages.split(/\s+/);
  return EVERYDAY_NAMES.split(" ").flatMap((name) => (mentioned.includes(name) ? [`-D${name}=rps_own_${name}`] : []));
}

/** Gives undefined if there is nothing new to try. Every line keeps its number. */
export function repaired(before: Repaired, messages: string): Repaired | undefined {
  const [decoder, encoder] = [new TextDecoder("utf-8", { ignoreBOM: true }), new TextEncoder()];
  const after = { ...before, files: { ...before.files } };
  let hasChanged = false;
  for (const { path, line, column } of errorPlaces(messages).filter(({ path }) => path in after.files)) {
    const code = decoder.decode(after.files[path]);
    const lines = code.split("\n").slice(0, line);
    const start = decoder.decode(encoder.encode(lines.pop()).subarray(0, column - 1));
    const at = [...lines, start].join("\n").length;
    const word = /^\w*/.exec(code.slice(at))?.[0] ?? "";
    const changed = repairedAt(code, at, word);
    after.usesExceptions ||= word === "try" || word === "throw";
    after.files[path] = encoder.encode(changed);
    hasChanged ||= changed !== code;
  }
  return hasChanged || after.usesExceptions !== before.usesExceptions ? after : undefined;
}
