"""OpenSpiel's RoShamBo bots in many matches at once, each as it would play alone."""

import os
import sys

from . import formats, seeding

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

# Shorter matches make greenberg write outside its arrays.
FEWEST_THROWS = 1000
# The size of libc's default generator, so that a private one gives the same numbers as srandom would.
GENERATOR_BYTES = 128
LETTERS = {0: b"R", 1: b"P", 2: b"S"}
ACTIONS = {(own, ord(letter)): [own, theirs] for own in LETTERS for theirs, letter in LETTERS.items()}


def play(names, seeds, rounds, moves_in, moves_out):
    # type: (str, list[int], int, int, int) -> None
    """Writes a line with a letter for each match, reads such a line, and so on until the input ends.

    `names` is one bot for all the matches, or with commas one for each.
    """
    import ctypes

    pyspiel = sys.modules["pyspiel"]
    throws = max(rounds, FEWEST_THROWS)
    game = pyspiel.load_game("repeated_game(stage_game=matrix_rps(),num_repetitions=%d)" % throws)
    # PyDLL keeps the interpreter's lock, which makes each call much cheaper.
    libc = ctypes.PyDLL(None)
    matches = []  # type: list[tuple[Any, Any]]
    for name, seed in zip(names.split(",") * len(seeds), seeds):
        # The bots draw from libc's one generator, so each is given a state of its own for it.
        generator = ctypes.create_string_buffer(GENERATOR_BYTES)
        libc.initstate(seed, generator, GENERATOR_BYTES)
        seeding.seed_libc(seed)
        matches.append((generator, pyspiel.make_roshambo_bot(0, name, throws).step))

    if len(matches) == 1:
        play_one(matches[0][1], game.new_initial_state(), moves_in, moves_out)
    else:
        play_many(matches, libc.setstate, game, moves_in, moves_out)


def illegal(moves):
    # type: (list[int]) -> Exception
    return formats.IllegalMove("returned %s" % min(set(moves) - set(LETTERS)))


def play_one(step, state, moves_in, moves_out):
    # type: (Any, Any, int, int) -> None
    """Against an outside bot, matches come singly, and the lists of `play_many` would cost a sixth of their time."""
    while True:
        own = step(state)
        if own not in LETTERS:
            raise illegal([own])
        os.write(moves_out, LETTERS[own] + b"\n")
        theirs = os.read(moves_in, 2)
        if not theirs:
            return
        state.apply_actions(ACTIONS[own, theirs[0]])


def play_many(matches, switch_generator, game, moves_in, moves_out):
    # type: (list[tuple[Any, Any]], Any, Any, int, int) -> None
    # A bot reads only a state's length and last round, so matches with the same last round share one.
    states = [game.new_initial_state() for _ in range(min(len(matches), len(ACTIONS)))]
    last_rounds = [(0, 0)] * len(matches)
    state_after = {last_rounds[0]: states[0]}
    no_letters = [b""] * len(matches)
    while True:
        own = []
        for (generator, step), last_round in zip(matches, last_rounds):
            switch_generator(generator)
            own.append(step(state_after[last_round]))
        line = b"".join(map(LETTERS.get, own, no_letters))
        if len(line) < len(own):
            raise illegal(own)
        os.write(moves_out, line + b"\n")
        theirs = os.read(moves_in, len(matches) + 1)
        if not theirs:
            return
        last_rounds = list(zip(own, theirs))
        state_after = dict(zip(set(last_rounds), states))
        for last_round, state in state_after.items():
            state.apply_actions(ACTIONS[last_round])
        for state in states[len(state_after) :]:
            state.apply_actions([0, 0])
