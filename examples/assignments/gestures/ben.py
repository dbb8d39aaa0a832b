"""A made-up student's answer to gestures.toml. `place_of` fails on a word that is no gesture."""

CIRCLE = ["rock", "spock", "paper", "lizard", "scissors"]


def place_of(gesture: str) -> int:
    return CIRCLE.index(gesture)


def beats(mine: str, theirs: str) -> bool:
    return (place_of(mine) - place_of(theirs)) % 5 in (1, 2)


print(beats(input("Your gesture? "), "rock"))
