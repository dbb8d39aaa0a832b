// Code, on the site: it agrees with the command, and bad code harms nothing.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import {
  assertAccessible,
  assertInView,
  click,
  downloaded,
  drop,
  folderWith,
  grade,
  HOST,
  holds,
  open,
  openSite,
  rps,
  run,
  SITE,
  shows,
  upload,
  write,
  zipOf,
} from "./lab.js";
import { solution } from "./solutions.js";

const ENDLESS_THROUGH_C =
  "import functools\nsys.setrecursionlimit(10**6)\ndeep = functools.cache(lambda n: deep(n + 1))";
const example = (name) => new URL(`../../examples/course/${name}`, import.meta.url).pathname;

test("the single file says where Code is, and the site's downloads are within their limits", async (t) => {
  await shows(await open(t, "code"), "main", "Code is on the lab's site");
  const manifest = JSON.parse(/id="languages">(.*?)</.exec(readFileSync(new URL("index.html", SITE), "utf8"))[1]);
  const size = (parts) => parts.reduce((sum, { path }) => sum + statSync(new URL(path, SITE)).size, 0);
  assert.ok(size(manifest.clang) <= 30e6 && size(manifest.python) <= 8e6);
  const licences = readFileSync(new URL("licences.txt", SITE), "utf8");
  for (const part of ["llvm", "pyodide", "mpdecimal", "expat", "libffi", "zstd", "preact", "serde-1"]) {
    assert.ok(licences.includes(`======== ${part}`), part);
  }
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

  await run(page, "javascript", "function strategy1( {", /syntax error \(line 1/);
  await page.waitForFunction(() => caches.match("./"));
  await page.context().setOffline(true);
  await page.reload();
  for (const language of ["python", "c", "javascript", "cpp"]) {
    const text = solution(language, { own: "return their % 3 + 1" });
    const name = `proj03.${{ python: "py", javascript: "js" }[language] ?? language}`;
    const [
      {
        solution: {
          strategies: [expected],
        },
      },
    ] = JSON.parse(rps(`check ${name} --format json`, { cwd: folderWith(t, { [name]: text }) }));
    await run(page, language, text, "Every part is right");
    await shows(page, "#checkup", expected.advice);
    assert.equal(await page.locator("#checkup pre").textContent(), expected.code.replace(/^/gm, "    "));
    assert.equal(await downloaded(page, "Download"), text);
  }
  for (const [question, answer] of [
    ["Which is best?", /strategy1.* is best.*\+749.0/],
    ["Does the first move matter?", /at most 3 points.*who wins in strategy2.* against strategy3/],
    ["What small change would help?", /After a win.*\+388.4/],
    ["after a tie matter?", /After a tie.*\+333.0/],
  ]) {
    const fold = page.locator("#checkup details", { hasText: question });
    await fold.locator("summary").click();
    await fold.filter({ hasText: answer }).waitFor();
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
  const caught = 'try { return std::stoi("rock"); } catch (...) { return 2; }';
  for (const [language, body, expected, top] of [
    ["c", "for (;;);", /never ends/],
    ["c", "return 1 + strategy1(player, 0, 1, 1);", /ran out of stack|too deeply/],
    ["c", "for (;;) *(char *)malloc(1 << 26) = 1;", /ran out of memory/, "#include <stdlib.h>"],
    ["cpp", 'for (;;) std::cout << "more and more";', /flooded its output/],
    ["cpp", 'return std::stoi("rock");', /threw an exception/],
    ["cpp", caught, /cannot follow an exception/],
    ["python", "while True:\n        try: pass\n        except BaseException: pass", /never ends/],
    ["python", "return strategy1(1, 0, 1, 1)", /RecursionError/],
    ["python", "return deep(0)", /keeps calling itself|RecursionError/, ENDLESS_THROUGH_C],
    ["python", "return len('x' * 2**30)", /ran out of memory/],
    ["python", "return sum(range(10**12))", /page cannot test.*too long/],
    ["javascript", "for (;;) { try { for (;;); } catch {} }", /never ends/],
    ["javascript", "return strategy1(1, 0, 1, 1);", /call stack/],
    ["javascript", "return oops;", /ReferenceError.*line \d+/],
  ]) {
    const text = solution(language, { bodies: { 0: body }, top });
    await run(page, language, text, expected);
    assert.equal(await downloaded(page, "Download"), text);
  }
  await page.setViewportSize({ width: 320, height: 640 });
  await run(page, "python", "import sys\nwhile True:\n    print('flood')", /./);
  await assertInView(page, "#checkup h2");
  await page.getByText("on input of your own").click();
  await click(page, "Run on this input");
  await shows(page, "details .notice", "printed too much");
  await assertInView(page, "details .notice");
});

test("an endless loop in one function does not fail a slow one, and a judge that hangs gets findings", async (t) => {
  const page = await openSite(t, "code");
  const slow = "time.sleep(0.3); return (player1_play - player2_play) % 3";
  const text = solution("python", { top: "import time", bodies: { 0: "while True: pass", 3: slow } });
  await run(page, "python", text, /3 of 4 parts right.*strategy1 is not right/);
  await page.getByLabel("Exercise", { exact: true }).selectOption("judge");
  await shows(page, ".cm-content", "The judge");
  const judge =
    "#include <iostream>\nint main() { char a; std::cin >> a; while (a == 'R'); std::cout << \"Moves invalid!\\n\"; }";
  await run(page, "cpp", judge, /valid games is not right.*never ends|too long/s);
});

test("JavaScript reads its input in each of the ways that courses teach", async (t) => {
  const page = await openSite(t, "code");
  await run(page, "javascript", "", /./);
  await page.getByText("on input of your own").click();
  await page.getByLabel("Input").fill("R P\nS");
  for (const text of [
    'const lines = []; require("readline").createInterface({ input: process.stdin }).on("line", (line) => lines.push(line)).on("close", () => console.log(lines, { n: 1 }));',
    'let all = ""; process.stdin.on("data", (part) => { all += part; }); process.stdin.on("end", () => console.log("%s!", all.trim()));',
    'const rl = require("node:readline").createInterface({ input: process.stdin, output: process.stdout }); rl.question("Move? ", (move) => { console.log(move); rl.close(); });',
    'import readline from "node:readline";\nfor await (const line of readline.createInterface({ input: process.stdin })) console.log(line.length);',
    "setTimeout(() => console.log(2), 5); if (require.main === module) console.log(1); setTimeout(() => process.exit(0), 9); setTimeout(() => console.log(3), 500);",
  ]) {
    const name = text.startsWith("import") ? "a.mjs" : "a.js";
    const expected = execFileSync(process.execPath, [name], {
      cwd: folderWith(t, { [name]: text }),
      input: "R P\nS\n",
    });
    await write(page, text);
    await click(page, "Run on this input");
    assert.equal(await page.locator("details .printed").textContent(), expected.toString());
  }
});

test("a dropped file opens as what it is, in its own exercise, and replaced code can be had back", async (t) => {
  const page = await openSite(t, "code");
  const [mine, judge] = ["import sys\n# mine", "print('Moves invalid!')"];
  await drop(page, ".cm-content", { "proj03.py": mine });
  await holds(page, mine);
  await upload(page, "Open your file", { "judge (1).py": judge });
  await holds(page, judge);
  assert.equal(await page.getByLabel("Exercise", { exact: true }).inputValue(), "judge");
  await drop(page, ".cm-content", { "proj03.py": "# other" });
  await click(page, "Replace");
  await holds(page, "# other");
  await page.reload();
  await click(page, "Bring back the replaced code");
  await holds(page, mine);

  const exercise = 'title = "Keys"\n[[parts]]\nfunction = "grudge"\nlike = "keys/rule.toml"\nmarks = 1';
  await drop(page, "footer", { "e.toml": exercise });
  await shows(page, ".notices", /keys\/rule.toml.*choose them together/);
  assert.doesNotMatch(await page.locator(".notices").innerText(), /os error/);
  await drop(page, ".drop", { "e.toml": exercise, "rule.toml": '[after]\nelse = "up"' });
  await shows(page, ".cm-content", "exercise: Keys");
  assert.equal(await page.getByRole("button", { name: "Remove the class" }).count(), 0);
});

test("a teacher who opens their own link keeps their exercise, and is told what the link holds", async (t) => {
  const page = await openSite(t, "code");
  const exercise =
    'title = "Week"\nstarter = "s.cpp"\n[[parts]]\nfunction = "a"\nlike = "cycle"\nmarks = 6\n[[parts]]\nfunction = "b"\nlike = "copy"\nmarks = 4\nhidden = true';
  await upload(page, "Open an exercise file", { "e.toml": exercise, "s.cpp": "// b copies the opponent" });
  await click(page, "Share this exercise as a link");
  await shows(page, ".notice", "whole of your starter file, s.cpp");
  await page.goto(await page.getByLabel("Copy this link").inputValue());
  await shows(page, ".notices", "stays chosen");
  const menu = page.getByLabel("Exercise", { exact: true });
  assert.equal(await menu.locator("option:checked").textContent(), "Week");
  await menu.selectOption("Week (from a link)");
  assert.equal(await page.getByText("stays chosen").count(), 0);
  await click(page, "Delete this exercise");
  await click(page, "Delete it");
  await shows(page, "select", /The judgeWeek$/);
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
