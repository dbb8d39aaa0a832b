def mine(player: int, result: int, own: int, their: int) -> int:
    """Moves are 1 rock, 2 paper and 3 scissors. `own` and `their` are the moves of the last round."""
    if result == 0 or result == player:  # I tied or won
        return own
    return their % 3 + 1  # the move that would have won
