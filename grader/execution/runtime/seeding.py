"""Making every common source of randomness repeat from one seed."""

import hashlib
import random
from typing import Any

import numpy as np
from numpy.random import bit_generator

from .patches import Patches

_seed_python = random.seed
_seed_numpy = np.random.seed
_seed_instance = random.Random.seed


class Seeder:
    """Seeds the global generators, and supplies what unseeded ones would ask the system for."""

    def __init__(self, patches: Patches) -> None:
        self._seed = self._draws = 0

        def seed_instance(instance: random.Random, a: Any = None, version: int = 2) -> None:
            _seed_instance(instance, self._entropy(128) if a is None else a, version)

        def seed_global(a: Any = None, version: int = 2) -> None:
            _seed_python(self._entropy(128) if a is None else a, version)

        patches.set(bit_generator, "randbits", self._entropy)
        patches.set(random.Random, "seed", seed_instance)
        patches.set(random, "seed", seed_global)

    def seed(self, seed: int) -> None:
        self._seed, self._draws = seed, 0
        _seed_python(seed)
        _seed_numpy(seed % 2**32)

    def _entropy(self, bits: int) -> int:
        self._draws += 1
        digest = hashlib.shake_128(b"%d %d" % (self._seed, self._draws)).digest(bits // 8)
        return int.from_bytes(digest, "little")
