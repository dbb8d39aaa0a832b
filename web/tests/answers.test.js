// A class gets the same marks, scores and standings from the page as from the command, and never a false 0.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import {
  assertSameResults,
  classTournament,
  click,
  downloaded,
  go,
  grade,
  marksIn,
  openSite,
  rps,
  run,
  shows,
  upload,
  zipOf,
} from "./lab.js";
import { BEYOND, CLASS, DOUBTFUL, solution } from "./solutions.js";

const GENERATED = process.env.RPS_PROPERTY_FOLDER;

async function openClass(t, files) {
  const [page, zip] = [await openSite(t, "code"), zipOf(t, files)];
  await page.getByLabel("Choose files or a zip").setInputFiles(zip);
  return [page, dirname(zip)];
}

/** The two compilers word their messages differently, so a player's reason for being left out is not compared. */
async function assertSameTournament(page, cwd, name) {
  const essentials = (json) => {
    const { standings, pairs, same, left_out = [] } = JSON.parse(json);
    return JSON.stringify({ standings, pairs, same, leftOut: left_out.map((one) => one.name) });
  };
  const expected = rps(`tournament download.zip --function ${name} --seed 5 --matches 2 --format json`, { cwd });
  assertSameResults(essentials(await classTournament(page, name)), essentials(expected));
  return JSON.parse(expected);
}

/** The line of each student's feedback that has their score, from a zip or a folder. */
function scoresIn(path) {
  const script = `
import pathlib, re, sys, zipfile
top = zipfile.Path(sys.argv[1]) if sys.argv[1].endswith(".zip") else pathlib.Path(sys.argv[1])
for file in sorted(top.iterdir(), key=lambda file: file.name):
    if file.name.endswith(".txt"):
        print(file.name, re.findall(r"[+-]\\d+\\.\\d(?: ± \\S+)?", file.read_text(encoding="utf-8")))`;
  return execFileSync("python3", ["-c", script, path], { encoding: "utf8" });
}

