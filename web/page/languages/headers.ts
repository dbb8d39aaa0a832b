// Precompiled headers. Without them, Clang in WebAssembly takes seconds over each C++ file.
//
// A file gets only the headers that it includes, since one that forgets an `#include` must fail here as with GCC.

import type { Files } from "../engine/messages.ts";
import type { Compiled, Llvm } from "./llvm.ts";

/** GCC's <iostream> declares these too, so students' code often relies on them. */
const WITH_IOSTREAM = ["string", "cctype", "cstdio", "cstdlib", "ctime"];
const EVERYTHING = `iostream algorithm array bitset cassert chrono climits cmath complex cstdint cstring deque fstream \
functional iomanip iterator limits list map memory numeric optional queue random set sstream stack tuple unordered_map \
unordered_set utility vector`;

/** Code that uses each container as beginners do, so that its templates are compiled once, into containers.o. */
const CONTAINERS: Record<string, string> = {
  map: `template <class K, class V> void rps_use_map(K key, V value) {
    std::map<K, V> full = {{key, value}}, empty;
    const std::map<K, V> copy = full;
    full[key] = full[K(key)] = full.at(key) = copy.at(key);
    for (auto &pair : full) if (full.count(key) && full.find(key) != full.end()) value = pair.second;
  }
  inline void rps_use_maps() {
    rps_use_map(0, 0), rps_use_map('a', 0), rps_use_map(std::string(), 0), rps_use_map(0, std::string());
  }`,
  vector: `template <class T> void rps_use_vector(T value) {
    std::vector<T> listed = {value}, sized(1), filled(1, value), empty;
    const std::vector<T> copy = listed;
    empty.push_back(value), empty.push_back(T(value)), empty.pop_back(), empty.clear(), empty = listed;
    listed[0] = listed.at(0) = listed.front() = listed.back() = copy[0];
    for (T &item : listed) if (listed.size() && !listed.empty()) value = item;
  }
  inline void rps_use_vectors() { rps_use_vector(0), rps_use_vector('a'), rps_use_vector(std::string()); }`,
};

const MOST_KEPT = 8;

/** What a compilation needs to start from some precompiled headers. */
export interface Precompiled {
  parameters: string[];
  files: Files;
  /** What has to be linked with the program. */
  objects: string[];
}

const NONE: Precompiled = { parameters: [], files: {}, objects: [] };
const IOSTREAM: Precompiled = { ...NONE, parameters: ["-include-pch", "/rps/iostream.pch"] };

function includes(headers: string[]): string {
  return headers.map((header) => `#include <${header}>\n`).join("");
}

function containersText(names: string[]): string {
  return names.map((name) => `#include <${name}>\n${CONTAINERS[name]}\n`).join("");
}

export class Headers {
  /** The most recently used come last. */
  private readonly kept = new Map<string, Precompiled>();

  /** `flags` are those that C++ is compiled with. */
  constructor(
    private readonly llvm: Llvm,
    private readonly flags: string[],
  ) {
    const texts = {
      iostream: `#pragma once\n#include_next <iostream>\n${includes(WITH_IOSTREAM)}`,
      "base.h": includes(["iostream"]),
      "bits/stdc++.h": includes(EVERYTHING.split(" ")),
    };
    for (const [name, text] of Object.entries(texts)) {
      llvm.install(name, new TextEncoder().encode(text));
    }
  }

  /** Each layer is built on the one before: <iostream>, then the containers, and then the other headers. */
  of(headers: string[]): Precompiled {
    const hasEverything = headers.includes("bits/stdc++.h");
    let [layers, others] = [NONE, [...new Set(headers)].toSorted()];
    if (hasEverything || headers.includes("iostream")) {
      const containers = Object.keys(CONTAINERS).filter((name) => hasEverything || headers.includes(name));
      layers = containers.length > 0 ? this.containers(containers) : IOSTREAM;
      others = others.filter((header) => !["iostream", ...WITH_IOSTREAM, ...containers].includes(header));
    }
    return others.length > 0 ? this.layer("others", includes(others), layers) : layers;
  }

  /** Builds the files that take too long to build in the page. */
  prebuild(): Record<string, Compiled> {
    const iostream = this.precompile("/rps/base.h", NONE);
    iostream.program && this.llvm.install("iostream.pch", iostream.program);
    const { files } = this.containers(Object.keys(CONTAINERS));
    const containers = this.llvm.compile("clang++", [...this.flags, "-w", "-c", "/containers.pch"], files);
    return { "iostream.pch": iostream, "containers.o": containers };
  }

  private containers(names: string[]): Precompiled {
    const layer = this.layer("containers", containersText(names), IOSTREAM, ["-fpch-codegen"]);
    return { ...layer, objects: ["/rps/containers.o"] };
  }

  private layer(name: string, text: string, below: Precompiled, flags: string[] = []): Precompiled {
    const key = JSON.stringify([text, below.parameters, new TextDecoder().decode(below.files["/containers.h"])]);
    let layer = this.kept.get(key);
    if (!layer) {
      const files = { ...below.files, [`/${name}.h`]: new TextEncoder().encode(text) };
      const { program } = this.precompile(`/${name}.h`, { ...below, files }, flags);
      const parameters = ["-include-pch", `/${name}.pch`];
      // If a header is missing, the compiler will say so at the student's own line.
      layer = program ? { ...below, parameters, files: { ...files, [`/${name}.pch`]: program } } : below;
    }
    this.kept.delete(key);
    this.kept.set(key, layer);
    this.kept.size > MOST_KEPT && this.kept.delete(this.kept.keys().next().value ?? "");
    return layer;
  }

  private precompile(header: string, { parameters, files }: Precompiled, flags: string[] = []): Compiled {
    const always = ["-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp", "-x", "c++-header"];
    return this.llvm.compile("clang++", [...this.flags, ...flags, ...parameters, ...always, header], files);
  }
}
