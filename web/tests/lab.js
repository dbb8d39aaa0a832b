// Opens the built page from its file, with no network.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const PAGE = new URL("../../target/web/rps-lab.html", import.meta.url);

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

/** A fresh browser profile. The test fails if the page throws, or asks the network for anything. */
export async function open(t, { url = PAGE.href, before, ...options } = {}) {
  const context = await browser.newContext({ offline: true, ...options });
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  page.setDefaultTimeout(120_000);
  if (before) {
    await page.addInitScript(before);
  }
  await page.goto(url);
  await ready(page);
  return page;
}

export function ready(page) {
  return page.locator("#loading").waitFor({ state: "hidden" });
}

export function click(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

export function shows(page, selector, text) {
  return page.locator(selector).filter({ hasText: text }).waitFor();
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, button)]);
  return readFile(await download.path(), "utf8");
}

export function rps(line, input) {
  return execFileSync(process.env.RPS, line.split(" "), { input, encoding: "utf8" });
}
