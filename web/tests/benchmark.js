// Prints the seconds that the page takes over the default tournament, from the click to the report.

import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.argv[2] });
const page = await browser.newPage();
await page.goto(new URL("../../target/web/rps-lab.html", import.meta.url).href);
await page.locator("#loading").waitFor({ state: "hidden" });
await page.getByRole("button", { name: "Tournament" }).click();
await page.getByLabel("mine", { exact: true }).uncheck();
await page.locator("#seed").fill("1");
const started = performance.now();
await page.locator("#run").click();
await page.waitForFunction(() => !document.querySelector("#results").hidden, null, { timeout: 0 });
console.log((performance.now() - started) / 1000);
await browser.close();
