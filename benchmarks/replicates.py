"""Are undeclared replicates recognised, and are time courses and batches left alone?"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

import biosift
from benchmarks import calibration
from benchmarks.pages import publish, table
from biosift.core.parallel import spread
from biosift.study.tables import Study

RUNS = 200


@dataclass(frozen=True)
class Layout:
    """Noise in `groups` of `size` samples a class, which share `likeness` of their variance.

    column: where the groups' numbers are; without one, in the ids, after `prefix`.
    shared: the part of the likeness that a group shares with its number in the other class.
    """

    groups: int
    size: int
    likeness: float
    column: str = ""
    prefix: str = ""
    shared: float = 0
    in_one_class: bool = False

    def draw(self, seed: int) -> Study:
        rng = np.random.default_rng(seed)
        case, group, repeat = np.indices((2, self.groups, self.size)).reshape(3, -1)
        common, of_group, noise = (
            calibration.simulated(rng, count, 0.5, 1).values
            for count in (self.groups, 2 * self.groups, len(case))
        )
        effect = np.sqrt(self.shared) * common[:, group]
        effect += np.sqrt(1 - self.shared) * of_group[:, group + self.groups * case]
        if self.in_one_class:
            effect *= case
        values = np.sqrt(self.likeness) * effect + np.sqrt(1 - self.likeness) * noise
        samples = pd.DataFrame({"class": np.array(["wt", "ko"])[case]})
        if self.column:
            samples[self.column] = group + 1
            samples.index = [f"s{at}" for at in range(len(case))]
        else:
            name = "{}" + self.prefix + "{}_{}"
            samples.index = list(map(name.format, samples["class"], group + 1, repeat + 1))
        features = [f"f{at}" for at in range(len(values))]
        return biosift.study_from_frames(pd.DataFrame(values, features, samples.index), samples)


LAYOUTS = {
    "10 mice a class, 3 injections each, in a column `mouse`": Layout(10, 3, 0.8, "mouse"),
    "The same, in the ids alone": Layout(10, 3, 0.8),
    "4 mice a class, 6 injections each, in the ids alone": Layout(4, 6, 0.8),
    "4 mice a class, 3 noisy injections each": Layout(4, 3, 0.35),
    "12 people before and after, 3 injections each": Layout(12, 3, 0.95, shared=0.8),
    "20 people a class, 2 visits each, in a column `code`": Layout(20, 2, 0.4, "code"),
    "10 people a class, 3 visits each, barely alike": Layout(10, 3, 0.1, "code"),
    "6 people a class, 3 visits each, barely alike": Layout(6, 3, 0.1, "code"),
    "Independent samples, with ids such as `wt3_2`": Layout(10, 3, 0),
    "8 batches of 6 samples a class": Layout(8, 6, 0.4, "batch", shared=1),
    "6 time points of 3 samples a class, numbered in the ids": Layout(6, 3, 0.5, shared=1),
    "The same with an interaction, so the classes differ": Layout(6, 3, 0.5, shared=0.6),
    "The same where only one class changes": Layout(6, 3, 0.5, in_one_class=True),
}


def run(layout: Layout, seed: int) -> list[bool]:
    """Whether subjects were recognised, and whether noise is validated with and without that."""
    study, outcome = layout.draw(seed), []
    for subject in ("", "none"):
        try:
            result = biosift.select(study, "vip", response="class", subject=subject, threads=1)
        except biosift.InputError as error:
            if "samples count as" not in str(error):  # Only too few subjects were recognised.
                raise
            outcome += [True, False]
        else:
            is_validated = (result.performance["verdict"] == "validated").any()
            outcome += [result.analysis.design.subjects.repeat, is_validated]
    return [outcome[0], outcome[1], outcome[3]]


def main() -> None:
    rows = []
    for name, layout in LAYOUTS.items():
        outcomes = spread(partial(run, layout), range(RUNS), name, processes=True)
        rows.append([name, *(f"{share:.1%}" for share in np.mean(outcomes, axis=0))])
    header = ["Study", "Taken for subjects", "Validated", "With `--subject none`"]
    publish("validation.md", "replicates", table(header, rows))
