"""A made-up student's answer to course.toml. `grudge` is wrong after a tie, and `champion` is too weak."""


def mirror(player: int, result: int, own: int, their: int) -> int:
    return their


def grudge(player: int, result: int, own: int, their: int) -> int:
    return (own + 1) % 3 + 1 if result == player else their % 3 + 1


def winner(first: int, second: int) -> int:
    return (first - second) % 3


def champion(player: int, result: int, own: int, their: int) -> int:
    return their % 3 + 1
