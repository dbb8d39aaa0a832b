"""The keywords that runs share. Each means what its flag does, and times are in seconds."""

from typing import Literal, TypedDict


class Limits(TypedDict, total=False):
    move_time: float
    start_time: float
    match_time: float
    memory: int
    sandbox: bool | Literal["on", "off"]


class Game(Limits, total=False):
    rules: Literal["standard", "kaggle"]
    noise: float


class Settings(Game, total=False):
    jobs: int
    function: str
    skip_broken: bool