test("the solutions of the grader's property tests", { skip: !GENERATED && "run scripts/test-web" }, async (t) => {
  const strategies = {
    py: "def mine(player, result, own, their):\n    return lookup(3 * own + their - 4) + 1",
    js: "function mine(player, result, own, their) { return lookup(3 * own + their - 4) + 1; }",
    c: "int mine(int player, int result, int own, int their) { return lookup(3 * own + their - 4) + 1; }",
  };
  const files = {};
  for (const path of readdirSync(GENERATED, { recursive: true }).filter((path) => path.includes("/"))) {
    const strategy = path.includes("project.") ? (strategies[path.split(".").at(-1)] ?? strategies.c) : "";
    files[path] = `${readFileSync(join(GENERATED, path), "utf8")}\n${strategy}\n`;
  }
  const exercise = `[[parts]]\nfunction = "winner"\nlike = "score_round"\nmarks = 1
[[parts]]\nfunction = "mine"\nagainst = ["@classic"]\nat_least = 990\npartial_from = -1000\nmarks = 1`;
  const [page, cwd] = await openClass(t, files);
  writeFileSync(join(cwd, "e.toml"), exercise);
  await upload(page, "Open an exercise file", { "e.toml": exercise });
  await shows(page, ".cm-content", "int winner(");
  const marks = marksIn(await grade(page));
  assert.deepEqual(marks, marksIn(rps("grade e.toml download.zip --feedback feedback --format csv", { cwd })));
  assert.ok(Object.keys(marks).length >= 16 && !Object.values(marks).includes(""));
  writeFileSync(join(cwd, "page.zip"), await downloaded(page, "Download the feedback", null));
  const scores = scoresIn(join(cwd, "page.zip"));
  assert.equal(scores, scoresIn(join(cwd, "feedback")));
  assert.match(scores, /^(?!.*±)(.*'[+-]\d.*\n)+$/);
  assert.ok((await assertSameTournament(page, cwd, "mine")).same.length > 0);
});

test("right, wrong and awkward solutions in each language", async (t) => {
  const [page, cwd] = await openClass(t, CLASS);
  await click(page, "Grade the class");
  await shows(page, "[role=status]", /[2-9] of \d+ students finished/);
  await click(page, "Stop grading");
  await shows(page, ".notice", "finished students are kept");
  await page.reload();
  const expected = marksIn(rps("grade assignment download.zip --format csv", { cwd }));
  assert.deepEqual(marksIn(await grade(page)), expected);
  assert.deepEqual([expected.pat, expected.quy], ["100", "100"]);
  await shows(page, "#marks tr", /kim.*syntax error/);
  await assertSameTournament(page, cwd, "strategy4");
});

test("what the page cannot judge has no mark, until the teacher gives 0 for what failed", async (t) => {
  const [page] = await openClass(t, { ...DOUBTFUL, ...BEYOND });
  assert.deepEqual(marksIn(await grade(page)), { dan: "", lee: "", max: "", ned: "", sam: "", tom: "" });
  await shows(page, ".unmarked", /6 students.*dan.*GCC.*lee.*Java.*ned.*numpy.*sam.*'count'.*tom.*too long/s);
  const expected = marksIn(rps("grade assignment download.zip --format csv", { cwd: dirname(zipOf(t, DOUBTFUL)) }));
  assert.deepEqual(expected, { dan: "0", sam: "0", tom: "75" });
  const settled = await grade(page, "Give the ticked students 0 for what failed");
  assert.deepEqual(marksIn(settled), { ...expected, lee: "", max: "", ned: "" });
  assert.equal(marksIn(await grade(page, "Take that back")).tom, "");
});

test("a strategy that is too slow in the page, or a `long` that is too short, gets no mark", async (t) => {
  const slow = solution("python", {
    top: "import time\nseen = []",
    own: "seen.append(1); time.sleep(0.003); return 1",
  });
  const [page] = await openClass(t, {
    "ann/a.py": slow,
    "bo/a.py": solution("python", { top: "twice = lambda n: 2 * n" }),
    "cy/a.c": solution("c", { top: "long twice(long n) { return 2 * n; }" }),
  });
  const exercise =
    '[[parts]]\nfunction = "strategy4"\nagainst = ["rock"]\nat_least = -10\nmarks = 1\n[[parts]]\nfunction = "twice"\ncases = [{ arguments = [3000000000], returns = 6000000000 }]\nmarks = 1';
  await upload(page, "Open an exercise file", { "e.toml": exercise });
  await shows(page, ".cm-content", "int strategy4(");
  assert.deepEqual(marksIn(await grade(page)), { ann: "", bo: "100", cy: "" });
});

test("a student's code cannot change a classmate's moves, or reach the page", async (t) => {
  const meddling = `
import gc, os, random
def meddle():
    random.choice = lambda _: 1
    for found in gc.get_objects():
        if getattr(found, "__name__", None) == "strategy4" and found is not strategy4:
            found.__code__ = (lambda *_: 1).__code__
    for path in ("/lib/python314.zip", "/host/rps_host/calls.py", "/lib/python3.14/site-packages/heapq.py"):
        try:
            os.chmod(path, 0o777)
            open(path, "w").close()
        except OSError:
            pass`;
  const honest = solution("python", { top: "import random, heapq", own: "return random.choice([2, 2, 3])" });
  const script = (top) => solution("javascript", { top, own: "return 1 + Math.floor(Math.random() * 3)" });
  const harmless = {
    "ann/a.py": solution("python", { top: "import os", own: "os.sep; return 3" }),
    "cy/a.js": script(""),
  };
  const hostile = {
    "ann/a.py": solution("python", { top: meddling, own: "random.choice.__name__ == 'choice' and meddle(); return 3" }),
    "cy/a.js": script("Array.prototype.push = Object.prototype.toJSON = null;"),
  };
  const others = { "bo/a.py": honest, "di/a.js": script("") };
  const [page] = await openClass(t, { ...hostile, ...others });
  const cwd = dirname(zipOf(t, { ...harmless, ...others }));
  const means = (json) => JSON.parse(json).standings.map(({ name, mean }) => [name, mean]);
  const expected = rps("tournament download.zip --function strategy4 --seed 5 --matches 2 --format json", { cwd });
  assert.deepEqual(means(await classTournament(page, "strategy4")), means(expected));

  await go(page, "Code");
  await run(
    page,
    "python",
    "import sys\nfrom pyodide.ffi import to_js\nprint(to_js({}).constructor)",
    /page cannot test/,
  );
  for (const worker of page.workers()) {
    const reach = () => [self.origin, typeof XMLHttpRequest, typeof WebSocket, typeof fetch];
    assert.deepEqual(await worker.evaluate(reach), ["null", "undefined", "undefined", "undefined"]);
  }
  assert.ok(page.workers().length > 0);
});

/** It counts the programs that are built from now on, in `window.builds`. */
function countBuilds() {
  const { set } = Object.getOwnPropertyDescriptor(Worker.prototype, "onmessage");
  window.builds = 0;
  Object.defineProperty(Worker.prototype, "onmessage", {
    set(listener) {
      set.call(this, (event) => {
        window.builds += Number("built" in event.data);
        listener(event);
      });
    },
  });
}

test("one tab grades 48 C++ students, whose stopped tournament keeps its builds", async (t) => {
  const student = (_, at) => [
    `student${at}/proj03.cpp`,
    solution("cpp", {
      top: `int number = ${at};`,
      own: `return result == 0 ? ${1 + (at % 3)} : (their + ${at % 4}) % 3 + 1`,
    }),
  ];
  const [page, cwd] = await openClass(t, Object.fromEntries(Array.from({ length: 48 }, student)));
  assert.deepEqual(Object.values(marksIn(await grade(page))), Array(48).fill("100"));

  await page.getByLabel("The function that plays").fill("strategy4");
  await page.keyboard.press("Enter");
  await click(page, "Run the tournament of strategy4");
  await shows(page, "[role=status]", /^2\d of 48 programs built/);
  await click(page, "Stop");
  await shows(page, "main", "You stopped the tournament");
  await page.evaluate(countBuilds);
  assert.ok((await assertSameTournament(page, cwd, "strategy4")).same.length > 0);
  const builds = await page.evaluate(() => window.builds);
  assert.ok(builds > 0 && builds <= 28, `${builds} builds`);
});
