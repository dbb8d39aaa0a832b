// Prints, as JSON, what the page takes over the job that the argument names: `tournament`, `runs` or `class`.
// CHROMIUM and RPS name the two programs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { browser, click, folderWith, open, openSite, rps, shows, write, zipOf } from "./lab.js";
import { solution } from "./solutions.js";

const STUDENTS = 150;

const cleanUps = [];
const run = { after: (cleanUp) => cleanUps.push(cleanUp) };
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

async function timed(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** From a change of the menu for a loss to the first frame that shows the new score. */
async function timeEdit(menu, word) {
  const [score, began] = [document.querySelector(".score"), performance.now()];
  const before = score.textContent;
  menu.value = word;
  menu.dispatchEvent(new Event("change"));
  while (score.textContent === before) {
    await new Promise(requestAnimationFrame);
  }
  return (performance.now() - began) / 1000;
}

async function tournamentAndEdits() {
  const page = await open(run, "tournament");
  await page.getByLabel("mine", { exact: true }).uncheck();
  await page.getByLabel("Seed").fill("1");
  const tournament = await timed(async () => {
    await click(page, "Run the tournament");
    await page.waitForFunction(() => document.querySelector("#results"), null, { timeout: 0 });
  });
  await page.getByRole("link", { name: "Build" }).click();
  const edits = [];
  for (let count = 0; count < 20; count++) {
    // The strategy becomes stick-or-switch and stick-or-win in turn.
    edits.push(
      await page
        .getByLabel("After a loss")
        .first()
        .evaluate(timeEdit, count % 2 ? "beat" : "copy"),
    );
  }
  return { tournament, edit: median(edits), slowestEdit: Math.max(...edits) };
}

const CONTAINERS = {
  top: "#include <map>\n#include <string>\n#include <vector>",
  bodies: {
    0: `std::vector<std::string> names = {"", "rock", "paper", "scissors"};
    std::map<std::string, int> next = {{"rock", 2}, {"paper", 3}, {"scissors", 1}};
    return next[names[previous_play]];`,
  },
};

/** The seconds of the first Run, which loads the language, and the medians of five more and of `rps check`. */
async function runs(language, label, name, parts) {
  const [page, inPage, native] = [await openSite(run, "code"), [], []];
  await page.getByLabel("Language").selectOption(label);
  await shows(page, ".cm-content", { cpp: "iostream", python: "import sys", javascript: "function main" }[language]);
  for (let count = 0; count < 6; count++) {
    // Each text is new, so that nothing is taken from an earlier build.
    const text = solution(language, { ...parts, own: `return (their + ${3 * count}) % 3 + 1` });
    const cwd = folderWith(run, { [name]: text });
    await write(page, text);
    inPage.push(
      await timed(async () => {
        await click(page, "Run");
        await page.waitForFunction(() => document.querySelector("#checkup:not(.old) .parts"));
      }),
    );
    assert.match(await page.locator("#checkup").textContent(), /Every part is right/);
    native.push(await timed(() => rps(`check ${name}`, { cwd })));
  }
  await page.close();
  return { first: inPage[0], page: median(inPage.slice(1)), command: median(native.slice(1)) };
}

async function allRuns() {
  return {
    "C++": await runs("cpp", "C++", "proj03.cpp"),
    "C++ that uses containers": await runs("cpp", "C++", "proj03.cpp", CONTAINERS),
    Python: await runs("python", "Python", "proj03.py"),
    JavaScript: await runs("javascript", "JavaScript", "proj03.js"),
  };
}

/** What the browser's largest process holds, which is the tab with its workers. */
function megabytes() {
  const sizes = execFileSync("ps", ["-C", "chromium", "-o", "rss="], { encoding: "utf8" }).trim().split(/\s+/);
  return Math.round(Math.max(...sizes) / 1024);
}

/** It runs inside the page, and notes when each count of students is first shown. */
function noteCounts() {
  window.shownAt = [];
  new MutationObserver(() => {
    const [, count] = /(\d+) of \d+ (students finished|programs built)/.exec(document.body.textContent) ?? [];
    window.shownAt[count] ??= performance.now() / 1000;
  }).observe(document.body, { characterData: true, childList: true, subtree: true });
}

/** Presses `button`, and watches until `result` is there. `peaks` has the most memory in each third of the class. */
async function watchClass(page, button, result) {
  const peaks = [0, 0, 0];
  await page.evaluate(noteCounts);
  const seconds = await timed(async () => {
    await click(page, button);
    while ((await page.locator(result).count()) === 0) {
      const third = Math.min(Math.floor((3 * (await page.evaluate(() => shownAt.length))) / STUDENTS), 2);
      peaks[third] = Math.max(peaks[third], megabytes());
      await page.waitForTimeout(500);
    }
  });
  const at = await page.evaluate(() => shownAt);
  // The last counts may never be shown, since the results take their place.
  return { seconds, peaks, secondTen: at[20] - at[10], lastTen: at.at(-1) - at.at(-11) };
}

async function wholeClass() {
  const headers = ["", "#include <string>", "#include <cstdlib>\n#include <ctime>", "#include <cmath>", ""];
  const student = (_, at) => {
    const own = `return result == ${at % 3} ? ${1 + ((at % 50) % 3)} : (${at % 2 ? "own" : "their"} + ${at % 5}) % 3 + 1`;
    return [`student${at}/proj03.cpp`, solution("cpp", { top: `${headers[at % 5]}\nint number = ${at};`, own })];
  };
  const zip = zipOf(run, Object.fromEntries(Array.from({ length: STUDENTS }, student)));
  const page = await openSite(run, "code");
  await page.getByLabel("Choose files or a zip").setInputFiles(zip);
  const grading = await watchClass(page, "Grade the class", "#marks");
  assert.equal(await page.getByRole("cell", { name: "100", exact: true }).count(), STUDENTS);
  await page.getByLabel("The function that plays").fill("strategy4");
  await page.getByRole("link", { name: "Tournament" }).click();
  const tournament = await watchClass(page, "Run the tournament", "#results");
  await page.close();
  grading.command = await timed(() => rps(`grade assignment ${zip} --jobs 1`));
  return { grading, classTournament: tournament };
}

console.log(
  JSON.stringify(await { tournament: tournamentAndEdits, runs: allRuns, class: wholeClass }[process.argv[2]]()),
);
await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
await browser.close();
