// No work is lost: not to a second tab, Undo, a slow answer, a menu, a reload or full storage.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { click, downloaded, go, holds, open, openTab, PAGE, showChanges, shows, upload, write } from "./lab.js";

const STORED = readFileSync(new URL("../../tests/fixtures/version-1-page.json", import.meta.url), "utf8").trim();
const SAMPLE = 'open = "random"\n\n[after]\nwin = "stick"\ntie = "stick"\nloss = "beat"\n';
const COPY = '[after]\nelse = "copy"';

const linkTo = (name, text) =>
  `${PAGE.href}#strategy=${Buffer.from(JSON.stringify({ version: 1, name, text })).toString("base64url")}`;
const names = (page) => page.getByLabel("Your strategies").locator("option").allTextContents();
async function apply(page) {
  await showChanges(page);
  await page.getByRole("button", { name: "Apply" }).first().click();
}

test("two tabs show each other's changes, and neither overwrites the other", async (t) => {
  const first = await open(t, "build");
  const second = await openTab(first.context(), first.url());
  await write(first, COPY);
  await holds(second, COPY);
  await second.getByLabel("Name").fill("miner");
  await shows(first, "select", "miner");
  await first.reload();
  await holds(first, COPY);

  await second.goto(linkTo("miner", COPY));
  await click(first, "Add");
  await shows(second, "select", "my cycle");
  await first.getByLabel("Your strategies").selectOption("miner");
  await click(first, "Delete");
  await click(first, "Delete it");
  await second.waitForFunction(() => document.querySelector("select").length === 1);
  await write(second, COPY);
  await first.reload();
  await holds(first, COPY);
  assert.deepEqual(await names(first), ["my cycle"]);
});

test("typing and clicks are one history, with redo", async (t) => {
  const page = await open(t, "build");
  const changed = SAMPLE.replace('win = "stick"', 'win = "down"');
  await page.getByLabel("After a win").first().selectOption("down");
  await holds(page, changed);
  await page.locator(".cm-content").press("ControlOrMeta+End");
  await page.keyboard.insertText("# 1\n# 2\n# 3\n# 4");
  for (const [button, text] of [
    ["Undo", changed],
    ["Undo", SAMPLE],
    ["Redo", changed],
    ["Redo", `${changed}# 1\n# 2\n# 3\n# 4`],
  ]) {
    await click(page, button);
    await holds(page, text);
  }
});

test("the controls and answers of one strategy never show under another", async (t) => {
  const page = await open(t, "build");
  await click(page, "Add");
  await shows(page, ".score", "against cycle");
  // This looks before any answer can have come.
  const left = await page.getByLabel("Your strategies").evaluate(async (menu) => {
    menu.selectedIndex = 0;
    menu.dispatchEvent(new Event("change"));
    await Promise.resolve();
    return document.querySelectorAll(".points, .rows button, .rules").length;
  });
  assert.equal(left, 0);
  await apply(page);
  await holds(page, SAMPLE.replace('win = "stick"', 'win = "up"'));
});

test("a menu or Apply changes one line, and keeps every comment", async (t) => {
  const page = await open(t, "build");
  const text = "# Mine\n[after]\nWIN  = 'stick'  # keep it\n# the rest\nelse = 'stick'\nloss = 'beat'\n";
  await write(page, text);
  await shows(page, ".score", "-499.3");
  await apply(page);
  const applied = text.replace("'stick'  #", '"up"  #');
  await holds(page, applied);
  await shows(page, ".score", "+388.4 from your last change");
  await page.getByLabel("After a tie").first().selectOption("up");
  await page.getByLabel("After a loss").first().selectOption("up");
  await holds(page, `${applied.replace("'beat'", '"up"')}tie = "up"\n`);
  // That is `cycle`, which takes 998⅔ from stick-or-switch.
  await shows(page, ".rows", "+998.7");
});

test("a strategy whose rules are all for pairs of moves has menus and changes that work", async (t) => {
  const page = await open(t, "build");
  for (const model of ["never-repeat", "biased"]) {
    await page.getByLabel("Start another strategy from").selectOption(model);
    await click(page, "Add");
    await shows(page, ".cm-content", "RS = ");
    await apply(page);
    await shows(page, ".score", /\+[\d.]+ from your last change/);
    await page.getByLabel("After a tie").first().selectOption("rock");
    await shows(page, ".cm-content", 'tie = "rock"');
    assert.doesNotMatch(await page.locator(".cm-content").innerText(), /RR = /);
  }
});

