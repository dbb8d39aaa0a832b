// Compiles C and C++ with Clang. The library gives the arguments that it would give GCC.

import type { Files } from "../engine/messages.ts";
import type { OpenFile } from "../engine/process.ts";
import { errorPlaces, type Repaired, renamings, repaired } from "./gcc-dialect.ts";
import { Headers } from "./headers.ts";
import { type Compiled, Llvm } from "./llvm.ts";

/** Clang refuses some things that GCC only warns of. */
const AS_GCC = {
  c: "-std=gnu17 -Wno-error=implicit-function-declaration -Wno-error=implicit-int -Wno-error=int-conversion \
-Wno-error=incompatible-pointer-types -Wno-error=incompatible-function-pointer-types -Wno-error=return-mismatch",
  "c++":
    "-std=gnu++17 -Wno-error=register -Wno-error=return-mismatch -Wno-error=parentheses -Wno-error=non-pod-varargs \
-Wno-reserved-user-defined-literal -Wno-vla-cxx-extension -fno-exceptions -fno-strict-return \
-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES",
};
/** These flags make the compiled code call the checks in runtime.c. */
const CHECKS =
  "-Xclang -fsanitize=null,integer-divide-by-zero -Xclang -fsanitize-coverage-type=2 \
-Xclang -fsanitize-coverage-trace-pc -Xclang -fsanitize-coverage-no-prune \
-Xclang -fsanitize-ignorelist=/rps/unchecked -isystem /rps";
/** 512 MB in all, and a stack of 8 MB at the bottom, so that running past its end is a crash. */
const LINKER =
  "-Wl,--max-memory=536870912,-z,stack-size=8388608,--stack-first,--strip-all,--wrap=malloc,--wrap=calloc,\
--wrap=realloc,--wrap=free -lc-printscan-long-double";
/** The C++ library here cannot unwind the stack. So `try` builds, and only a call that does throw cannot be judged. */
const WITH_EXCEPTIONS = "-fexceptions -fignore-exceptions -Xclang -fno-validate-pch -Wl,--export=rps_may_catch";

/** Checking the whole C++ library would double the time of a build. `v[0]` on an empty vector has to crash, though. */
const UNCHECKED = "src:/usr/*\nsrc:*/__vector/vector.h=sanitize\n";

const PREBUILT = ["first.o", "last.o", "runtime.o", "containers.o", "iostream.pch"];
const MOST_REPAIRS = 3;

function words(text: string): string[] {
  return text.split(" ");
}

export class Compiler {
  private readonly headers: Headers;

  constructor(private readonly llvm: Llvm) {
    llvm.install("unchecked", new TextEncoder().encode(UNCHECKED));
    this.headers = new Headers(llvm, words(`${AS_GCC["c++"]} ${CHECKS}`));
  }

  /** Each `-include` among `given` names a standard header that the file starts with. */
  build(language: "c" | "c++", given: string[], files: Files): Compiled {
    const headers = this.headers.of(given.filter((_, at) => given[at - 1] === "-include"));
    const others = given.filter((word, at) => word !== "-include" && given[at - 1] !== "-include");
    const translated = others.flatMap((word) =>
      word === "-fsanitize=return" ? ["-Xclang", word] : /^-f(max-errors|sanitize)/.test(word) ? [] : [word],
    );
    const attempt = ({ files, usesExceptions }: Repaired, more: string[] = []): Compiled => {
      const parameters = [
        ...headers.parameters,
        ...["/rps/first.o", ...translated, "-x", "none", "/rps/last.o", "/rps/runtime.o", ...headers.objects],
        ...words(`${AS_GCC[language]} ${CHECKS} -ferror-limit=100 ${LINKER}`),
        ...(usesExceptions ? words(WITH_EXCEPTIONS) : []),
        ...more,
      ];
      return this.llvm.compile(language === "c" ? "clang" : "clang++", parameters, { ...files, ...headers.files });
    };
    let code: Repaired = { files, usesExceptions: false };
    let best = attempt(code);
    for (let repairs = 0; language === "c++" && best.ending === "refused" && repairs < MOST_REPAIRS; repairs++) {
      const next = repaired(code, best.messages);
      const result = next && attempt(next);
      if (!next || !result || errorPlaces(result.messages).length > errorPlaces(best.messages).length) {
        break;
      }
      [code, best] = [next, result];
    }
    const renaming = best.ending === "unlinked" ? renamings(best.messages) : [];
    const renamed = renaming.length > 0 ? attempt(code, renaming) : undefined;
    return renamed?.program ? renamed : best;
  }

  /** Builds the files that every compilation uses. This runs when the site is built, so no student waits for it. */
  prebuild(sources: Files): Files {
    const object = (parameters: string): Compiled =>
      this.llvm.compile("clang", words(`${AS_GCC.c} -c ${parameters}`), sources);
    const built = {
      "first.o": object("-DDATA=rps_first_data -DZERO=rps_first_zero marker.c"),
      "last.o": object("-DDATA=rps_last_data -DZERO=rps_last_zero marker.c"),
      "runtime.o": object("-O2 -fno-builtin -Wall -Werror -Wno-deprecated-declarations runtime.c"),
      ...this.headers.prebuild(),
    };
    const files: Files = {};
    for (const [name, { program, messages }] of Object.entries(built)) {
      if (!program) {
        throw new Error(messages);
      }
      files[name] = program;
    }
    return files;
  }
}

export async function start(open: OpenFile): Promise<Compiler> {
  const read = async (name: string): Promise<Uint8Array> => new Uint8Array(await open(name).arrayBuffer());
  const llvm = new Llvm(await WebAssembly.compileStreaming(open("llvm.core.wasm")), await read("llvm-resources.tar"));
  for (const name of PREBUILT) {
    llvm.install(name, await read(name));
  }
  return new Compiler(llvm);
}
