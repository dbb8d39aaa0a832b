import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { click, downloaded, open, PAGE, ready, rps, shows } from "./lab.js";

const WARY = new URL("../../examples/strategies/wary.toml", import.meta.url).pathname;
const STORED = readFileSync(new URL("../../tests/fixtures/version-1-page.json", import.meta.url), "utf8").trim();
const file = (page) => page.getByLabel("The same, as a strategy file");

async function build(t, options) {
  const page = await open(t, options);
  await click(page, "Build a strategy");
  return page;
}

/** An interval's ends go through the system's logarithm, and can differ in their last digits. */
function assertSame(ours, theirs) {
  const rows = (results) => [...results.standings, ...results.pairs];
  for (const [place, row] of rows(ours).entries()) {
    const { ci95 } = rows(theirs)[place];
    assert.ok(row.ci95.every((end, side) => Math.abs(end - ci95[side]) < 1e-9));
    row.ci95 = ci95;
  }
  assert.deepEqual(ours, theirs);
}

test("the page is under 2 MB", () => {
  assert.ok(statSync(PAGE).size < 2_000_000);
});

test("a tournament gives the command's results, the champion's and a file's included", async (t) => {
  const page = await build(t);
  await page.getByLabel("Or open strategy files").setInputFiles(WARY);
  await shows(page, "#weakness", "222.7");
  await click(page, "Tournament");
  await page.getByLabel("mine", { exact: true }).uncheck();
  await page.getByLabel("Matches a pair").fill("3");
  await page.locator("#seed").fill("18446744073709551615");
  for (const noise of ["0", "5"]) {
    await page.getByLabel("Slips").fill(noise);
    await click(page, "Run the tournament");
    await shows(page, "#report", noise === "0" ? "Evolution" : "noise 0.05");
    const command = `tournament ${WARY} @builtin --matches 3 --seed 18446744073709551615 --noise ${noise}%`;
    assertSame(JSON.parse(await downloaded(page, "Download JSON")), JSON.parse(rps(`${command} --format json`)));
  }
});

test("a long tournament shows progress, leaves the page alive, and can be stopped", async (t) => {
  const page = await open(t);
  await click(page, "Tournament");
  await page.getByLabel("Matches a pair").fill("100000");
  await click(page, "Run the tournament");
  await page.waitForFunction(() => document.querySelector("progress").value > 0);
  await click(page, "Stop");
  await shows(page, "#tournament-message", "Stopped.");
  await page.locator("#seed").fill("abc");
  await click(page, "Run the tournament");
  await shows(page, "#tournament-message", "whole number");
});

test("a game by keyboard is the command's game, with its account and its record", async (t) => {
  const page = await open(t);
  await page.locator("#play-seed").fill("7");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  const moves = "rps".repeat(12);
  await page.keyboard.type(moves);
  await shows(page, "#last-round", "champion expected scissors");
  await page.getByRole("button", { name: "Finish" }).press("Enter");
  await page.locator("#account").waitFor();
  const record = await downloaded(page, "Download the record");
  const played = rps("play --seed 7 --record /dev/stdout", [...moves].join("\n"));
  assert.ok(played.includes(record) && record.length > 2 * moves.length, record);
  const words = (text) => text.replace(/\s+/g, " ");
  const habits = words(await page.locator("#habits").textContent());
  assert.ok(habits.startsWith("You are predictable") && words(played).endsWith(habits), habits);
});

test("the answers follow the menus, and a change is applied and undone with a click", async (t) => {
  const page = await build(t);
  await shows(page, "#changes", "+388.4");
  await page.locator("#changes").getByRole("button").first().click();
  await page.waitForFunction(() => document.querySelector("#rule-win").value === "up");
  await click(page, "Undo");
  assert.match(await file(page).inputValue(), /win = "stick"/);
  for (const outcome of ["win", "tie", "loss"]) {
    await page.locator('#answers[aria-busy="false"]').waitFor();
    await page.getByLabel(`After a ${outcome}`, { exact: false }).first().selectOption("up");
  }
  // That is `cycle`, which takes 998⅔ from stick-or-switch.
  await shows(page, "#best", "+998.7");
});

