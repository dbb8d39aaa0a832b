// A made-up student's answer to words.toml. It takes any long word for a move, and its strategy is weak.

const move = prompt("Your move?");

const winner = (first, second) => {
  const wins = ["rock scissors", "paper rock", "scissors paper"];
  return first === second ? "tie" : wins.includes(`${first} ${second}`) ? "first" : "second";
};

const isMove = (word) => word.length >= 4;

const myStrategy = (player, result, own, their) => ({ rock: "paper", paper: "scissors", scissors: "rock" })[their];

console.log(isMove(move) ? winner(move, "rock") : "That is no move.");
