// Code, on the site: it agrees with the command, and bad code harms nothing.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import {
  assertAccessible,
  assertSameResults,
  click,
  downloaded,
  folderWith,
  go,
  HOST,
  holds,
  open,
  openSite,
  rps,
  SITE,
  shows,
  upload,
  write,
  zipOf,
} from "./lab.js";
import { BEYOND, CLASS, solution } from "./solutions.js";

const LABELS = { cpp: "C++", c: "C", python: "Python" };
const example = (name) => new URL(`../../examples/course/${name}`, import.meta.url).pathname;

async function run(page, language, text, expected) {
  await page.getByLabel("Language").selectOption(LABELS[language]);
  await shows(
    page,
    ".cm-content",
    language === "python" ? "import sys" : language === "c" ? "stdio.h" : /iostream|bits/,
  );
  await write(page, text);
  await click(page, "Run");
  await shows(page, "#checkup:not(.old)", expected);
}

async function grade(page) {
  await click(page, "Grade the class");
  await page.locator("#marks:not(:has(> p.notice))").waitFor({ timeout: 600_000 });
  return downloaded(page, "Download the marks");
}

/** Each student and their mark. */
function marksIn(csv) {
  const [titles, ...rows] = Array.from(csv.matchAll(/(?:"[^"]*"|[^"\n])+/g), ([line]) =>
    line.replace(/"[^"]*"/g, "").split(","),
  );
  return Object.fromEntries(rows.map((row) => [row[titles.indexOf("student")], row[titles.indexOf("mark")]]));
}

test("the single file says where Code is, and the site's downloads are within their limits", async (t) => {
  await shows(await open(t, "code"), "main", "Code is on the lab's site");
  const manifest = JSON.parse(/id="languages">(.*?)</.exec(readFileSync(new URL("index.html", SITE), "utf8"))[1]);
  const size = (parts) => parts.reduce((sum, { path }) => sum + statSync(new URL(path, SITE)).size, 0);
  assert.ok(size(manifest.clang) <= 30e6 && size(manifest.python) <= 8e6);
  assert.ok(
    /LLVM Exceptions.*Mozilla Public License.*preact.*serde/s.test(readFileSync(new URL("licences.txt", SITE), "utf8")),
  );
});

