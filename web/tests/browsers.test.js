// A short pass in Firefox and in WebKit, with code in each language.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { HOST, PAGE, rps } from "./lab.js";
import { solution } from "./solutions.js";

// These three functions run inside the page.

async function find(selector, text) {
  for (let tries = 0; tries < 2400; tries++) {
    const found = [...document.querySelectorAll(selector)].find(
      (one) => one.textContent.includes(text) && !one.closest("[inert]"),
    );
    if (found) {
      return found;
    }
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  throw new Error(`No ${selector} has "${text}": ${document.querySelector("#page").textContent}`);
}

/** Gives the standings of a tournament as text. */
async function shortPass() {
  for (const [selector, text] of [
    ["a", "Start the tour"],
    ["nav a", "5"],
    [".choices button", "cycle, which"],
    ["button", "End"],
    [".answer", "You win your bet"],
    ["nav a", "Play"],
    [".opponent", "Round and round"],
    ["button", "Rock"],
    [".length", "1 of 40"],
    ["nav a", "Build"],
    [".hint button", "Apply"],
    [".score", "from your last change"],
    ["button", "Watch it play"],
    [".steps button", "Next"],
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

/** Drops the file on the editor, and gives what Run says of it. */
async function runCode(name, text) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  (await find(".cm-content", "")).dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  await find(".cm-content", name);
  (await find(".run .primary", "Run")).click();
  await find("#checkup:not(.old)[aria-busy=false] :is(h2, .notice)", "");
  return document.querySelector("#checkup").textContent;
}

/** A script that gives what the function gives, or the message of its error. */
function callOf(work, ...parameters) {
  return `(() => { ${find}; return (${work})(...${JSON.stringify(parameters)}).catch((error) => error.message); })()`;
}

/** `visit` opens an address, and `evaluate` gives the value of a script. */
async function tryBrowser(visit, evaluate) {
  await visit(PAGE.href);
  assertAsTheCommand(await evaluate(callOf(shortPass)));
  await visit(`${HOST}#code`);
  for (const [language, name, mark, recursion] of [
    ["cpp", "proj03.cpp", "//", "return 1 + strategy1(player, 0, 1, 1);"],
    ["python", "proj03.py", "#", "return strategy1(player, 0, 1, 1)"],
    ["javascript", "proj03.js", "//", "return 1 + strategy1(player, 0, 1, 1);"],
  ]) {
    const text = `${mark} ${name}\n${solution(language, { bodies: { 0: recursion }, own: "return their % 3 + 1" })}`;
    // The score is exact, so the audit works too.
    assert.match(
      await evaluate(callOf(runCode, name, text)),
      /3 of 4 parts right.*(stack|Recursion|too deeply).*strategy4 scores \+166.7That/s,
    );
  }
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
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    protocolTimeout: 280_000,
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await tryBrowser(
    (url) => page.goto(url),
    (script) => page.evaluate(script),
  );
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
  await tryBrowser(
    (url) => send(`session/${sessionId}/url`, { url }),
    (script) => send(`session/${sessionId}/execute/async`, { script: `${script}.then(arguments[0])`, args: [] }),
  );
});
