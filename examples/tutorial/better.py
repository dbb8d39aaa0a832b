def mine(player: int, result: int, own: int, their: int) -> int:
    if result == player:  # I won
        return own % 3 + 1
    if result == 0:  # I tied
        return own
    return their % 3 + 1
