// Prints, as JSON, the seconds that the page takes over a tournament, an edit and Run. With the argument `class`, it
// prints the megabytes that the browser holds while it grades a class. CHROMIUM and RPS name the two programs.

import { execFileSync } from "node:child_process";
import { browser, click, folderWith, open, openSite, rps, shows, write, zipOf } from "./lab.js";
import { solution } from "./solutions.js";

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

/** The page's time and the command's. The first Run loads the language, and is not counted. */
async function runs(language, label, name) {
  const [page, inPage, native] = [await openSite(run, "code"), [], []];
  await page.getByLabel("Language").selectOption(label);
  await shows(page, ".cm-content", language === "cpp" ? "iostream" : "import sys");
  for (let count = 0; count < 6; count++) {
    // Each text is new, so that nothing is taken from an earlier build.
    const text = solution(language, { own: `return (their + ${3 * count}) % 3 + 1` });
    const cwd = folderWith(run, { [name]: text });
    await write(page, text);
    inPage.push(
      await timed(async () => {
        await click(page, "Run");
        await page.waitForFunction(() => document.querySelector("#checkup:not(.old) .parts"));
      }),
    );
    native.push(await timed(() => rps(`check ${name}`, { cwd })));
  }
  return [median(inPage.slice(1)), median(native.slice(1))];
}

/** The most that the browser's largest process holds in each third of a class of 150, and the seconds that it takes. */
async function classMemory() {
  const student = (_, at) => [`student${at}/proj03.cpp`, solution("cpp", { top: `int number = ${at};` })];
  const [page, peaks] = [await openSite(run, "code"), [0, 0, 0]];
  await page
    .getByLabel("Choose files or a zip")
    .setInputFiles(zipOf(run, Object.fromEntries(Array.from({ length: 150 }, student))));
  const seconds = await timed(async () => {
    await click(page, "Grade the class");
    while ((await page.locator("#marks").count()) === 0) {
      const [finished = "0"] = await page.getByText(/students? finished/).allTextContents();
      const sizes = execFileSync("ps", ["-C", "chromium", "-o", "rss="], { encoding: "utf8" }).trim().split(/\s+/);
      const third = Math.min(Math.floor(parseInt(finished, 10) / 50), 2);
      peaks[third] = Math.max(peaks[third], ...sizes.map((size) => Math.round(size / 1024)));
      await page.waitForTimeout(500);
    }
  });
  return { peaks, seconds };
}

const measured =
  process.argv[2] === "class"
    ? await classMemory()
    : {
        ...(await tournamentAndEdits()),
        cpp: await runs("cpp", "C++", "proj03.cpp"),
        python: await runs("python", "Python", "proj03.py"),
      };
console.log(JSON.stringify(measured));
await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
await browser.close();
