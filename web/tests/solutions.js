// Right, wrong and awkward solutions to the first exercise, made from the starter files.

import { rps } from "./lab.js";

const FOUR = "int player, int result, int own, int their";
const RIGHT = {
  c: [
    "return previous_play % 3 + 1;",
    "return previous_result == 3 - player ? opponent_previous_play : previous_play;",
    "return previous_result == 3 - player ? opponent_previous_play % 3 + 1 : previous_play;",
    "return (player1_play - player2_play + 3) % 3;",
  ],
  python: [
    "return previous_play % 3 + 1",
    "return opponent_previous_play if previous_result == 3 - player else previous_play",
    "return opponent_previous_play % 3 + 1 if previous_result == 3 - player else previous_play",
    "return (player1_play - player2_play) % 3",
  ],
};
const starters = Object.fromEntries(
  ["cpp", "c", "python", "javascript"].map((one) => [one, rps(`starter assignment --language ${one}`)]),
);

/** `bodies` replace the right ones, by their number. `own` is the body of `strategy4`, and `top` goes before the functions. */
export function solution(language, { bodies = {}, own = "return their", top = "" } = {}) {
  const isPython = language === "python";
  const all = Object.assign([...RIGHT[isPython ? "python" : "c"]], bodies);
  const text = starters[language].replace(/return -1.*/g, () => all.shift());
  if (language === "javascript") {
    return text.replace("\n\n", () => `\n${top}\nfunction strategy4(player, result, own, their) { ${own}; }\n`);
  }
  return isPython
    ? text.replace("import sys\n", `import sys\n${top}\ndef strategy4(player, result, own, their):\n    ${own}\n`)
    : text.replace(/#include.*/, (line) => `${line}\n${top}\nint strategy4(${FOUR}) { ${own}; }`);
}

/** By the name of the student. */
export const CLASS = {
  "ann/proj03.cpp": solution("cpp", {
    top: "#include <vector>\nusing namespace std;\nint count = 0;",
    own: "vector<int> beats{0, 2, 3, 1}; cout << their; return beats[their]",
  }),
  "bea/proj03.cpp": solution("cpp", {
    bodies: { 1: "return previous_result == 1 ? previous_play : opponent_previous_play;" },
    own: "static int n; return n++ / 2 % 3 + 1",
  }),
  "cal/proj03.cpp": `\ufeff${solution("cpp", { top: "// café\n#include <cstdlib>", bodies: { 0: "int *p = nullptr; return player == 1 ? *p : previous_play % 3 + 1;" }, own: "return rand() % 3 + 1" }).replaceAll("\n", "\r\n")}`,
  "eve/proj03.c": solution("c", { own: "return result == 0 ? own % 3 + 1 : their" }),
  "fay/proj03.c": solution("c", {
    top: "int seen[4];",
    bodies: { 3: "return 6 / (player1_play - player2_play);" },
    own: "seen[their]++; return seen[1] > seen[2] ? 2 : 3",
  }),
  "gus/proj03.c": solution("c", {
    top: '#include "rules.h"',
    bodies: { 0: "return up(previous_play);" },
    own: "return up(up(own))",
  }),
  "gus/rules.h": "int up(int move);",
  "gus/rules.c": "int up(int move) { return move % 3 + 1; }",
  "hal/proj03.py": solution("python", { own: "print(own); return {1: 2, 2: 3, 3: 1}[own]" }),
  "ida/proj03.py": solution("python", {
    top: "import random",
    bodies: { 1: "return [0, 1, 2][previous_play]" },
    own: "return random.choices([1, 2, 3], [3, 1, 1])[0]",
  }),
  "jon/proj03.py": solution("python", {
    top: "from helper import seen",
    bodies: { 3: "return 'tie'" },
    own: "seen.append(their); return seen[len(seen) // 2]",
  }),
  "jon/helper.py": "seen = []",
  "kim/proj03.py": solution("python", { bodies: { 0: "return (" } }),
  "lou/proj03.js": solution("javascript", {
    top: "const BEATS = new Map([[1, 2], [2, 3], [3, 1]]);",
    own: "console.log(own); return [their].map((move) => BEATS.get(move))[0]",
  }),
  "mia/proj03.js": solution("javascript", {
    top: "const next = (() => { let calls = 0; return () => calls++; })();",
    bodies: { 2: "return undefined.move;" },
    own: "return next() > 40 ? own : their",
  }),
  "noa/proj03.js": solution("javascript", { own: "return 1 + Math.floor(Math.random() * 3)" }),
  "oli/proj03.js": solution("javascript", { top: "const seen = { n: 0 };", own: "return ++seen.n > 40 ? own : their" }),
  // GCC builds these, and Clang by itself does not.
  "pat/proj03.cpp": solution("cpp", {
    top: "using namespace std;\nenum { tie, win, loss };\nint count = 0;",
    bodies: { 0: "int n = 4; int next[n] = {0, 2, 3, 1}; return next[previous_play + count];" },
    own: "switch (result) { case tie: return own % 3 + 1; } return result > 5 ? 1 :tie + their",
  }),
  "quy/proj03.cpp": solution("cpp", {
    bodies: { 0: "try { return previous_play % 3 + 1; } catch (std::exception &error) { return *error.what(); }" },
  }).replace("int main(", "main("),
  "rae/proj03.cpp": solution("cpp", {
    bodies: { 0: 'return player == 1 ? std::stoi("rock") : previous_play % 3 + 1;' },
  }),
};

/** These fail in the page, and the page cannot know that they fail in the command too. They do. */
export const DOUBTFUL = {
  "dan/proj03.cpp": solution("cpp", { bodies: { 2: "return previous_play" } }),
  "sam/proj03.cpp": solution("cpp", {
    top: "#include <algorithm>\nusing namespace std;\nint count;",
    own: "return count",
  }),
  "tom/proj03.c": solution("c", { bodies: { 1: "for (;;);" } }),
};

/** The command can grade these, and the page cannot. */
export const BEYOND = {
  "lee/Proj03.java": rps("starter assignment --language java"),
  "max/proj03": "#!/bin/sh\necho 1\n",
  "ned/proj03.py": solution("python", { top: "import numpy", bodies: { 0: "return numpy.add(previous_play % 3, 1)" } }),
};
