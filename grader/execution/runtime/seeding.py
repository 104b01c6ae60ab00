"""Making every common source of randomness repeat from one seed."""

import hashlib
import random
import sys
from typing import Any

import numpy as np
from numpy.random import bit_generator

from .patches import Patches

_seed_python = random.seed
_seed_numpy = np.random.seed
_seed_instance = random.Random.seed


def torch_generator() -> Any:
    """PyTorch's global generator, or None where nothing has imported PyTorch."""
    return getattr(sys.modules.get("torch"), "default_generator", None)


def seed_torch(seed: int) -> bool:
    """Seed PyTorch, and say if it is imported. `torch.manual_seed` would visit every device too."""
    if (generator := torch_generator()) is not None:
        generator.manual_seed(seed)
    return generator is not None


def keep_generators(patches: Patches) -> None:
    """Put the global generators back as they are now, when `patches` is closed."""
    patches.callback(random.setstate, random.getstate())
    state = np.random.get_state(legacy=False)
    if "key" in state["state"]:
        # NumPy reads it back one number at a time, which is twenty times quicker from a list.
        state["state"]["key"] = state["state"]["key"].tolist()
    patches.callback(np.random.set_state, state)
    if (generator := torch_generator()) is not None:
        patches.callback(generator.set_state, generator.get_state())


class Seeder:
    """Seeds the global generators, and supplies what unseeded ones would ask the system for."""

    def __init__(self, patches: Patches) -> None:
        self._seed = self._draws = 0
        self._torch_is_seeded = False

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
        self._torch_is_seeded = seed_torch(seed)

    def seed_new_library(self) -> None:
        """Seed PyTorch if it was imported during this call, so that it draws the same numbers."""
        self._torch_is_seeded = self._torch_is_seeded or seed_torch(self._seed)

    def _entropy(self, bits: int) -> int:
        self._draws += 1
        digest = hashlib.shake_128(b"%d %d" % (self._seed, self._draws)).digest(bits // 8)
        return int.from_bytes(digest, "little")
