// A class is a list of students, which a teacher adds to, replaces in and removes from.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertAccessible, click, drop, go, grade, marksIn, openSite, shows, upload, zipOf } from "./lab.js";
import { solution } from "./solutions.js";

const RIGHT = solution("javascript");
const WRONG = solution("javascript", { bodies: { 0: "return 0;" } });
const zip = (t, files) => readFileSync(zipOf(t, files));

/** It counts how often a student's work is tested, in `window.tested`. */
function countTests() {
  const { postMessage } = Worker.prototype;
  window.tested = 0;
  Worker.prototype.postMessage = function (task) {
    window.tested += Number(task.request?.startsWith('{"kind":"test"') === true && !task.language);
    return postMessage.call(this, task);
  };
}

test("a newer download replaces the older, sections join, and only what has changed is graded", async (t) => {
  const page = await openSite(t, "code");
  await page.evaluate(countTests);
  const first = { "leeann_11_501_p.js": WRONG, "raybo_12_502_p.js": WRONG, "kimcy_13_503_p.js": RIGHT };
  const newer = { "leeann_11_601_p-1.js": RIGHT, "raybo_12_502_p.js": WRONG, "kimcy_13_503_p.js": RIGHT };
  await drop(page, ".drop", { "submissions.zip": zip(t, first) });
  assert.deepEqual(marksIn(await grade(page)), { kimcy: "100", leeann: "75", raybo: "75" });
  await drop(page, ".drop", { "submissions (1).zip": zip(t, newer) });
  await shows(page, ".drop", "Added: 0 students. Replaced: the work of 1 student.");
  await drop(page, ".drop", { "submissions.zip": zip(t, first) });
  await shows(page, ".drop", "already has later work by leeann");
  await drop(page, ".drop", { "submissions.zip": zip(t, { "leeann_21_701_p.js": WRONG, "foxdi_22_702_p.js": RIGHT }) });
  await shows(page, ".drop", "5 students:");
  const all = { foxdi: "100", kimcy: "100", leeann: "100", "leeann (21)": "75", raybo: "75" };
  assert.deepEqual(marksIn(await grade(page)), all);
  assert.equal(await page.evaluate(() => window.tested), 6);

  await drop(page, ".drop", { "p.js": RIGHT });
  await shows(page, ".notices", "could be the work of several students");
  await page.getByText("5 students:").click();
  await upload(page, "Replace the work of raybo", { "p.js": RIGHT });
  await shows(page, ".notices", "The work of raybo is now p.js");
  await upload(page, "Add the gradebook", { "book.csv": 'Student,ID,Week (7)\nPoints Possible,,10\n"Ray, Bo",12,\n' });
  await shows(page, ".picker", "book.csv");
  assert.equal(marksIn(await grade(page)).raybo, "100");
  await click(page, "Remove kimcy");
  const { kimcy, ...rest } = { ...all, raybo: "100" };
  assert.deepEqual(marksIn(await grade(page, "Remove")), rest);
  assert.equal(await page.evaluate(() => window.tested), 7);
  await page.setViewportSize({ width: 320, height: 640 });
  await assertAccessible(page, "a class");
});

test("two sections and a gradebook can be dropped on Tournament, and a corrected file after them", async (t) => {
  const page = await openSite(t, "tournament");
  const always = (move) => `open = "${move}"\n[after]\nelse = "${move}"\n`;
  await drop(page, "main", {
    "monday.zip": zip(t, { "ann.toml": always("rock"), "bo.toml": "oops" }),
    "friday.zip": zip(t, { "cy.toml": always("rock"), "di.toml": always("paper") }),
    "grades.csv": "Student,ID\n",
  });
  await click(page, "A section");
  await shows(page, ".drop", /3 players in.*1 left out/);
  await shows(page, ".notices", "grades.csv is now the gradebook");
  await drop(page, "main", { "bo.toml": always("scissors") });
  await click(page, "Replace");
  await shows(page, ".drop", /4 students:.*4 players in/);
});

test("removing the class stops its grading, and leaves nothing of it", async (t) => {
  const page = await openSite(t, "code");
  const endless = solution("javascript", { bodies: { 0: "for (;;);" } });
  await drop(page, ".drop", { "a.zip": zip(t, { "ann/p.js": RIGHT, "bo/p.js": endless, "cy/p.js": `${endless} ` }) });
  await click(page, "Grade the class");
  await shows(page, "[role=status]", "1 of 3 students finished");
  await click(page, "Remove the class");
  await click(page, "Remove it");
  await shows(page, ".drop", "Do you teach a class?");
  await go(page, "Judge");
  await go(page, "Code");
  await drop(page, ".drop", { "a.zip": zip(t, { "di/p.js": RIGHT, "ed/p.js": RIGHT }) });
  await page.locator("button[aria-disabled=false]", { hasText: "Grade the class" }).waitFor();
  assert.equal(await page.locator("#marks").count(), 0);
  assert.deepEqual(marksIn(await grade(page)), { di: "100", ed: "100" });
});
