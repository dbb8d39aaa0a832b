// Opens the built page in Chromium: the single file with no network, or the site from a server of the test's own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);

export const PAGE = new URL("../../target/web/rps-lab.html", import.meta.url);
export const SITE = new URL("../../target/web/site/", import.meta.url);

/**
 * A static host, which sends no special headers. Its `folder` can be changed, and a `fault` makes it answer every
 * request with that status, or "hang", or be "down". `asked` has the path of each request.
 */
export async function startHost(folder = SITE) {
  const host = { folder, asked: [] };
  const server = createServer((request, response) => {
    const name = request.url.slice(1).replace(/\?.*/, "") || "index.html";
    const file = new URL(name, host.folder);
    host.asked.push(name);
    if (host.fault === "down") {
      request.socket.destroy();
    } else if (host.fault !== "hang") {
      const types = { js: "text/javascript", html: "text/html" };
      response.setHeader("content-type", types[name.split(".").at(-1)] ?? "application/octet-stream");
      response.statusCode = host.fault ?? (existsSync(file) ? 200 : 404);
      response.end(response.statusCode === 200 ? readFileSync(file) : "The host's own error");
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  server.unref();
  return Object.assign(host, { url: `http://127.0.0.1:${server.address().port}/` });
}

export const HOST = (await startHost()).url;

export const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
// The benchmark uses this file too, and closes the browser itself.
process.env.NODE_TEST_CONTEXT && after(() => browser.close());

/** A fresh browser profile. The test fails if the page throws, or asks another host for anything. */
export async function open(t, place, { url = `${PAGE.href}#${place}`, before, ...options } = {}) {
  const context = await browser.newContext({ offline: true, reducedMotion: "reduce", ...options });
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on(
    "request",
    (request) =>
      /^(file|blob|data):/.test(request.url()) ||
      request.url().startsWith("http://127.0.0.1:") ||
      faults.push(request.url()),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  context.setDefaultTimeout(PATIENCE_MS);
  if (before) {
    await context.addInitScript(before);
  }
  return openTab(context, url);
}

export function openSite(t, place) {
  return open(t, place, { url: `${HOST}#${place}`, offline: false });
}

export async function openTab(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  await page.locator("main").waitFor();
  return page;
}

export function click(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

export function go(page, place) {
  return page.getByRole("link", { name: place, exact: true }).click();
}

/** Waits until the text is there, and is no old answer. */
export function shows(page, selector, text) {
  return page.locator(`${selector}:not(:has([inert]), [inert] *)`).filter({ hasText: text }).first().waitFor();
}

export async function downloaded(page, button, encoding = "utf8") {
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, button)]);
  return readFileSync(await download.path(), encoding);
}

export async function write(page, text) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** Waits until the editor holds exactly this. */
export function holds(page, text) {
  const isThere = (wanted) =>
    Array.from(document.querySelectorAll(".cm-line"), (line) => line.textContent).join("\n") === wanted;
  return page.waitForFunction(isThere, text);
}

export function upload(page, label, files) {
  const list = Object.entries(files).map(([name, text]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(text),
  }));
  return page.getByLabel(label).setInputFiles(list);
}

/** Drops files on the element, as dragging them from a folder does. */
export function drop(page, selector, files) {
  const onDrop = (element, entries) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of entries) {
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
    }
    element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  };
  const entries = Object.entries(files).map(([name, contents]) => [name, [...Buffer.from(contents)]]);
  return page.locator(selector).first().evaluate(onDrop, entries);
}

const LABELS = { cpp: "C++", c: "C", python: "Python", javascript: "JavaScript" };

/** Writes `text` in Code, presses Run, and waits until the results say what is `expected`. */
export async function run(page, language, text, expected) {
  await page.getByLabel("Language").selectOption(LABELS[language]);
  await page.waitForFunction(
    (ending) => [...document.querySelectorAll("input")].some(({ value }) => value.endsWith(ending)),
    { python: ".py", javascript: ".js" }[language] ?? `.${language}`,
  );
  await write(page, text);
  await click(page, "Run");
  await page.locator("#checkup:not(.old)[aria-busy=false] :is(h2, .notice)").first().waitFor();
  assert.match(await page.locator("#checkup").textContent(), new RegExp(expected));
}