test("a mistake is shown at its spot, and the text is kept through a reload", async (t) => {
  const page = await build(t);
  const text = '[after]\nwin = "stik"\nelse = "up"';
  await file(page).fill(text);
  await shows(page, "#mistake", /Line 2, column 7.*Did you mean `stick`/);
  await page.reload();
  await ready(page);
  assert.equal(await file(page).inputValue(), text);
});

test("a file that Windows saved opens as a clean one does", async (t) => {
  const page = await build(t);
  const text = '# café\n[after]\nelse = "beat"\n';
  const buffer = Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  await page.getByLabel("Or open strategy files").setInputFiles({ name: "a.toml.txt", mimeType: "text/plain", buffer });
  await shows(page, "#strategies", "minea");
  assert.equal(await downloaded(page, "Download"), text);
});

test("a link carries a strategy, and its name stays text everywhere", async (t) => {
  const name = '<img src=x onerror="throw 1"> 石';
  const sender = await build(t);
  await sender.locator("#name").fill(name);
  await click(sender, "Share a link");
  const url = await sender.locator("#link").inputValue();
  const page = await open(t, { url });
  assert.equal(await page.locator("#name").inputValue(), name);
  await click(page, "Tournament");
  await page.getByLabel("Matches a pair").fill("1");
  await click(page, "Run the tournament");
  await shows(page, "#report", name);
  assert.equal(await page.locator("img").count(), 0);

  await sender.goto(url.slice(0, -9));
  await shows(sender, "#message", "This link is damaged");
  assert.equal(await sender.locator("#name").inputValue(), name);
});

test("what version 1 stored or shared opens, and a damaged entry is left as it is", async (t) => {
  const before = `localStorage["rps-lab.strategy.1"] = ${JSON.stringify(STORED)}; localStorage["rps-lab.strategy.2"] = "{";`;
  const linked = await open(t, { url: `${PAGE.href}#strategy=${Buffer.from(STORED).toString("base64url")}` });
  const page = await build(t, { before });
  for (const each of [linked, page]) {
    assert.equal(await file(each).inputValue(), JSON.parse(STORED).text);
  }
  await shows(page, "#message", "A saved strategy is damaged");
  assert.equal(await page.evaluate(() => localStorage["rps-lab.strategy.2"]), "{");
});

test("full storage gets a message, and the work can still be downloaded", async (t) => {
  const page = await build(t);
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size >= 1; key++) {
      try {
        localStorage[key] = "x".repeat(size);
      } catch {
        size /= 2;
      }
    }
  });
  await file(page).fill('[after]\nelse = "copy"');
  await shows(page, "#unsaved", "Not saved: mine");
  assert.equal(await downloaded(page, "Download"), '[after]\nelse = "copy"');
});

test("the judge gives a verdict, or says what is invalid", async (t) => {
  const page = await open(t);
  await click(page, "Judge");
  await shows(page, "#verdict", "Player 1 won!");
  await page.getByLabel("Each player's moves").fill("rock lizard\nR R");
  await shows(page, "#judge-error", "lizard");
  await shows(page, "#verdict", "Moves invalid!");
});

test("at phone width nothing sticks out, every control has a name, and a touch throws", async (t) => {
  const page = await open(t, { viewport: { width: 360, height: 700 }, hasTouch: true, colorScheme: "dark" });
  await page.getByRole("button", { name: "Rock" }).tap();
  await shows(page, "#last-round", "rock v");
  for (const place of ["Play", "Build a strategy", "Judge", "Tournament"]) {
    await click(page, place);
    if (place === "Tournament") {
      await page.getByLabel("Matches a pair").fill("2");
      await click(page, "Run the tournament");
      await shows(page, "#report", "Standings");
    }
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360), place);
  }
  const unnamed = await page.$$eval("input, select, textarea, button, progress", (controls) =>
    controls
      .filter((one) => !(one.labels.length || one.ariaLabel || one.matches("button:not(:empty)")))
      .map((one) => one.id),
  );
  assert.deepEqual(unnamed, []);
});
