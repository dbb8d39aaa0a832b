// A short pass in Firefox and in WebKit.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { HOST, PAGE, rps } from "./lab.js";
import { solution } from "./solutions.js";

/** It runs inside the page, and gives the standings of a tournament as text. */
async function shortPass() {
  const find = async (selector, text) => {
    for (let tries = 0; tries < 1200; tries++) {
      const found = [...document.querySelectorAll(selector)].find(
        (one) => one.textContent.includes(text) && !one.closest("[inert]"),
      );
      if (found) {
        return found;
      }
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    throw new Error(`No ${selector} has "${text}": ${document.querySelector("#page").textContent}`);
  };
  for (const [selector, text] of [
    ["button", "Rock"],
    [".length", "1 of 40"],
    ["nav a", "Build"],
    ["button", "Apply"],
    [".score", "+388.4 from your last change"],
    [".cm-line", 'win = "up"'],
    ["button", "Watch it play"],
    ["button", "Next"],
    ["output", "Round 2"],
    ["nav a", "Tournament"],
    [".players label", "mine"],
  ]) {
    (await find(selector, text)).click();
  }
  for (const label of ["Matches for each pair", "Seed"]) {
    const box = (await find("label", label)).querySelector("input");
    box.value = "2";
    box.dispatchEvent(new Event("input"));
  }
  (await find("button", "Run the tournament")).click();
  const { rows } = await find("#results table", "champion");
  return [...rows].slice(1).map(({ cells }) => `${cells[1].querySelector("a").textContent} ${cells[7].textContent}`);
}

function assertAsTheCommand(standings) {
  const expected = JSON.parse(rps("tournament --matches 2 --seed 2 --format json")).standings;
  assert.deepEqual(
    standings,
    expected.map(({ name, drawn }) => `${name} ${drawn}`),
  );
}

test("Firefox", async (t) => {
  // Playwright drives only its own build of Firefox.
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(PAGE.href);
  assertAsTheCommand(await page.evaluate(shortPass));

  for (const language of ["cpp", "python"]) {
    const tab = await browser.newPage();
    await tab.goto(HOST);
    const stored = {
      "rps-lab.chosen-code": { language },
      [`rps-lab.code.assignment.${language}`]: { text: solution(language) },
    };
    await tab.evaluate(
      (all) => Object.entries(all).map(([key, value]) => localStorage.setItem(key, JSON.stringify(value))),
      stored,
    );
    await tab.goto(`${HOST}index.html#code`);
    await (await tab.waitForSelector(".run .primary")).click();
    await tab.waitForSelector("#checkup :is(h2, .notice)", { timeout: 170_000 });
    assert.match(await tab.$eval("#checkup", (found) => found.textContent), /Every part is right.*strategy4 scores/);
  }
});

test("WebKit", async (t) => {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  server.close();
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore", detached: true });
  t.after(() => process.kill(-driver.pid));
  const send = async (path, body) => {
    const response = await fetch(
      `http://127.0.0.1:${port}/${path}`,
      body && { method: "POST", body: JSON.stringify(body) },
    );
    const { value } = await response.json();
    assert.ok(response.ok, JSON.stringify(value));
    return value;
  };
  for (let tries = 0; tries < 300 && !(await send("status").catch(() => false)); tries++) {
    await sleep(100);
  }
  const { sessionId } = await send("session", { capabilities: { alwaysMatch: { timeouts: { script: 280_000 } } } });
  await send(`session/${sessionId}/url`, { url: PAGE.href });
  const script = `(${shortPass})().then(arguments[0], (error) => arguments[0](error.message))`;
  assertAsTheCommand(await send(`session/${sessionId}/execute/async`, { script, args: [] }));
});
