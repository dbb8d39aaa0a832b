// A class's tournament gives the command's names and results.

import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";
import {
  assertInView,
  assertSameResults,
  click,
  downloaded,
  drop,
  folderWith,
  go,
  open,
  rps,
  shows,
  upload,
  write,
  zipOf,
} from "./lab.js";

const WORDS = ["stick", "up", "down", "copy", "beat", "yield"];
const always = (move) => `open = "${move}"\n[after]\nelse = "${move}"\n`;

/** Thirty strategy files, of which three are broken. */
function thirty(nameOf) {
  const text = (at) =>
    `[after]\nwin = "${at % 10 === 3 ? "stik" : WORDS[at % 6]}"\nelse = "${WORDS[Math.floor(at / 6)]}"`;
  return Object.fromEntries(Array.from({ length: 30 }, (_, at) => [nameOf(at), text(at)]));
}

async function run(page) {
  await page.getByLabel("Seed").fill("18446744073709551615");
  await click(page, "Run the tournament");
  await page.locator("#results:not(.old)").waitFor();
  return downloaded(page, "Download JSON");
}

const command = (players, cwd) => rps(`tournament ${players} --seed 18446744073709551615 --format json`, { cwd });

test("the built-ins and a file give the command's results, with slips too", async (t) => {
  const page = await open(t, "build");
  const wary = new URL("../../examples/strategies/wary.toml", import.meta.url).pathname;
  await page.getByLabel("Open files").setInputFiles(wary);
  await shows(page, ".card", "222.7");
  await go(page, "Tournament");
  await page.getByLabel("Matches for each pair").fill("3");
  for (const slips of ["0", "5"]) {
    await page.getByLabel("Moves that slip").fill(slips);
    assertSameResults(await run(page), command(`${wary} @builtin --matches 3 --noise ${slips}%`));
  }
});

test("of 30 files 27 are ranked and three are listed, and only the class plays", async (t) => {
  const files = thirty((at) => `s${at}.toml`);
  for (const [place, picker] of [
    ["build", "Open files"],
    ["tournament", "Choose files or a zip"],
  ]) {
    const page = await open(t, place);
    await upload(page, picker, files);
    await page.getByText("s29", { exact: true }).first().waitFor({ state: "attached" });
    await go(page, "Tournament");
    const { standings, left_out } = JSON.parse(await run(page));
    assert.equal(standings.length, 27);
    assert.deepEqual(
      left_out.map(({ name, reason }) => [name, reason.includes("`stik` is not a move")]),
      ["s13", "s23", "s3"].map((name) => [name, true]),
    );
    const { y } = await page.getByRole("button", { name: "Download CSV" }).boundingBox();
    assert.ok(y >= 0 && y < page.viewportSize().height, "the downloads are in view");
  }
});

test("Blackboard's long names, in a folder or a zip, are read as the command reads them", async (t) => {
  const files = thirty(
    (at) => `Project 3 - Rock, paper and scissors strategies_student${at}_attempt_2026-10-01-12-00-00_mine.toml`,
  );
  const [folder, zip] = [folderWith(t, files), zipOf(t, files)];
  for (const [place, picker, chosen] of [
    ["tournament", "Choose a folder", folder],
    ["build", "Open files", Object.keys(files).map((name) => join(folder, name))],
    ["build", "Open files", zip],
  ]) {
    const page = await open(t, place);
    await page.getByLabel(picker).setInputFiles(chosen);
    await shows(page, ".drop", /Blackboard.*27 players.*3 left out/);
    await page.reload();
    assertSameResults(await run(page), command("download.zip", dirname(zip)));
  }
});

