"""The teacher's solution to computer.toml."""

import random

MOVES = ["rock", "paper", "scissors"]

wins = losses = 0
while (move := input()) != "quit":
    if move not in MOVES:
        print("That is no move.")
        continue
    mine = random.choice(MOVES)
    lead = (MOVES.index(move) - MOVES.index(mine)) % 3
    wins += lead == 1
    losses += lead == 2
    print(f"I threw {mine}.", ["A tie!", "You win!", "You lose!"][lead])
print(f"You {wins}, me {losses}")
