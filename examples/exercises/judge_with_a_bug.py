"""A solution to the judge exercise that forgets to check its input. `rps grade judge` finds that."""

WINS = {("R", "S"), ("S", "P"), ("P", "R")}

rounds = list(zip(input().split(), input().split(), strict=False))
lead = sum((first, second) in WINS for first, second in rounds)
lead -= sum((second, first) in WINS for first, second in rounds)
print("Player 1 won!" if lead > 0 else "Player 2 won!" if lead < 0 else "It's a draw!")
