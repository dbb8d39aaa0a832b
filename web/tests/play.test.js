// The right thing plays, by hand and in the viewer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertInView, click, downloaded, go, open, openTab, rps, showChanges, shows, write } from "./lab.js";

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
  assert.equal(await page.getByLabel("Your opponent").inputValue(), "cycle");
});

test("a game with a typed seed is the command's game, names a winner and a habit, and can go on", async (t) => {
  const page = await open(t, "play");
  await click(page, "Play champion");
  await page.getByText("Play the same game again").click();
  await page.getByLabel("Seed").fill("7");
  await page.keyboard.press("Enter");
  await page.getByLabel("Seed").blur();
  const moves = `${"rps".repeat(13)}r`;
  await page.keyboard.type(`${moves}pp`);
  await shows(page, ".result", "champion wins the game");
  await shows(page, ".card", "you always follow the order rock, paper, scissors");
  const record = await downloaded(page, "Download the moves");
  assert.ok(rps("play --seed 7 --record /dev/stdout", { input: [...moves].join("\n") }).includes(record), record);
  assert.ok(record.length > 2 * moves.length);

  await click(page, "Build a strategy against your habit");
  await shows(page, ".score", /\+\d\d\d\.\dpoints a match against a model of how you have played.*Reached/);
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
  await showChanges(page);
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
  assert.equal(await first.getByLabel("Your opponent").inputValue(), "cycle");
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

test("a win is the first thing in view, is remembered, and leads to the next opponent", async (t) => {
  const page = await open(t, "play", { viewport: { width: 320, height: 640 } });
  await click(page, "Play rock");
  await page.keyboard.type("p".repeat(40));
  await shows(page, ".result", /You win the game, 40 to 0.*You are predictable/);
  await assertInView(page, ".result h2");
  await assertInView(page, ".result p");
  await click(page, "Next opponent: paper");
  await page.reload();
  await shows(page, "main", /I have it all in writing.*You have beaten 1 of 19.*rock✓ beaten/);
});

test("Watch keeps the ending back, finds the loop, and says what a learner expected", async (t) => {
  const page = await open(t, "watch");
  await page.getByLabel("Second player").selectOption("markov");
  await shows(page, ".side + .side", "markov");
  await shows(page, ".side + .side", "It could not tell");
  assert.equal(await page.locator(".lead:visible, .chart:visible, .loop:not(:empty)").count(), 0);
  await page.getByRole("slider").fill("30");
  await shows(page, ".side + .side", /It expected (rock, and paper|paper, and scissors|scissors, and rock) beats that/);
  await shows(page, ".loop", "the same 3 rounds repeat");
  assert.equal(await page.locator(".strip li").last().textContent(), "30");
  await page.getByLabel("Speed").selectOption("Slow, then fast");
  await click(page, "Play");
  const { score } = JSON.parse(rps("match cycle markov --seed 1 --format json"));
  await shows(page, ".lead", `markov wins by ${-score}.`);
});

test("Build's goals can be reached in order, and its first menu is on a phone's first screen", async (t) => {
  const page = await open(t, "build", { viewport: { width: 320, height: 640 } });
  await shows(page, ".score", /-499.3.*500 points to go/);
  await assertInView(page, ".rules select");
  assert.equal(await page.getByRole("button", { name: "Apply" }).count(), 0);
  const choose = async (rules) => {
    for (const [label, word] of Object.entries(rules)) {
      await page.getByLabel(label).first().selectOption(word);
    }
  };
  await choose({ "After a tie": "up", "After a win": "up", "After a loss": "down" });
  await shows(page, ".score", /against cycle.*Reached/);
  await click(page, "Next goal");
  await shows(page, ".score", /your worst score.*Reached/);
  await click(page, "Next goal");
  // Brute force over all 4^9 tables gives 784.1, and four fifths of that is 627.
  await shows(page, ".score", /The goal is \+627.*\+784.1.*points to go/);
  await choose({ "After a tie": "random" });
  await click(page, "Next goal");
  await shows(page, ".score", "First play a game in Play");
  await page.getByLabel("Goal", { exact: true }).selectOption("champion");
  await shows(page, ".score", /against the champion.*points to go/);
  await choose({ "After a win": "random", "After a loss": "random" });
  await shows(page, ".score", /against the champion.*Reached/);
  await page.reload();
  await shows(page, ".score", /cycle ✓.*three ✓.*score ✓.*habitsGoal 5.*champion ✓/);
});

test("the judge gives a verdict and totals, or says what is invalid", async (t) => {
  const page = await open(t, "judge");
  await shows(page, "main", /Player 1 won!Player 1 won 2 rounds, and Player 2 won 1\. There were 0 ties/);
  await page.getByLabel("Each player's moves").fill("rock\nscissors");
  await shows(page, "main", "Player 1 won 1 round, and");
  await page.getByLabel("Each player's moves").fill("rock lizard\nR R");
  await shows(page, "main", /Moves invalid!.*lizard/);
});
