"""A made-up student's answer to gestures.toml. It lets each gesture beat only one other."""

CIRCLE = ["rock", "spock", "paper", "lizard", "scissors"]


def place_of(gesture: str) -> int:
    return CIRCLE.index(gesture) if gesture in CIRCLE else -1


def beats(mine: str, theirs: str) -> bool:
    return (place_of(mine) - place_of(theirs)) % 5 == 1
