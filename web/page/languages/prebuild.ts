// Packs each language for the site: `node prebuild.mjs SITE` is run from the top of the repository.

/// <reference types="node" />

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { createTar, parseTar } from "nanotar";
import type { Manifest } from "../engine/messages.ts";
import { Compiler } from "./clang.ts";
import { Llvm } from "./llvm.ts";

const [CLANG, PYODIDE] = ["web/node_modules/@yowasp/clang/gen", "web/node_modules/pyodide"];
const QUICKJS = "web/node_modules/@jitl/quickjs-ng-wasmfile-release-sync/dist";
/** Headers for other processors and for C++03, and libraries that are never linked. */
const UNUSED = /intrin|__cxx03|^include\/(sanitizer|opencl|altivec|.*hexagon|hvx|cuda|__clang_|ppc_|arm_)|\.so$|^share/;

const site = process.argv[2];
mkdirSync(`${site}/languages`, { recursive: true });

function read(folder: string, wanted: RegExp, prefix = ""): Record<string, Uint8Array> {
  const names = readdirSync(folder).filter((name) => wanted.test(name));
  return Object.fromEntries(names.map((name) => [prefix + name, readFileSync(`${folder}/${name}`)]));
}

function tar(files: Record<string, Uint8Array>): Uint8Array {
  return createTar(Object.entries(files).map(([name, data]) => ({ name, data, attrs: { mtime: 0 } })));
}

/** A file is named after its contents, so a browser that has it never needs it again. */
function pack(files: Record<string, Uint8Array>): Manifest["clang"] {
  return Object.entries(files).map(([name, bytes]) => {
    const packed = gzipSync(bytes, { level: 9 });
    // With `.gz` at the end, some hosts would unpack the file on its way.
    const path = `languages/${basename(name)}.${createHash("sha256").update(bytes).digest("hex").slice(0, 12)}.bin`;
    writeFileSync(`${site}/${path}`, packed);
    return { name, path, bytes: packed.length };
  });
}

const compiler = readFileSync(`${CLANG}/llvm.core.wasm`);
const resources = parseTar(readFileSync(`${CLANG}/llvm-resources.tar`));
const used = resources.filter(({ name, type }) => type === "file" && !UNUSED.test(name));
const sysroot = tar(Object.fromEntries(used.map(({ name, data = new Uint8Array() }) => [name, data])));
const sources = { ...read("web/page/languages", /\.c$/), ...read("crates/bots/src/calls/c", /^calls\./) };
const manifest: Manifest = {
  clang: pack({
    "main.js": readFileSync("target/web/clang.js"),
    "llvm.core.wasm": compiler,
    "llvm-resources.tar": sysroot,
    ...new Compiler(new Llvm(new WebAssembly.Module(compiler), sysroot)).prebuild(sources),
  }),
  javascript: pack({
    "main.js": readFileSync("target/web/javascript.js"),
    "harness.js": readFileSync("target/web/harness.js"),
    "quickjs.wasm": readFileSync(`${QUICKJS}/emscripten-module.wasm`),
  }),
  python: pack({
    "main.js": readFileSync("target/web/python.js"),
    ...read(PYODIDE, /\.(wasm|zip)$/),
    "host.tar": tar({
      ...read("web/page/languages", /\.py$/),
      ...read("crates/bots/src/python/rps_host", /\.py$/, "rps_host/"),
      ...read("crates/bots/src/python/outline", /\.py$/, "outline/"),
    }),
  }),
};
console.log(`<script type="application/json" id="languages">${JSON.stringify(manifest)}</script>`);