test("the game, the place and the chosen strategy survive Back, a reload and New game", async (t) => {
  const page = await open(t, "build");
  await click(page, "Add");
  await go(page, "Play");
  await page.getByRole("button", { name: "Rock", exact: true }).waitFor();
  await page.keyboard.type("rps");
  await shows(page, ".length", "3 of 40");
  await go(page, "Judge");
  await page.reload();
  await shows(page, "main", "Player 1 won!");
  await page.goBack();
  await shows(page, ".length", "3 of 40");
  await page.getByRole("button", { name: "New game" }).press("Space");
  await shows(page, ".length", "0 of 40");
  await page.reload();
  await click(page, "Back to the last game");
  await shows(page, ".length", "3 of 40");
  await go(page, "Build");
  assert.equal(await page.getByLabel("Name").inputValue(), "my cycle");
});

test("a mistake is marked at its spot and in view, and the text is kept through a reload", async (t) => {
  const page = await open(t, "build", { viewport: { width: 1024, height: 600 } });
  const text = '[after]\nwin = "stik"\nelse = "up"';
  await write(page, text);
  await shows(page, ".score", /Line 2, column 7.*Did you mean stick/);
  await shows(page, ".cm-lintRange-error", '"stik"');
  await page.getByRole("button", { name: "Delete" }).scrollIntoViewIfNeeded();
  assert.ok((await page.locator(".score").boundingBox()).y >= 0);
  await page.reload();
  await holds(page, text);
});

test("a valid strategy of 2,000 states is no mistake", async (t) => {
  const page = await open(t, "build");
  const state = (_, at) =>
    `[states.s${at}]\nplay = { rock = ${1 + (at % 7)}, paper = 2, scissors = 3 }\nnext = { win = "s${(at * 7 + 1) % 2000}", else = "s${(at + 1) % 2000}" }\n`;
  await upload(page, "Open files", { "large.toml": `start = "s0"\n${Array.from({ length: 2000 }, state).join("")}` });
  await shows(page, ".score", "valid, but too large");
  await click(page, "Play against it");
  await click(page, "Rock");
  await shows(page, ".length", "1 of 40");
});

test("a file that Windows saved opens as a clean one does", async (t) => {
  const page = await open(t, "build");
  const text = '# café\n[after]\nelse = "beat"\n';
  await upload(page, "Open files", { "a.toml.txt": Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le") });
  await holds(page, text);
  assert.deepEqual([await names(page), await downloaded(page, "Download")], [["a"], text]);
});

test("a link carries a strategy, and its name stays text everywhere", async (t) => {
  const name = '<img src=x onerror="throw 1"> 石';
  const sender = await open(t, "build");
  await sender.getByLabel("Name").fill(name);
  await click(sender, "Share a link");
  await shows(sender, ".notice", "the link works only here");
  const url = await sender.getByLabel("Copy this link").inputValue();
  const page = await open(t, "", { url: `${url}.` });
  assert.deepEqual(await names(page), [name]);
  await click(page, "Watch it play");
  await shows(page, "rps-viewer", name);
  assert.equal(await page.locator("img").count(), 0);

  await sender.goto(url.slice(0, -9));
  await shows(sender, ".notice", "This link is damaged");
  await click(sender, "Dismiss");
  assert.deepEqual([await names(sender), await sender.getByText("damaged").count()], [[name], 0]);
});

test("a link named Ana does not open Anabel", async (t) => {
  const page = await open(t, "", { url: linkTo("Anabel", COPY).replace("=", "%3D") });
  await page.goto(linkTo("Ana", COPY));
  await page.waitForURL("**#build");
  assert.deepEqual(await names(page), ["Anabel", "Ana"]);
});

test("what version 1 stored or shared opens, and a damaged entry is left as it is", async (t) => {
  const before = `if (location.protocol === "file:") { localStorage["rps-lab.strategy.1"] = ${JSON.stringify(STORED)}; localStorage["rps-lab.strategy.2"] = "{"; }`;
  const linked = await open(t, "", { url: `${PAGE.href}#strategy=${Buffer.from(STORED).toString("base64url")}` });
  const page = await open(t, "build", { before });
  for (const each of [linked, page]) {
    await holds(each, JSON.parse(STORED).text);
  }
  await shows(page, ".notice", "A saved strategy is damaged");
  assert.equal(await page.evaluate(() => localStorage["rps-lab.strategy.2"]), "{");
});

test("full storage gets a message, and the work can still be downloaded", async (t) => {
  const page = await open(t, "build");
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size >= 1; key++) {
      try {
        localStorage[key] = "x".repeat(size);
      } catch {
        size /= 2;
      }
    }
  });
  await write(page, COPY);
  await shows(page, ".notice", "Not saved: mine");
  assert.equal(await downloaded(page, "Download"), COPY);
});
