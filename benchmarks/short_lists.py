"""Five features by each of Panel's peers: `python short_lists.py PEER FILE` prints them as JSON.

It runs in a Python that has abess, ipss and Stabl. FILE holds x0, y0, x1, y1 and so on.
"""

import json
import sys
import time
import warnings

import numpy as np


def by_abess(x, y):
    from abess import LogisticRegression

    return np.abs(LogisticRegression(support_size=[5]).fit(x, y).coef_)


def by_ipss(x, y):
    from ipss import ipss

    scores = ipss(x, y, selector="l1")["efp_scores"]
    return -np.array([scores.get(feature, np.inf) for feature in range(x.shape[1])])


def by_stabl(x, y):
    from stabl.stabl import Stabl

    return Stabl(n_bootstraps=100, n_jobs=1, random_state=1).fit(x, y).get_importances()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    score = {"abess": by_abess, "IPSS": by_ipss, "Stabl": by_stabl}[sys.argv[1]]
    arrays, lists, seconds = np.load(sys.argv[2]), [], []
    for at in range(len(arrays) // 2):
        np.random.seed(at)  # noqa: NPY002  IPSS draws from it.
        x, y, start = arrays[f"x{at}"], arrays[f"y{at}"], time.perf_counter()
        lists.append(np.argsort(-score(x, y), kind="stable")[:5].tolist())
        seconds.append(time.perf_counter() - start)
    print("\n" + json.dumps({"lists": lists, "seconds": seconds}))
