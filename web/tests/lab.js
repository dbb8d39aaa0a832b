// Opens the built page in Chromium: the single file with no network, or the site from a server of the test's own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const PAGE = new URL("../../target/web/rps-lab.html", import.meta.url);
export const SITE = new URL("../../target/web/site/", import.meta.url);

/** A static host, which sends no special headers. */
const server = createServer((request, response) => {
  const name = request.url.slice(1) || "index.html";
  response.setHeader(
    "content-type",
    name.endsWith(".js") ? "text/javascript" : name.endsWith(".html") ? "text/html" : "application/octet-stream",
  );
  response.end(readFileSync(new URL(name, SITE)));
}).listen(0, "127.0.0.1");
await once(server, "listening");
server.unref();
export const HOST = `http://127.0.0.1:${server.address().port}/`;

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
      /^(file|blob|data):/.test(request.url()) || request.url().startsWith(HOST) || faults.push(request.url()),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 120_000));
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
