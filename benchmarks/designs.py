"""Simulated studies with the structure that real ones have. Ids say nothing about it."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

import biosift

Design = Callable[[np.random.Generator], biosift.Study]


def noise(rng, samples, features=0):
    """Half of the features follow one of three common factors."""
    z = rng.normal(size=(features or rng.integers(100, 400), samples))
    shared = rng.normal(size=(3, samples))[np.arange(len(z) // 2) % 3]
    z[len(z) - len(shared) :] = 0.8 * z[len(z) - len(shared) :] + 0.6 * shared
    return z


def study_of(rng, z, case, level=0.0, **columns):
    """Log-normal intensities, with the samples in random order."""
    logs = rng.normal(11, 1.5, (len(z), 1)) + rng.uniform(0.3, 0.7, (len(z), 1)) * z + level
    ids = [f"S{at:03d}" for at in rng.permutation(len(case))]
    samples = pd.DataFrame({"class": np.where(case, "case", "control"), **columns}, ids)
    matrix = pd.DataFrame(np.exp(logs), [f"f{at}" for at in range(len(z))], ids)
    return biosift.study_from_frames(matrix[sorted(ids)], samples.sort_index())


def independent(cases, controls, markers, shift, rng, share=0.0, sign=0):
    """`share` of the features shift too: all upwards, or with `sign` 0 either way."""
    case = np.arange(cases + controls) < cases
    z = noise(rng, len(case))
    count = max(markers, round(share * len(z)))
    z[:count] += shift * np.outer(sign or rng.choice([-1, 1], count), np.ones(1)) * case
    order = rng.permutation(len(case))
    columns = {"injectionOrder": order + 1, "batch": [f"b{b}" for b in 3 * order // len(case)]}
    columns |= {"age": rng.integers(25, 70, len(case)), "sex": rng.choice(["F", "M"], len(case))}
    return study_of(rng, z, case, rng.normal(0, 0.15, len(case)), **columns)


def grouped(groups, size, likeness, rng, column="", shared=0.0, shift=0.0):
    """A group shares `likeness` of its variance, and `shared` of that with the other class."""
    case, group, _ = np.indices((2, groups, size)).reshape(3, -1)
    z = noise(rng, len(case))
    common, own = (noise(rng, count, len(z)) for count in (groups, 2 * groups))
    effect = np.sqrt(shared) * common[:, group]
    effect += np.sqrt(1 - shared) * own[:, group + groups * case]
    z = np.sqrt(likeness) * effect + np.sqrt(1 - likeness) * z
    z[:5] += shift * case
    names = [f"g{number}" for number in group + groups * case * (not shared)]
    return study_of(rng, z, case == 1, **({column: names} if column else {}))


def diluted(rng):
    case = np.arange(2 * (size := rng.integers(12, 30))) < size
    return study_of(
        rng, noise(rng, 2 * size), case, np.log(2) * case + rng.normal(0, 0.2, 2 * size)
    )


def drifting(rng, mixed=0.0):
    """The classes were injected in blocks, but for a share that is mixed."""
    order = np.arange(2 * (size := rng.integers(12, 30)))
    case = (order < size) ^ (rng.random(2 * size) < mixed)
    z = noise(rng, 2 * size)
    z += rng.normal(0, 1.5, (len(z), 1)) * order / len(order)
    return study_of(rng, z, case, injectionOrder=order + 1)


def batched(rng, mixed=0.0):
    second = np.arange(2 * (size := rng.integers(15, 30))) < size
    z = noise(rng, 2 * size)
    z += rng.normal(0, 1, (len(z), 1)) * second
    case = second ^ (rng.random(2 * size) < mixed)
    return study_of(rng, z, case, batch=np.where(second, "b2", "b1"))


NOISE: dict[str, Design] = {
    "6 independent samples a class": partial(independent, 6, 6, 0, 0),
    "20 a class": partial(independent, 20, 20, 0, 0),
    "10 cases and 60 controls": partial(independent, 10, 60, 0, 0),
    "10 mice a class, injected 3 times, with no trace in the tables": partial(grouped, 10, 3, 0.8),
    "Every sample twice": partial(grouped, 15, 2, 0.98),
    "12 people before and after, injected 3 times": partial(grouped, 12, 3, 0.95, shared=0.8),
    "20 people a class, seen twice, with no trace": partial(grouped, 20, 2, 0.4),
    "10 people a class, 3 visits barely alike, in a column": partial(
        grouped, 10, 3, 0.1, column="code"
    ),
    "The same with no trace": partial(grouped, 10, 3, 0.1),
    "4 cages of 5 a class, in a column": partial(grouped, 4, 5, 0.265, column="cage"),
    "8 batches that both classes share": partial(grouped, 8, 3, 0.4, column="batch", shared=1),
}
WITHOUT_MARKERS: dict[str, Design] = NOISE | {
    "Cases twice as concentrated": diluted,
    "Drift, with the classes injected in blocks": drifting,
    "The same with a tenth of the samples swapped": partial(drifting, mixed=0.1),
    "A batch for each class": batched,
    "The same with a fifth of the samples swapped": partial(batched, mixed=0.2),
}
WITH_MARKERS: dict[str, Design] = {
    "6 a class, 5 markers shifted by 6": partial(independent, 6, 6, 5, 6),
    "10 a class, 3 by 2": partial(independent, 10, 10, 3, 2),
    "20 a class, 3 by 1.3": partial(independent, 20, 20, 3, 1.3),
    "15 against 45, 3 by 1.3": partial(independent, 15, 45, 3, 1.3),
    "50 a class, 3 by 0.7": partial(independent, 50, 50, 3, 0.7),
    "20 a class, a third of the features by 1, either way": partial(
        independent, 20, 20, 0, 1, share=1 / 3
    ),
    "The same, all upwards": partial(independent, 20, 20, 0, 1, share=1 / 3, sign=1),
}
