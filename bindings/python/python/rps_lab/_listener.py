"""Progress, warnings and bots' output during a call, on a terminal or in a notebook."""

import sys
import time
import warnings
from pathlib import Path

from ._errors import RunWarning

QUIET_SECONDS = 0.7
REDRAW_SECONDS = 0.2
BAR_WIDTH = 30
PACKAGE = str(Path(__file__).parent)


def warn(text: str) -> None:
    """Issues a warning that points at the user's line of code, rather than at a line in this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, RunWarning, stacklevel=level)


class Listener:
    def __init__(self) -> None:
        self.is_watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self.next_draw = time.monotonic() + QUIET_SECONDS
        self.drawn = ""

    def update(self, progress: tuple[int, int] | None, texts: list[str]) -> None:
        for text in texts:
            self.close()
            warn(text)
        if progress and self.is_watched and time.monotonic() > self.next_draw:
            share = progress[0] / max(progress[1], 1)
            self.drawn = f"[{'#' * int(share * BAR_WIDTH):<{BAR_WIDTH}}] {share:4.0%}"
            print(f"\r{self.drawn}", end="", file=sys.stderr, flush=True)
            self.next_draw = time.monotonic() + REDRAW_SECONDS

    def bot_output(self, player: str, round: int, line: str) -> None:
        self.close()
        print(f"[{player}, round {round}] {line}", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self.drawn:
            print(f"\r{' ' * len(self.drawn)}\r", end="", file=sys.stderr, flush=True)
            self.drawn = ""
