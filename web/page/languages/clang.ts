// Compiles C and C++ with Clang. The library gives the arguments that it would give GCC.

import { commands, Exit, type Tree } from "@yowasp/clang";

/** GCC's <iostream> declares these too, so students' code often relies on them. */
const IOSTREAM = "iostream string cctype cstdio cstdlib ctime";
const EVERYTHING = `${IOSTREAM} algorithm array bitset cassert chrono climits cmath complex cstdint cstring deque fstream \
functional iomanip iterator limits list map memory numeric optional queue random set sstream stack tuple unordered_map \
unordered_set utility vector`;

/** Clang refuses some things that GCC only warns of. */
const AS_GCC = {
  c: "-std=gnu17 -Wno-error=implicit-function-declaration -Wno-error=implicit-int -Wno-error=int-conversion \
-Wno-error=incompatible-pointer-types -Wno-error=incompatible-function-pointer-types -Wno-error=return-mismatch",
  "c++":
    "-std=gnu++17 -Wno-error=register -Wno-error=return-mismatch -Wno-vla-cxx-extension -fno-exceptions \
-fno-strict-return -D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES",
};
/** These flags make the compiled code call the checks in runtime.c. */
const CHECKS =
  "-Xclang -fsanitize=null -Xclang -fsanitize-coverage-type=2 -Xclang -fsanitize-coverage-trace-pc \
-Xclang -fsanitize-coverage-no-prune";
/** 512 MB in all, and a stack of 8 MB at the bottom, so that running past its end is a crash. */
const LINKER =
  "-Wl,--max-memory=536870912,-z,stack-size=8388608,--stack-first,--strip-all,--wrap=malloc,--wrap=calloc,\
--wrap=realloc,--wrap=free -lc-printscan-long-double";

/** How Clang reports that too many files are open. */
const OUT_OF_FILES = /error: .*open .*: Out of memory/;

/** Compiler errors that mean this compiler or WASI lacks a feature, though the code may well be correct. */
const LIMITS: [RegExp, string][] = [
  [/with exceptions disabled|undefined symbol: __cxa_(throw|allocate)/, "It uses C++ exceptions (`try` or `throw`)."],
  [
    /'((bits|ext|sys)\/\S*|termios.h|n?curses.h)' file not found|WASI lacks|wasm lacks|_WASI_EMULATED/,
    "It includes a header file that Linux has but the page does not.",
  ],
  [
    /(symbol:|identifier|named) '?(fork|popen|pipe|exec[lv]p?|pthread_\w+|thread|mutex)\b/,
    "It uses threads or other programs.",
  ],
  [OUT_OF_FILES, "It needs more open files than the page's compiler allows."],
  [/maximum memory too small/, "Its variables take more than 512 MB."],
  [
    /is ambiguous[\s\S]*include\/c\+\+\/v1\/__(?!ios|utility)\S* note: candidate found by name lookup/,
    "It gives a variable a name that the page's C++ library uses too.",
  ],
];

export interface Compiled {
  program?: Uint8Array;
  messages: string;
  /** Why the page cannot compile it, if that is no fault of the code. */
  limit?: string;
}

function words(text: string): string[] {
  return text.split(" ");
}

function includes(headers: string): string {
  return words(headers)
    .map((header) => `#include <${header}>\n`)
    .join("");
}

function clang(language: "c" | "c++", parameters: string[], files: Tree): { output?: Uint8Array; messages: string } {
  const [decoder, printed] = [new TextDecoder(), [] as string[]];
  const hear = (bytes: Uint8Array | null): unknown => bytes && printed.push(decoder.decode(bytes, { stream: true }));
  const options = { stdout: hear, stderr: hear, synchronously: true, decodeASCII: false };
  const all = [...words(AS_GCC[language]), "-fno-color-diagnostics", ...parameters, "-o", "/output"];
  try {
    const after = commands[language === "c" ? "clang" : "clang++"](all, files, options) as Tree;
    return { output: after.output as Uint8Array, messages: printed.join("") };
  } catch (error) {
    if (error instanceof Exit) {
      return { messages: printed.join("") };
    }
    throw error;
  }
}

const headers = { "iostream.h": includes(IOSTREAM), bits: { "stdc++.h": includes(EVERYTHING) } };

function made(language: "c" | "c++", parameters: string, files: Tree): Uint8Array {
  const { output, messages } = clang(language, words(parameters), files);
  if (!output) {
    throw new Error(messages);
  }
  return output;
}

function precompile(header: string): Uint8Array {
  return made("c++", `${CHECKS} -fpch-instantiate-templates -Xclang -fno-pch-timestamp -x c++-header /rps/${header}`, {
    rps: headers,
  });
}

/** Builds the files that every compilation uses. This runs when the site is built, so no student waits for it. */
export async function prebuild(sources: Tree): Promise<Record<string, Uint8Array>> {
  await commands.clang(undefined, {}, { fetchProgress: () => {} });
  return {
    "first.o": made("c", "-c -DDATA=rps_first_data -DZERO=rps_first_zero marker.c", sources),
    "last.o": made("c", "-c -DDATA=rps_last_data -DZERO=rps_last_zero marker.c", sources),
    "runtime.o": made("c", "-c -O2 -fno-builtin -Wall -Werror -Wno-deprecated-declarations runtime.c", sources),
    "iostream.pch": precompile("iostream.h"),
  };
}

export type Compiler = (language: "c" | "c++", parameters: string[], files: Tree, source: string) => Compiled;

export async function start(prebuilt: Record<string, Uint8Array>): Promise<Compiler> {
  await commands.clang(undefined, {}, { fetchProgress: () => {} });
  const own: Tree = { ...headers, ...prebuilt };
  return (language, parameters, files, source) => {
    const header =
      language === "c" ? undefined : ["bits/stdc++.h", "iostream"].find((name) => source.includes(`<${name}>`));
    if (header === "bits/stdc++.h") {
      own["everything.pch"] ??= precompile(header);
    }
    const [pch, plain] = header === "iostream" ? ["iostream.pch", "iostream.h"] : ["everything.pch", "bits/stdc++.h"];
    const translated = parameters.flatMap((word) =>
      word === "-fsanitize=return" ? ["-Xclang", word] : /^-f(max-errors|sanitize)/.test(word) ? [] : [word],
    );
    const before = words(`${CHECKS} -ferror-limit=5 -isystem /rps /rps/first.o`);
    const after = words(`-x none /rps/last.o /rps/runtime.o ${LINKER}`);
    const build = (...first: string[]): ReturnType<typeof clang> =>
      clang(language, [...before, ...first, ...translated, ...after], { ...files, rps: own });
    const quick = header ? build("-include-pch", `/rps/${pch}`) : build();
    // Clang never closes a header that it skips as precompiled, and WASI allows only 128 open files. So code with a
    // large header such as <vector> must be built the slow way.
    const { output, messages } =
      header && OUT_OF_FILES.test(quick.messages) ? build("-include", `/rps/${plain}`) : quick;
    return { program: output, messages, limit: output ? undefined : LIMITS.find(([sign]) => sign.test(messages))?.[1] };
  };
}
