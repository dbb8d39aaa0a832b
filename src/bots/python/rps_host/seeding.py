"""Seeds every generator that a bot can reach without naming a seed."""

import random
import sys

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401


def load_libc():
    # type: () -> Any
    try:
        import ctypes
    except ImportError:  # then no bot can call libc either
        return None
    return ctypes.CDLL(None)


LIBC = load_libc()


def seed_libc(seed):
    # type: (int) -> None
    if LIBC is not None:
        LIBC.srand(seed)
        LIBC.srandom(seed)
        LIBC.srand48(seed)


def seed_everything(seed):
    # type: (int) -> None
    random.seed(seed)
    seed_libc(seed)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(seed)


def seed_numpy_when_loaded(seed):
    # type: (int) -> None
    """For a bot that imports numpy in a way that reading its source does not show."""
    if "numpy.random" not in sys.modules and sys.version_info[0] > 2:
        sys.meta_path.insert(0, NumpySeeder(seed))


class NumpySeeder(object):
    def __init__(self, seed):
        # type: (int) -> None
        self.seed = seed

    def find_spec(self, name, path=None, target=None):
        # type: (str, Any, Any) -> Any
        if name != "numpy.random":
            return None
        import importlib.machinery

        spec = importlib.machinery.PathFinder.find_spec(name, path)  # type: Any
        load = spec.loader.exec_module

        def load_and_seed(module):
            # type: (Any) -> None
            load(module)
            module.seed(self.seed)

        spec.loader.exec_module = load_and_seed
        return spec