/** Presses the button that grades the class, and gives the marks as CSV. */
export async function grade(page, button = "Grade the class") {
  const before = await page.evaluate(() => localStorage["rps-lab.marks"]);
  await click(page, button);
  await page.waitForFunction((version) => localStorage["rps-lab.marks"] !== version, before, {
    timeout: 4 * PATIENCE_MS,
  });
  return downloaded(page, "Download the marks");
}

/** Each student and their mark, which is "" if they have none. */
export function marksIn(csv) {
  const [titles, ...rows] = Array.from(csv.matchAll(/(?:"[^"]*"|[^"\n])+/g), ([line]) =>
    line.replace(/"[^"]*"/g, "").split(","),
  );
  return Object.fromEntries(rows.map((row) => [row[titles.indexOf("student")], row[titles.indexOf("mark")]]));
}

/** Runs the tournament of each student's function `name`, and gives its JSON. */
export async function classTournament(page, name) {
  await page.getByLabel("The function that plays").fill(name);
  await go(page, "Tournament");
  await page.getByLabel("Seed").fill("5");
  await page.getByLabel("Matches for each pair").fill("2");
  await click(page, "Run the tournament");
  const outcome = page.locator("#results:not(.old), form + div [role=alert]");
  await outcome.waitFor({ timeout: 4 * PATIENCE_MS });
  assert.match(await outcome.textContent(), /Standings/);
  return downloaded(page, "Download JSON");
}

/** In Build, chooses the goal whose score is the average against the three classics, and asks for the best changes. */
export async function showChanges(page) {
  await page.getByLabel("Goal", { exact: true }).selectOption("best");
  await page.locator(".hint").evaluate((hint) => hint.setAttribute("open", ""));
  await shows(page, ".hint", "Apply");
}

export async function assertInView(page, selector) {
  const { y } = await page.locator(selector).first().boundingBox();
  assert.ok(y >= 0 && y < page.viewportSize().height - 20, `${selector} is at ${y}`);
}

/** Puts in the browser what a release of the page stored there, from this fixture. */
export function restoreStorage(page, fixture) {
  const stored = JSON.parse(readFileSync(new URL(`../../tests/fixtures/${fixture}`, import.meta.url)));
  return page.evaluate(async ({ local, indexed }) => {
    const withBytes = (_, value) =>
      value?.base64 ? Uint8Array.from(atob(value.base64), (c) => c.charCodeAt(0)) : value;
    const opening = indexedDB.open("keyval-store");
    opening.onupgradeneeded = () => opening.result.createObjectStore("keyval");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const transaction = opening.result.transaction("keyval", "readwrite");
    for (const [key, value] of Object.entries(indexed)) {
      transaction.objectStore("keyval").put(JSON.parse(JSON.stringify(value), withBytes), key);
    }
    await new Promise((resolve) => transaction.addEventListener("complete", resolve));
    Object.assign(localStorage, local);
  }, stored);
}

/** A folder with these files, which is removed after the test. */
export function folderWith(t, files) {
  const folder = mkdtempSync(join(tmpdir(), "rps-page-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** The path of a zip of these files. */
export function zipOf(t, files) {
  const folder = folderWith(t, files);
  const tops = new Set(Object.keys(files).map((name) => name.split("/")[0]));
  execFileSync("python3", ["-m", "zipfile", "-c", "download.zip", ...tops], { cwd: folder });
  return join(folder, "download.zip");
}

/** What the command prints. Status 1 only says that something it examined is wrong. */
export function rps(line, options = {}) {
  try {
    return execFileSync(process.env.RPS, line.split(" "), { encoding: "utf8", stdio: "pipe", ...options });
  } catch (error) {
    assert.equal(error.status, 1, error.stderr);
    return error.stdout;
  }
}

/** An interval's ends go through the system's logarithm, and can differ in their last digits. */
export function assertSameResults(ours, theirs) {
  const rounded = (json) =>
    JSON.parse(json, (key, value) => (key === "ci95" ? value?.map((end) => end.toFixed(6)) : value));
  assert.deepEqual(rounded(ours), rounded(theirs));
}

/** Passes axe's rules, and does not scroll sideways. */
export async function assertAccessible(page, what) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run());
  const found = violations.map(({ id, nodes }) => `${what}: ${id} at ${nodes[0].html} ${nodes[0].failureSummary}`);
  assert.deepEqual(found, []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${what} sticks out`);
}
