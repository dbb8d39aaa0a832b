def mirror(player: int, result: int, own: int, their: int) -> int:
    return their


def champion(player: int, result: int, own: int, their: int) -> int:
    return (own + 1) % 3 + 1 if result == 0 else own % 3 + 1