test("a student goes from the starter to a player, in each language and then offline", async (t) => {
  const page = await openSite(t, "code");
  await click(page, "Run");
  await shows(page, "#checkup", /No part is right yet.*strategy1 is not written yet/);
  await run(
    page,
    "cpp",
    solution("cpp", { bodies: { 1: "return oops;" } }),
    /cannot be tested yet.*undeclared identifier 'oops'/s,
  );
  await shows(page, ".cm-lintRange-error", /^oops$/);
  await run(
    page,
    "c",
    solution("c", { bodies: { 1: 'int unused; printf("hi %d", player); return 1;' } }),
    /3 of 4.*strategy2\(player=.*returned 1 \(rock\).*unused.*strategy2\(1, 0, 1, 1\) printed:\shi 1/s,
  );
  await page.locator(".cm-lintRange-warning").waitFor({ state: "attached" });
  await run(page, "python", solution("python", { bodies: { 0: "return oops" } }), /NameError/);
  await shows(page, ".cm-lintRange-error", "return oops");

  await page.evaluate(() => navigator.serviceWorker.ready);
  await page.context().setOffline(true);
  await page.reload();
  for (const language of ["python", "c", "cpp"]) {
    const text = solution(language, { own: "return their % 3 + 1" });
    const name = `proj03.${language.replace("thon", "")}`;
    const [
      {
        solution: {
          strategies: [expected],
        },
      },
    ] = JSON.parse(rps(`check ${name} --format json`, { cwd: folderWith(t, { [name]: text }) }));
    await run(page, language, text, "Every part is right");
    await shows(page, "#checkup", expected.advice);
    await shows(page, "#checkup pre", expected.code);
    assert.equal(await downloaded(page, "Download"), text);
  }
  await page.getByText("on input of your own").click();
  await page.getByLabel("Input").fill("4 2 1");
  await click(page, "Run on this input");
  await shows(page, "details pre", /^1\s*$/);
  await page.getByRole("button", { name: "Exact answers for strategy4" }).click();
  await shows(page, "#checkup", "What beats it?");
  await assertAccessible(page, "Code");
  await page.setViewportSize({ width: 320, height: 640 });
  await assertAccessible(page, "Code on a phone");
  await page.getByRole("button", { name: "Play against strategy4" }).click();
  await click(page, "Rock");
  await click(page, "Scissors");
  await shows(page, ".round", "scissors beats paper");
});

test("bad code ends with a plain message, and the text is unharmed", async (t) => {
  const page = await openSite(t, "code");
  for (const [language, body, expected, top] of [
    ["c", "for (;;);", /never ends/],
    ["c", "return 1 + strategy1(player, 0, 1, 1);", /ran out of stack|too deeply/],
    ["c", "for (;;) *(char *)malloc(1 << 26) = 1;", /ran out of memory/, "#include <stdlib.h>"],
    ["cpp", 'for (;;) std::cout << "more and more";', /never ends/],
    ["cpp", "try { return 1; } catch (...) { return 2; }", /page cannot test.*exceptions.*rps check/],
    ["python", "while True: pass", /never ends/],
    ["python", "return strategy1(1, 0, 1, 1)", /RecursionError/],
    ["python", "return len('x' * 2**30)", /MemoryError/],
    ["python", "return sum(range(10**12))", /page cannot test.*too long/],
  ]) {
    const text = solution(language, { bodies: { 0: body }, top });
    await run(page, language, text, expected);
    assert.equal(await downloaded(page, "Download"), text);
  }
  await run(page, "python", "import sys\nwhile True:\n    print('flood')", /./);
  await page.getByText("on input of your own").click();
  await click(page, "Run on this input");
  await shows(page, ".notice", "printed too much");
});

test("the worker that runs a student's code has no network and none of the page's storage", async (t) => {
  const page = await openSite(t, "code");
  await run(
    page,
    "python",
    `import sys, js\nprint([name for name in ("fetch", "indexedDB", "self") if hasattr(js, name)])`,
    /./,
  );
  await page.getByText("on input of your own").click();
  await click(page, "Run on this input");
  await shows(page, "details pre", /^\[\]\s*$/);
  for (const worker of page.workers()) {
    const reach = () => [self.origin, typeof XMLHttpRequest, typeof WebSocket, /native code/.test(self.fetch)];
    assert.deepEqual(await worker.evaluate(reach), ["null", "undefined", "undefined", false]);
  }
  assert.ok(page.workers().length > 0);
});

test("a class gets the command's marks and plays the command's moves", async (t) => {
  const [page, zip] = [await openSite(t, "code"), zipOf(t, { ...CLASS, ...BEYOND })];
  const cwd = dirname(zipOf(t, CLASS));
  await page.getByLabel("Choose files or a zip").setInputFiles(zip);
  await click(page, "Grade the class");
  await shows(page, "[role=status]", /[2-9] students finished/);
  await click(page, "Stop grading");
  await shows(page, ".notice", "finished students are kept");
  await page.reload();
  const whole = marksIn(await grade(page));
  assert.deepEqual(
    [whole, Object.keys(whole).length],
    [marksIn(rps("grade assignment download.zip --format csv", { cwd })), 11],
  );
  await shows(page, "#marks .notice", /3 students could not be graded.*lee.*Java.*max.*exceptions.*ned.*numpy/);
  await page.getByLabel("Call each function").check();
  assert.deepEqual(
    marksIn(await grade(page)),
    marksIn(rps("grade assignment download.zip --functions --format csv", { cwd })),
  );

  await page.getByLabel("The function that plays").fill("strategy4");
  await go(page, "Tournament");
  await page.getByLabel("Seed").fill("5");
  await page.getByLabel("Matches for each pair").fill("2");
  await click(page, "Run the tournament");
  await page.locator("#results").waitFor({ timeout: 600_000 });
  // The page cannot audit a function that allocates memory, as Ann's does, so the intervals of her pairs differ.
  const played = (json) =>
    JSON.stringify(JSON.parse(json).pairs.map(({ ci95, may_miss_rare_outcome, ...pair }) => pair));
  const expected = rps("tournament download.zip --function strategy4 --seed 5 --matches 2 --format json", { cwd });
  assertSameResults(played(await downloaded(page, "Download JSON")), played(expected));
});

test("a teacher's exercise fills the gradebook, and its link leaves out the hidden part", async (t) => {
  const page = await openSite(t, "code");
  await page.getByLabel("Open an exercise file").setInputFiles([example("course.toml"), example("grudge.toml")]);
  await shows(page, ".cm-content", "int mirror(");
  const ann = readFileSync(example("ann.py"), "utf8");
  const files = { "leeann_11_501_ann.py": ann, "raybo_12_502_Bo.java": "class Bo {}" };
  const book = 'Student,ID,Project 3 (77)\nPoints Possible,,10\n"Lee, Ann",11,\n"Ray, Bo",12,\n';
  await page.getByLabel("Choose files or a zip").setInputFiles(zipOf(t, files));
  await upload(page, "Add the gradebook", { "export.csv": book });
  await shows(page, ".picker", "export.csv");
  await grade(page);
  const [{ mark }] = JSON.parse(rps(`grade ${example("course.toml")} ${example("ann.py")} --format json`));
  assert.equal(
    await downloaded(page, "Download the gradebook"),
    book.replace("11,", `11,${Math.round(mark * 10) / 100}`),
  );
  assert.match(await downloaded(page, "Download the feedback", "latin1"), /^PK.*leeann\.txt/s);

  await click(page, "Share this exercise as a link");
  const url = await page.getByLabel("Copy this link").inputValue();
  assert.doesNotMatch(Buffer.from(url.split("=")[1], "base64url").toString(), /score_round|grudge\.toml/);
  const student = await open(t, "", { url, offline: false });
  await upload(student, "Open your file", { "ann.py": ann });
  await holds(student, ann);
  await click(student, "Run");
  await shows(student, ".parts", /^mirror is right.*grudge is .*champion is /);
});

test("a term's groups, late work and marks by hand give the command's gradebook", async (t) => {
  const [page, ann] = [await openSite(t, "code"), readFileSync(example("ann.py"), "utf8")];
  const tables = {
    "e.toml":
      'late_penalty = "10%"\n[[parts]]\nfunction = "winner"\nlike = "score_round"\nmarks = 6\n[[parts]]\nname = "style"\nby_hand = true\nmarks = 4',
    "book.csv": 'Student,ID,Week (7)\nPoints Possible,,10\n"Lee, Ann",11,\n"Ray, Bo",12,3\n',
    "groups.csv": "name,canvas_user_id,group_name\nAnn Lee,11,Red\nBo Ray,12,Red\n",
    "mine.csv": "student,part,marks,comment\nRed,style,2,Good names.\n",
  };
  const only = (name) => ({ [name]: tables[name] });
  await upload(page, "Open an exercise file", only("e.toml"));
  await shows(page, ".cm-content", "int winner(");
  await page.getByLabel("Choose files or a zip").setInputFiles(zipOf(t, { "red_LATE_11_5001_p.py": ann }));
  for (const [kind, name] of Object.entries({ gradebook: "book.csv", groups: "groups.csv", adjustments: "mine.csv" })) {
    await upload(page, `Add the ${kind}`, only(name));
    await page.getByRole("button", { name: `Remove the ${kind}` }).waitFor();
  }
  await grade(page);
  // 6 for the function and 2 for style, less a tenth.
  assert.equal(await downloaded(page, "Download the gradebook"), tables["book.csv"].replace("11,", "11,7.2"));
  await shows(page, "#marks", /“Replace marks” would replace: Bo Ray/);
  assert.match(await downloaded(page, "Download the report on the class"), /median of 2 marks is 72.0/);
  assert.match(await downloaded(page, "Download the sources", "latin1"), /^PK.*Red\/p\.py/s);
});

test("an exercise's link of version 1 opens", async (t) => {
  const packed = readFileSync(new URL("../../tests/fixtures/version-1-exercise-link.json", import.meta.url));
  const page = await open(t, "", { url: `${HOST}#exercise=${packed.toString("base64url")}`, offline: false });
  await shows(page, ".cm-content", /Zoë's exercise.*int mirror/);
});
