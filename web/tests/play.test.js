// The right thing plays, by hand and in the viewer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, downloaded, go, open, rps, shows, write } from "./lab.js";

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
