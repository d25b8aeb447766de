"""From a PLS fit of any outcome's targets to the model that is saved."""

import numpy as np

from biosift.core.arrays import Floats
from biosift.models.linear import Linear
from biosift.models.losses import Loss
from biosift.models.path import fit_ridge


def pls_model(values: Floats, weights: Floats, targets: Floats, loss: Loss) -> Linear:
    """weights: (targets, features), in the features' units.

    Several classes get a discriminant on the fitted values: the highest of those alone would
    never be that of a class which lies between two others.
    """
    means = values.mean(axis=1)
    if len(targets) == 1:
        centre = float(targets.mean())
        return Linear(weights[0], centre - float(weights[0] @ means), centre)
    top = fit_ridge(weights @ values, loss)
    return loss.model(top.weights @ weights, top.intercept, means)


def comparable(targets: Floats) -> Floats:
    """Several targets weigh alike, as in ropls."""
    return targets / np.std(targets, axis=1, keepdims=True) if len(targets) > 1 else targets
