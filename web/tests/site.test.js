// The site through a new release, a host that fails, and a browser that gives it little.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import {
  click,
  downloaded,
  folderWith,
  go,
  grade,
  holds,
  marksIn,
  open,
  restoreStorage,
  run,
  SITE,
  shows,
  startHost,
} from "./lab.js";
import { solution } from "./solutions.js";

const releaseOf = (page) => page.locator("meta[name=release]").getAttribute("content");

/** Waits until this release of the page would open offline. */
async function isStored(page) {
  const isThere = async (release) => (await (await caches.match("./"))?.text())?.includes(release);
  while (!(await page.evaluate(isThere, await releaseOf(page)))) {
    await page.waitForTimeout(100);
  }
  await page.evaluate(() => navigator.serviceWorker.ready);
}

/** A copy of the site, as the next release would be if it changed one small file of the compiler. */
function nextRelease(t) {
  const folder = pathToFileURL(`${folderWith(t, {})}/`);
  cpSync(SITE, folder, { recursive: true });
  const html = readFileSync(new URL("index.html", SITE), "utf8");
  const part = JSON.parse(/id="languages">(.*?)</.exec(html)[1]).clang.find(({ name }) => name === "main.js");
  const changed = gzipSync(`${gunzipSync(readFileSync(new URL(part.path, SITE)))}\n// The next release`);
  writeFileSync(new URL("languages/next.bin", folder), changed);
  const entry = JSON.stringify({ ...part, path: "languages/next.bin", bytes: changed.length });
  const next = html.replace(JSON.stringify(part), entry).replace(/"release-[\d-]+"/, '"release-next"');
  writeFileSync(new URL("index.html", folder), next);
  return folder;
}

test("what release 1.2 stored opens, and the next release downloads only what has changed and works offline", async (t) => {
  const worker = readFileSync(new URL("../../tests/fixtures/release-1.2/service-worker.js", import.meta.url));
  const earlier = folderWith(t, { "index.html": "<main>Release 1.2</main>", "service-worker.js": worker });
  const host = await startHost(pathToFileURL(`${earlier}/`));
  const page = await open(t, "", { url: `${host.url}#code`, offline: false });
  await page.evaluate(() =>
    navigator.serviceWorker.register("service-worker.js").then(() => navigator.serviceWorker.ready),
  );
  await restoreStorage(page, "release-1.2/page-storage.json");

  host.folder = SITE;
  await page.reload();
  await holds(page, "# Zoë\ndef mirror(player, result, own, their):\n    return their");
  await shows(page, "#marks", /leeann100.*raybo33.33/);
  await grade(page);
  assert.match(await downloaded(page, "Download the gradebook"), /11,10\n.*12,3.33\n/);
  await page.getByLabel("Exercise", { exact: true }).selectOption("assignment");
  await run(page, "c", solution("c"), "Every part is right");
  await isStored(page);

  [host.folder, host.asked] = [nextRelease(t), []];
  await page.goto(`${host.url}index.html#play`);
  assert.equal(await releaseOf(page), "release-next");
  await isStored(page);
  assert.deepEqual(
    host.asked.filter((path) => path.startsWith("languages/")),
    ["languages/next.bin"],
  );
  await page.getByLabel("Your opponent").selectOption("scissors");
  await shows(page, ".round", "rock beats scissors");

  for (const [fault, path] of [
    [404, ""],
    [503, "index.html"],
    ["hang", "?week=3"],
    ["down", "index.html"],
    ["down", ""],
  ]) {
    host.fault = fault;
    await page.goto(`${host.url}${path}#judge`);
    assert.equal(await releaseOf(page), "release-next");
  }
  await go(page, "Code");
  await run(page, "cpp", solution("cpp"), "Every part is right");
  await shows(page, ".drop", "2 students:");
  await run(page, "javascript", "", /could not download JavaScript. The site cannot be reached/);
  host.fault = 503;
  await run(page, "javascript", " ", /answered with the error 503/);
});

test("a download that release 1.2 stored and that cannot be read does not cost the others", async (t) => {
  const page = await open(t, "", { url: `${(await startHost()).url}#code`, offline: false });
  await restoreStorage(page, "release-1.2/page-storage.json");
  await page.evaluate(async () => {
    const resultOf = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const store = (await resultOf(indexedDB.open("keyval-store")))
      .transaction("keyval", "readwrite")
      .objectStore("keyval");
    const stored = await resultOf(store.get("rps-lab.class"));
    stored.value = { "broken.zip": new Uint8Array(9), ...stored.value };
    store.put(stored, "rps-lab.class");
    await new Promise((resolve) => store.transaction.addEventListener("complete", resolve));
  });
  await page.reload();
  await shows(page, ".notices", /could not be read.*broken.zip/);
  await shows(page, ".drop", "2 students:");
});

test("a class that this release has stored opens", async (t) => {
  const page = await open(t, "", { url: `${(await startHost()).url}#code`, offline: false });
  await restoreStorage(page, "version-1-class.json");
  await page.reload();
  assert.deepEqual(marksIn(await grade(page)), { "Bo Ray": "0", leeann: "100" });
  await shows(page, "#marks", "leeann handed in late");
});

test("a frame that gives the page no origin is named as the cause", async (t) => {
  const host = await startHost();
  const html = `<main><iframe sandbox="allow-scripts" src="${host.url}#code" width="900" height="700"></iframe></main>`;
  const course = await startHost(pathToFileURL(`${folderWith(t, { "index.html": html })}/`));
  const frame = (await open(t, "", { url: course.url, offline: false })).frameLocator("iframe");
  await click(frame, "Run");
  await shows(frame, "#checkup", /shown inside another page.*tab of its own/);
});

test("with full storage, code still runs and the page says that it will not offline", async (t) => {
  const before = () => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  };
  const page = await open(t, "", { url: `${(await startHost()).url}#code`, offline: false, before });
  await run(page, "javascript", solution("javascript"), "Every part is right");
  await shows(page, ".notices", "storage is full or switched off, so JavaScript will not work offline");
});