test("a corrected file replaces the old one or joins it, and each large file is named", async (t) => {
  const page = await open(t, "build");
  await upload(page, "Open files", { "ann.toml": always("rock") });
  await shows(page, ".cm-content", "rock");
  for (const [move, choice, expected] of [
    ["paper", "Replace", "ann"],
    ["scissors", "Keep both", "annann 2"],
  ]) {
    await upload(page, "Open files", { "ann.toml": always(move) });
    await click(page, choice);
    await shows(page, ".cm-content", move);
    assert.equal(await page.getByLabel("Your strategies").textContent(), expected);
  }
  await upload(
    page,
    "Open files",
    Object.fromEntries(["x", "y", "z"].map((name) => [`${name}.toml`, "#".repeat(1.1e6)])),
  );
  await shows(page, ".notices", /x.toml was not opened.*y.toml was not opened.*z.toml was not opened/);
  await upload(page, "Open files", { "photo.png": Buffer.from([137, 80, 78, 71]) });
  await shows(page, ".notices", /^photo.png was not opened, because it is not a strategy file/);
  await assertInView(page, ".notices .notice");
  assert.equal(await page.getByLabel("Your strategies").textContent(), "annann 2");

  await go(page, "Tournament");
  await drop(page, ".drop", { "bo.toml": "oops", "cy.toml": always("rock") });
  await shows(page, ".drop", /1 player in.*1 left out/);
  await drop(page, ".drop", { "bo.toml": always("paper") });
  await click(page, "Replace");
  await shows(page, ".drop", "2 players in");
});

test("results are marked as old after an edit, and after a run is stopped", async (t) => {
  const page = await open(t, "tournament");
  await page.getByLabel("Matches for each pair").fill("1");
  await run(page);
  await go(page, "Build");
  await write(page, always("rock"));
  await go(page, "Tournament");
  await shows(page, "#results", "These results are old");
  await run(page);
  await page.getByLabel("Matches for each pair").fill("100000");
  await page.getByRole("button", { name: "Run the tournament" }).press("Enter");
  await page.keyboard.press("Enter");
  await page.waitForFunction(() => document.querySelector("form progress").value > 0);
  await click(page, "Stop");
  await shows(page, "main", /You stopped the tournament.*These results are old/);
  await page.getByLabel("Seed").fill("abc");
  await click(page, "Run the tournament");
  await shows(page, ".notice", "whole number");
});

test("a cell opens that pair's match, and the projector reveals from last to first", async (t) => {
  const page = await open(t, "tournament");
  // This student's name is also a built-in's.
  await upload(page, "Choose files or a zip", {
    "rock.toml": always("paper"),
    "bo.toml": always("rock"),
    "cy.toml": 'open = "rock"\n[after]\nelse = "up"',
  });
  await shows(page, ".drop", "3 players");
  await run(page);
  await page.getByRole("button", { name: "watch rock against cy" }).press("ArrowRight");
  await page.keyboard.press("Enter");
  await click(page, "End");
  await shows(page, ".lead", "rock wins by 1,000");
  await page.goBack();
  await click(page, "Show on a projector");
  await click(page, "Reveal the next");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await page.locator("ol strong").allTextContents(), ["cy", "bo"]);
  await page.getByLabel("Use aliases").check();
  assert.doesNotMatch(await page.locator("ol").innerText(), /\b(cy|bo)\b/);

  await page.getByText("Who is who?").click();
  const aliases = await page.locator(".index li").allTextContents();
  await click(page, "Back to the tournament");
  await upload(page, "Choose files or a zip", { "al.toml": always("scissors") });
  await shows(page, ".drop", "4 players");
  await run(page);
  await page.getByRole("button", { name: "watch bo against cy" }).click();
  await shows(page, "rps-viewer", aliases[0].replace("bo: ", ""));
  assert.doesNotMatch(await page.locator("main").textContent(), /\b(al|cy|bo)\b/);
  await page.goBack();
  const means = await page.locator("#results table").first().textContent();
  await click(page, "Show on a projector");
  await click(page, "Reveal all");
  assert.deepEqual((await page.locator(".index li").allTextContents()).slice(1), aliases);
  for (const shown of await page.locator("ol li > :last-child").allTextContents()) {
    assert.ok(/\.\d$/.test(shown) && means.includes(shown), shown);
  }
});
