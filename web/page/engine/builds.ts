// Keeps what the compiler has built. It is kept outside the workers, so that it outlasts one that is stopped.

import type { Build, Files } from "./messages.ts";

const MOST_BYTES = 150e6;
/** Each Run of a student's own code leaves builds that the next edit makes useless. */
const MOST_FOR_A_FOLDER = 12;

/** The oldest come first. */
let builds: Build[] = [];

export function keepBuild(build: Build): void {
  const outdated = builds.filter(({ home }) => home === build.home).slice(0, 1 - MOST_FOR_A_FOLDER);
  builds = [...builds.filter((known) => !outdated.includes(known)), build];
  while (builds.reduce((sum, { program }) => sum + (program?.length ?? 0), 0) > MOST_BYTES) {
    builds.shift();
  }
}

/** The builds of any of these files. */
export function buildsOf(files: Files): Build[] {
  const paths = Object.keys(files).map((path) => `/${path}`);
  return builds.filter(({ home }) => paths.some((path) => path.startsWith(`${home}/`)));
}
