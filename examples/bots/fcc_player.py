"""A freeCodeCamp player: beats the move that the opponent threw three rounds ago."""

from __future__ import annotations

BEATS = {"R": "P", "P": "S", "S": "R"}
past: list[str] = []


def player(prev_play: str) -> str:
    if prev_play:
        past.append(prev_play)
    return BEATS[past[-3]] if len(past) >= 3 else "R"
