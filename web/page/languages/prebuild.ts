// Packs each language for the site: `node prebuild.mjs SITE` is run from the top of the repository.

/// <reference types="node" />

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { createTar, parseTar } from "nanotar";
import type { Manifest } from "../engine/messages.ts";
import { prebuild } from "./clang.ts";

const [CLANG, PYODIDE] = ["web/node_modules/@yowasp/clang/gen", "web/node_modules/pyodide"];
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

const resources = parseTar(readFileSync(`${CLANG}/llvm-resources.tar`)).filter(({ name }) => !UNUSED.test(name));
const manifest: Manifest = {
  clang: pack({
    "main.js": readFileSync("target/web/clang.js"),
    ...read(CLANG, /\.wasm$/),
    "llvm-resources.tar": createTar(
      resources.map(({ name, type, data }) => ({
        name,
        data: type === "file" ? (data ?? "") : undefined,
        attrs: { mtime: 0 },
      })),
    ),
    ...(await prebuild({ ...read("web/page/languages", /\.c$/), ...read("crates/bots/src/calls/c", /^calls\./) })),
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
