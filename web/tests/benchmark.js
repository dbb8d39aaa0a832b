// Prints, as JSON, the seconds that the page takes over the default tournament and over an edit.

import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.argv[2] });
const page = await browser.newPage();
await page.goto(`${new URL("../../target/web/rps-lab.html", import.meta.url)}#tournament`);
await page.getByLabel("mine", { exact: true }).uncheck();
await page.getByLabel("Seed").fill("1");
const started = performance.now();
await page.getByRole("button", { name: "Run the tournament" }).click();
await page.waitForFunction(() => document.querySelector("#results"), null, { timeout: 0 });
const tournament = (performance.now() - started) / 1000;

/** From a change of the menu for a loss to the first frame that shows the new score. */
async function timeEdit(menu, word) {
  const [score, began] = [document.querySelector(".score"), performance.now()];
  const before = score.textContent;
  menu.value = word;
  menu.dispatchEvent(new Event("change"));
  while (score.textContent === before) {
    await new Promise(requestAnimationFrame);
  }
  return (performance.now() - began) / 1000;
}

await page.getByRole("link", { name: "Build" }).click();
const edits = [];
for (let count = 0; count < 20; count++) {
  // The strategy becomes stick-or-switch and stick-or-win in turn.
  edits.push(
    await page
      .getByLabel("After a loss")
      .first()
      .evaluate(timeEdit, count % 2 ? "beat" : "copy"),
  );
}
edits.sort((a, b) => a - b);
console.log(JSON.stringify({ tournament, edit: edits[10], slowestEdit: edits[19] }));
await browser.close();
