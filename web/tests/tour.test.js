// The tour, from a first visit to its end. Its figures are those of docs/four-questions.md, which the command checks.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertInView, open, PAGE, shows } from "./lab.js";

const follow = (page, name) => page.getByRole("link", { name, exact: true }).press("Enter");
const press = (page, name) => page.getByRole("button", { name }).first().press("Enter");

const BETS = [
  [/^cycle/, /You win your bet.*cycle is the best.*\+749.0.*-249.5.*-499.5/],
  [/^Yes/, /You lose your bet.*by 3 points at most.*\+999\+997\+1000/],
  [/^After a win/, /You win your bet.*from -166.3 to \+222.1/],
  [/^Yes/, /You win your bet.*from -166.3 to \+166.7/],
];

async function bet(page, choice, expected) {
  await press(page, choice);
  await shows(page, "output", "Round 1:");
  assert.equal(await page.locator(".answer").count(), 0);
  await press(page, "End");
  await shows(page, ".answer", expected);
  await assertInView(page, ".answer h3");
  await assertAccessible(page, String(expected));
  await follow(page, "Continue");
}

test("a first visit goes through the whole tour by keyboard, offline, on a phone and on a projector", async (t) => {
  for (const screen of [
    { viewport: { width: 320, height: 640 }, colorScheme: "dark" },
    { viewport: { width: 1920, height: 1080 }, colorScheme: "light" },
  ]) {
    const page = await open(t, "", { url: PAGE.href, ...screen });
    await shows(page, "h2", "Which rock-paper-scissors strategy is best, and why?");
    await assertAccessible(page, "the start");
    await follow(page, "Start the tour");
    for (const [number, name, rule] of [
      [1, "cycle", /goes round/],
      [2, "stick-or-switch", /copies the move/],
      [3, "stick-or-win", /what beats/],
    ]) {
      await shows(page, "h2", `player ${number}`);
      await page.keyboard.type("rps");
      await shows(page, ".length", "3 of 12");
      assert.ok(!(await page.locator("main").innerText()).includes(name));
      await press(page, /always throws/);
      await shows(page, ".notice", "guess once more");
      await press(page, rule);
      await shows(page, ".answer", `Yes! We call this strategy “${name}”.`);
      await assertAccessible(page, name);
      await follow(page, "Continue");
    }
    for (const [choice, expected] of BETS) {
      await bet(page, choice, expected);
    }
    await shows(page, "h2", "Do you follow a rule too?");
    await page.keyboard.type("rps".repeat(14));
    await shows(page, ".result", /champion wins.*You are predictable/);
    await assertAccessible(page, "the champion");
    await follow(page, "Continue");
    await bet(page, /^random/, /You win your bet.*Only chance is safe.*-999.0.*-999.0.*0.0/);
    await shows(page, ".findings", /cycle is the best.*Only chance/);
    await assertAccessible(page, "the end");
    await page.goto(PAGE.href);
    await shows(page, "main", "Your opponent");
  }
});

test("a link opens any step, its match plays by itself, and the tour can be skipped", async (t) => {
  const page = await open(t, "tour/tie", { reducedMotion: "no-preference" });
  await press(page, /^No/);
  await shows(page, ".answer", "You lose your bet");
  await shows(page, ".loop", "the same round repeats");
  await press(page, "Watch: stick-or-win moves up");
  await shows(page, ".side", "the new version");
  await page.keyboard.press("PageUp");
  await shows(page, "h2", "Question 3");

  const newcomer = await open(t, "", { url: PAGE.href });
  await follow(newcomer, "Skip the tour");
  await newcomer.goto(PAGE.href);
  await shows(newcomer, "main", "Your opponent");
});
