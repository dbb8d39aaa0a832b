"""The `rps` command. It stands outside `rps_lab` so that it can start without importing Gymnasium."""

import sys


def main() -> int:
    sys.modules["gymnasium"] = None  # type: ignore[assignment]
    from rps_lab import _native

    return _native.run_command(["rps", *sys.argv[1:]])
