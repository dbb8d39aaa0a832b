#!/usr/bin/env python3
"""The line protocol in Python: beats a move drawn from the opponent's past."""

from __future__ import annotations

import os
import random
import sys

BEATS = {"R": "P", "P": "S", "S": "R"}

random.seed(int(os.environ["RPS_SEED"]))
past: list[str] = []
print(random.choice("RPS"), flush=True)
for line in sys.stdin:
    past.append(line.strip())
    print(BEATS[random.choice(past)], flush=True)
