// The right thing plays, by hand and in the viewer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, downloaded, go, open, openTab, rps, shows, write } from "./lab.js";

test("R throws rock while the menu of opponents has the focus", async (t) => {
  const page = await open(t, "play");
  const menu = page.getByLabel("Your opponent");
  await menu.selectOption("scissors");
  await menu.press("r");
  await shows(page, ".round", "You win the round: rock beats scissors");
  assert.equal(await menu.inputValue(), "scissors");
});

test("your own strategy plays as it now is", async (t) => {
  const page = await open(t, "build");
  const always = (move) => `open = "${move}"\n[after]\nelse = "${move}"`;
  for (const [text, selector, result] of [
    [always("paper"), ".round", "paper beats rock"],
    [always("lizard"), ".notice", "mine has a mistake"],
    [always("scissors"), ".round", "rock beats scissors"],
  ]) {
    await write(page, text);
    await click(page, "Play against it");
    await click(page, "Rock");
    await shows(page, selector, result);
    await go(page, "Build");
  }
  await click(page, "Add");
  await page.getByLabel("Your strategies").selectOption("mine");
  await click(page, "Delete");
  await click(page, "Delete it");
  await shows(page, "select", /^my cycle$/);
  await go(page, "Play");
  assert.equal(await page.getByLabel("Your opponent").inputValue(), "champion");
});

test("a game with a typed seed is the command's game, names a winner and a habit, and can go on", async (t) => {
  const page = await open(t, "play");
  await page.getByText("Play the same game again").click();
  await page.getByLabel("Seed").fill("7");
  await page.keyboard.press("Enter");
  await page.getByLabel("Seed").blur();
  const moves = `${"rps".repeat(13)}r`;
  await page.keyboard.type(`${moves}pp`);
  await shows(page, ".round", "champion wins the game");
  await shows(page, ".card", "you follow the order rock, paper, scissors every time");
  const record = await downloaded(page, "Download the moves");
  assert.ok(rps("play --seed 7 --record /dev/stdout", { input: [...moves].join("\n") }).includes(record), record);
  assert.ok(record.length > 2 * moves.length);

  await click(page, "Build a strategy against your habit");
  await shows(page, ".rows li", /^cycle.*\+99\d/);
  await page.goBack();
  await click(page, "Keep playing");
  await click(page, "Paper");
  await shows(page, ".length", "41 of 80");
  await page.getByText("Play the same game again").click();
  await click(page, "Start with this seed");
  await shows(page, ".length", "0 of 40");
  assert.equal(await page.getByLabel("Seed").inputValue(), "7");
});

test("new rules start a new game, a new name does not, and the sample outlasts another strategy", async (t) => {
  const page = await open(t, "build");
  await click(page, "Play against it");
  await page.keyboard.type("rps".repeat(14));
  await click(page, "Build a strategy against your habit");
  await page.getByLabel("Your strategies").selectOption("mine");
  await page.getByLabel("Name").fill("renamed");
  await click(page, "Play against it");
  await shows(page, ".length", "40 of 40");
  await go(page, "Build");
  await write(page, '[after]\nelse = "up"');
  await click(page, "Play against it");
  await shows(page, ".length", "0 of 40");
  await click(page, "Back to the last game");
  await shows(page, ".notice", "earlier rules of renamed");
});

test("a button that arrives under a tapping finger is not pressed", async (t) => {
  const page = await open(t, "build");
  const middleOf = async (name) => {
    const button = page.getByRole("button", { name }).first();
    await button.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await button.boundingBox();
    return [x + width / 2, y + height / 2];
  };
  // The second press comes in the very moment that the next Apply is there.
  const pressTwice = ([x, y]) =>
    new Promise((resolve) => {
      const first = document.elementFromPoint(x, y);
      first.dispatchEvent(new MouseEvent("click", { bubbles: true, clientX: x, clientY: y, detail: 1 }));
      const tapping = setInterval(() => {
        const under = document.elementFromPoint(x, y);
        under.dispatchEvent(new MouseEvent("click", { bubbles: true, clientX: x, clientY: y, detail: 2 }));
        if (!first.isConnected && !document.querySelector("[inert]")) {
          clearInterval(tapping);
          resolve(document.querySelectorAll("[data-arriving]").length);
        }
      });
    });
  assert.equal(await page.evaluate(pressTwice, await middleOf("Apply")), 1);
  await shows(page, ".score", "+388.4 from your last change");

  await go(page, "Play");
  const paper = await middleOf("Paper");
  for (let tap = 0; tap < 45; tap++) {
    await page.mouse.click(...paper);
    await shows(page, ".length", `${Math.min(tap + 1, 40)} of 40`);
  }
});

test("a reload keeps this tab's opponent", async (t) => {
  const first = await open(t, "play");
  const second = await openTab(first.context(), first.url());
  await second.getByLabel("Your opponent").selectOption("rock");
  await first.reload();
  assert.equal(await first.getByLabel("Your opponent").inputValue(), "champion");
});

test("the viewer steps and scrubs through a match, with the rule that fired", async (t) => {
  const page = await open(t, "build");
  await write(page, 'open = "paper"\n[after]\nPR = "scissors"\nloss = "beat"\nelse = "stick"');
  await click(page, "Watch it play");
  await page.getByLabel("Second player").selectOption("rock");
  await shows(page, "output", "Round 1: mine wins, with paper against rock. mine leads by 1.");
  await click(page, "Next");
  await shows(page, ".side", "After your paper meets their rock, throw scissors.");
  await page.getByRole("slider").fill("999");
  await shows(page, ".side", /500 won.*After a loss, throw the move that beats your opponent's last move/);
});

test("the judge gives a verdict and totals, or says what is invalid", async (t) => {
  const page = await open(t, "judge");
  await shows(page, "main", /Player 1 won!Player 1 won 2 rounds, and Player 2 won 1\. There were 0 ties/);
  await page.getByLabel("Each player's moves").fill("rock\nscissors");
  await shows(page, "main", "Player 1 won 1 round, and");
  await page.getByLabel("Each player's moves").fill("rock lizard\nR R");
  await shows(page, "main", /Moves invalid!.*lizard/);
});
