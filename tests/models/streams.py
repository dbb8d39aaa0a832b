"""An independent model of the random streams. It prints the values that crates/core/src/rng.rs pins."""

import hashlib
import struct

BITS_32 = 2**32 - 1
BITS_64 = 2**64 - 1


def splitmix(start, index):
    z = (start + (index + 1) * 0x9E3779B97F4A7C15) & BITS_64
    z = ((z ^ z >> 30) * 0xBF58476D1CE4E5B9) & BITS_64
    z = ((z ^ z >> 27) * 0x94D049BB133111EB) & BITS_64
    return z ^ z >> 31


def rotate(word, by):
    return (word << by | word >> (32 - by)) & BITS_32


def xoshiro(a, b, c, d):
    while True:
        yield (rotate((a + d) & BITS_32, 7) + a) & BITS_32
        a, b, c, d = a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 9 & BITS_32), rotate(b ^ d, 11)


digest = hashlib.sha256(struct.pack("<QQ", 1, len("alice")) + b"alice" + b"bob").digest()
low, high, bot = (splitmix(word, 5) for word in struct.unpack("<3Q", digest[:24]))
stream = xoshiro(low & BITS_32 | 1, low >> 32, high & BITS_32, high >> 32)
print(", ".join(str(next(stream)) for _ in range(3)))
print(bot >> 33)
