"""A made-up student's answer to words.toml. It prints where it should return, and has no strategy yet."""

MOVES = ["rock", "paper", "scissors"]


def winner(first: str, second: str) -> None:
    print(["tie", "first", "second"][(MOVES.index(first) - MOVES.index(second)) % 3])


def isMove(word: str) -> bool:
    return word in MOVES
