"""Plays OpenSpiel's RoShamBo bots in many matches at once. Each bot makes the same moves as it would alone."""

import os
import sys

from . import formats, seeding

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

# Shorter matches make greenberg write outside its arrays.
FEWEST_THROWS = 1000
# The state size of libc's default random number generator, so that a private state gives the same numbers.
GENERATOR_BYTES = 128
LETTERS = {0: b"R", 1: b"P", 2: b"S"}
ACTIONS = {ord(letter): action for action, letter in LETTERS.items()}
TO_LETTERS = b"RPS".ljust(256)


def play(names, seeds, rounds, moves_in, moves_out):
    # type: (str, list[int], int, int, int) -> None
    """Writes a line with a letter for each match, reads such a line, and so on until the input ends.

    `names` is one bot for all the matches, or with commas one for each.
    """
    import ctypes

    pyspiel = sys.modules["pyspiel"]
    throws = max(rounds, FEWEST_THROWS)
    # A bot reads nothing from a state but its list of actions: its own move and its opponent's, round after round.
    # Any list of 0, 1 and 2 is a legal game of Catch, and adding to it is four times as fast as in `repeated_game`.
    game = pyspiel.load_game("catch(rows=%d,columns=3)" % (2 * throws))
    # PyDLL keeps the interpreter's lock, which makes each call much cheaper.
    libc = ctypes.PyDLL(None)
    libc.setstate.restype = None
    matches = []  # type: list[tuple[Any, Any]]
    for name, seed in zip(names.split(",") * len(seeds), seeds):
        # The bots all use libc's global random number generator, so each bot gets its own state to swap in.
        generator = ctypes.byref(ctypes.create_string_buffer(GENERATOR_BYTES))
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
    """Plays a single match, as against an external bot. One game state is cheaper than the nine of `play_many`."""
    while True:
        own = step(state)
        if own not in LETTERS:
            raise illegal([own])
        os.write(moves_out, LETTERS[own] + b"\n")
        theirs = os.read(moves_in, 2)
        if not theirs:
            return
        state.apply_action(own)
        state.apply_action(ACTIONS[theirs[0]])


def play_many(matches, switch_generator, game, moves_in, moves_out):
    # type: (list[tuple[Any, Any]], Any, Any, int, int) -> None
    # A bot reads only a state's length and last round, so there is one state for each possible last round.
    states = [{letter: game.new_initial_state() for letter in ACTIONS} for _ in LETTERS]
    updates = [
        (state.apply_action, action)
        for move in LETTERS
        for letter, state in states[move].items()
        for action in (move, ACTIONS[letter])
    ]
    own, theirs = [0] * len(matches), LETTERS[0] * len(matches)
    while True:
        own = [
            switch_generator(generator) or step(states[move][letter])
            for (generator, step), move, letter in zip(matches, own, theirs)
        ]
        if set(own).difference(LETTERS):
            raise illegal(own)
        os.write(moves_out, bytearray(own).translate(TO_LETTERS) + b"\n")
        theirs = os.read(moves_in, len(matches) + 1)
        if not theirs:
            return
        for apply_action, action in updates:
            apply_action(action)
