"""Random streams named by their purpose, so that no result depends on the order of work."""

import zlib
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Stream:
    """A seed and a path: `Stream(123) / "fold" / 3` always gives the same numbers."""

    seed: int
    path: tuple[int, ...] = ()

    def __truediv__(self, step: int | str) -> "Stream":
        key = zlib.crc32(step.encode()) if isinstance(step, str) else int(step)
        return Stream(self.seed, (*self.path, key))

    def generator(self) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=self.path))
