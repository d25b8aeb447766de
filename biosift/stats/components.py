"""Principal components, through the smaller of a matrix's two cross-products."""

import numpy as np

from biosift.core.arrays import Floats


def principal_axes(centred: Floats) -> tuple[Floats, Floats]:
    """Orthonormal (axes, features) that span the samples, and the (axes, samples) scores.

    The axis of most variance comes first.
    """
    wide = centred.shape[0] > centred.shape[1]
    variances, vectors = np.linalg.eigh(centred.T @ centred if wide else centred @ centred.T)
    real = np.flatnonzero(variances > 1e-10 * max(variances[-1], 1e-300))[::-1]
    vectors, lengths = vectors.T[real], np.sqrt(variances[real])[:, None]
    if wide:
        return (vectors / lengths) @ centred.T, vectors * lengths
    return vectors, vectors @ centred
