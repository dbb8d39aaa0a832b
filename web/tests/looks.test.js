// Every place and every report passes axe's rules, in light and dark, and fits a screen of 320 pixels.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { assertAccessible, click, folderWith, go, open, PAGE, rps, shows } from "./lab.js";

const SCREENS = [
  { viewport: { width: 320, height: 640 }, colorScheme: "dark", hasTouch: true },
  { viewport: { width: 1280, height: 720 }, colorScheme: "light" },
];

async function openReport(t, line, { files = {}, ...screen } = {}) {
  const cwd = folderWith(t, files);
  rps(`${line} --seed 1 --format html -o report.html`, { cwd });
  return open(t, "", { url: `file://${cwd}/report.html`, ...screen });
}

test("the page is at most 2.8 MB", () => {
  assert.ok(statSync(PAGE).size <= 2_800_000);
});

test("every place is accessible", async (t) => {
  for (const screen of SCREENS) {
    const page = await open(t, "play", screen);
    await page.getByRole("button", { name: "Rock", exact: true })[screen.hasTouch ? "tap" : "click"]();
    await page.keyboard.type("rps".repeat(13));
    await shows(page, ".card", "You are predictable");
    await assertAccessible(page, "Play");
    for (const [place, text] of [
      ["Build", "What beats it?"],
      ["Watch", "Round 1"],
      ["Judge", "Point to"],
      ["Tournament", "Who plays?"],
    ]) {
      await go(page, place);
      await shows(page, "main", text);
      await assertAccessible(page, place);
    }
    await page.getByLabel("Matches for each pair").fill("2");
    await click(page, "Run the tournament");
    await shows(page, "main", "Standings");
    await assertAccessible(page, "the results");
    await click(page, "Show on a projector");
    await click(page, "Reveal all");
    await assertAccessible(page, "the projector");
  }
});

test("no two labels of a built-in strategy's diagram overlap", async (t) => {
  const page = await open(t, "build");
  const menu = page.getByLabel("Start another strategy from");
  const overlapping = (texts) => {
    const boxes = texts.map((text) => text.getBoundingClientRect());
    const meet = (a, b) =>
      a !== b && a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
    return texts.filter((_, at) => boxes.some((box) => meet(boxes[at], box))).map((text) => text.textContent);
  };
  for (const model of await menu.locator("option").allTextContents()) {
    await menu.selectOption(model);
    await page.getByRole("button", { name: "Add" }).press("Enter");
    await page.locator("option:checked", { hasText: `my ${model}` }).waitFor({ state: "attached" });
    await shows(page, ".diagram", "It starts");
    assert.deepEqual(await page.locator(".diagram text").evaluateAll(overlapping), [], model);
  }
});

test("on a phone, a match's rows of moves stay in line, and a heat map says that it scrolls", async (t) => {
  const match = await openReport(t, "match cycle markov --moves", SCREENS[0]);
  const heights = await match.locator(".moves .first").evaluateAll((rows) => rows.map((row) => row.clientHeight));
  assert.ok(heights.length > 0 && heights.every((height) => height < 30));
  await assertAccessible(match, "the moves");
  await shows(await openReport(t, "tournament @classic rock", SCREENS[0]), "p", "4 columns. Scroll it sideways");
});

test("every report is accessible, and shows no backquotes", async (t) => {
  for (const line of [
    "match cycle markov",
    "tournament @classic markov --rules kaggle --matches 3",
    "tournament rock",
    "evolve @classic rock",
    "explain stick-or-win --against random --matches 2",
    "evaluate markov --against @classic --matches 2",
  ]) {
    for (const screen of SCREENS) {
      const page = await openReport(t, line, screen);
      await assertAccessible(page, line);
      assert.doesNotMatch(await page.locator("main").innerText(), /`/);
    }
  }
});

test("the report of a match shows what a bot printed in each round, as text", async (t) => {
  const files = { "bot.py": "def agent(observation, _):\n    print('</script><b>', observation.step)\n    return 1\n" };
  const page = await openReport(t, "match bot.py rock --rounds 9", { files });
  await page.getByRole("slider").fill("7");
  await shows(page, ".side", /7 wonpaper<\/script><b> 6$/);
});

test("an explanation's shares stand under their own headings", async (t) => {
  const page = await openReport(t, "explain cycle --against random --matches 2");
  const rows = page.locator("table").first().locator("tr");
  const [titles, cells] = [
    await rows.nth(0).locator("th").allInnerTexts(),
    await rows.nth(1).locator("td").allInnerTexts(),
  ];
  assert.match(titles[cells.indexOf("100%")], /^up\s+the move that beats the player's own last move/);
});

test("the report of an evolution has the command's table, and numbers the players as it does", async (t) => {
  const page = await openReport(t, "evolve rock @classic paper");
  const expected = Array.from(
    rps("evolve rock @classic paper").matchAll(/^ *\d +([a-z-]+) +[\d.]+%/gm),
    (row) => row[1],
  );
  assert.equal(expected.length, 5);
  assert.deepEqual(await page.locator(".list td.name").allInnerTexts(), expected);
  assert.deepEqual(
    await page.locator(".heat th[scope=row]").allInnerTexts(),
    expected.map((name, at) => `${at + 1} ${name}`),
  );
});
