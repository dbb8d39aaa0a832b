"""Seeds every random number generator that a bot can use without giving a seed. Only `os.urandom` stays random."""

import binascii
import gc
import random
import sys

MYPY = False
if MYPY:
    from typing import Any, Callable  # noqa: F401


def load_libc():
    # type: () -> Any
    try:
        import ctypes
    except ImportError:  # then no bot can call libc either
        return None
    return ctypes.CDLL(None)


LIBC = load_libc()
PLAIN_SEED = random.Random.seed


class Entropy(object):
    """A seeded replacement for the system's randomness. It has its own generator, so `random` is not disturbed."""

    def __init__(self):
        # type: () -> None
        self.stream = random.Random(0)
        self.seed, self.draws = 0, 0

    def restart(self, seed):
        # type: (int) -> None
        self.seed, self.draws = seed, 0

    def bits(self, count):
        # type: (int) -> int
        if self.draws == 0:
            PLAIN_SEED(self.stream, self.seed + (1 << 64))
        self.draws += 1
        return self.stream.getrandbits(count)

    def urandom(self, size):
        # type: (int) -> bytes
        return binascii.unhexlify("%0*x" % (2 * size, self.bits(8 * size))) if size else b""


ENTROPY = Entropy()
# Each function reseeds a random number generator that a library created without a seed during the host's imports.
INHERITED = []  # type: list[Callable[[], None]]


def seed_libc(seed):
    # type: (int) -> None
    if LIBC is not None:
        LIBC.srand(seed)
        LIBC.srandom(seed)
        LIBC.srand48(seed)


def seed_torch(torch, seed):
    # type: (Any, int) -> None
    def reseed():
        # type: () -> int
        fresh = ENTROPY.bits(63)
        torch.manual_seed(fresh)
        return fresh

    # `manual_seed` also records a stack trace for each kind of device, which takes longer than a match.
    getattr(torch, "default_generator", torch).manual_seed(seed)
    torch.seed = reseed


LIBRARIES = {
    "numpy.random": lambda module, seed: module.seed(seed),
    "torch": seed_torch,
    "tensorflow": lambda module, seed: module.random.set_seed(seed),
}  # type: dict[str, Callable[[Any, int], None]]


def seed_library(name):
    # type: (str) -> None
    try:
        LIBRARIES[name](sys.modules[name], ENTROPY.seed)
    except AttributeError:  # a module of the bot's own that has the same name
        return


def seed_everything(seed):
    # type: (int) -> None
    ENTROPY.restart(seed)
    for reseed in INHERITED:
        reseed()
    random.seed(seed)
    seed_libc(seed)
    for name in LIBRARIES:
        if name in sys.modules:
            seed_library(name)


def take_over():
    # type: () -> None
    """Makes unseeded generators draw their seeds from `ENTROPY`. Call it once, before the host imports for the bot."""

    def seed(self, a=None, *rest, **named):
        # type: (Any, Any, *Any, **Any) -> None
        self.rps_entropy = ENTROPY.bits(128) if a is None else None
        PLAIN_SEED(self, self.rps_entropy if a is None else a, *rest, **named)

    module = random  # type: Any
    module.Random.seed = seed
    module.seed = module._inst.seed
    # SystemRandom draws on this, `secrets` on SystemRandom, and numpy's unseeded generators on `secrets`.
    module._urandom = ENTROPY.urandom
    if sys.version_info[0] > 2:
        sys.meta_path.insert(0, SeedOnImport())
    seed_everything(0)


def find_inherited():
    # type: () -> None
    """Finds the unseeded random number generators that the host's imports have created.

    Unless they are reseeded, every forked match would draw the same numbers from them.
    """
    numpy_random = sys.modules.get("numpy.random")
    if ENTROPY.draws <= (numpy_random is not None):  # numpy's own global generator accounts for one draw
        return
    bit_generator = getattr(numpy_random, "BitGenerator", ())  # type: Any
    for one in gc.get_objects():
        if issubclass(type(one), random.Random) and getattr(one, "rps_entropy", None):
            INHERITED.append(one.seed)
        elif issubclass(type(one), bit_generator) and is_unseeded(one):
            INHERITED.append(reseeder(one))


def is_unseeded(bit_generator):
    # type: (Any) -> bool
    """Whether numpy chose the seed. It draws 128 bits when it is given no seed, and people choose far shorter seeds."""
    entropy = getattr(bit_generator._seed_seq, "entropy", None)
    return isinstance(entropy, int) and entropy >> 96 > 0


def reseeder(bit_generator):
    # type: (Any) -> Callable[[], None]
    return lambda: setattr(bit_generator, "state", type(bit_generator)().state)


class SeedOnImport(object):
    """An import hook that seeds a library whose import could not be seen in the bot's source."""

    def find_spec(self, name, path=None, target=None):
        # type: (str, Any, Any) -> Any
        if name not in LIBRARIES:
            return None
        others = [finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec")]
        spec = next(filter(None, (finder.find_spec(name, path) for finder in others)), None)  # type: Any
        if spec is None or not hasattr(spec.loader, "exec_module"):
            return spec
        load = spec.loader.exec_module

        def load_and_seed(module):
            # type: (Any) -> None
            load(module)
            if module.__name__ == name:
                seed_library(name)

        spec.loader.exec_module = load_and_seed
        return spec
