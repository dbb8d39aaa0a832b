// The teacher's solution to words.toml.

const BEATEN_BY = { rock: "paper", paper: "scissors", scissors: "rock" };

function winner(first, second) {
  if (first === second) {
    return "tie";
  }
  return BEATEN_BY[second] === first ? "first" : "second";
}

function isMove(word) {
  return ["rock", "paper", "scissors"].includes(word);
}

function myStrategy(player, result, own, their) {
  return BEATEN_BY[own];
}
