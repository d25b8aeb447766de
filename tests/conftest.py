import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import biosift
from biosift.selectors.base import Selector

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("the public studies are not in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def frozen():
    """R's results on simulated data; oracles/freeze.R remakes them."""
    return json.loads((Path(__file__).parent / "oracles" / "frozen.json").read_text())


@pytest.fixture(params=["wide", "tall"])
def oracle(request, frozen):
    """values, case, folds, and R's results on them."""
    results = frozen[request.param]
    case, folds = np.array(results["y"]) == 1, np.array(results["folds"]) - 1
    return np.array(results["x"]), case, folds, results


@pytest.fixture
def always_threaded(monkeypatch):
    monkeypatch.setattr(Selector, "gains_by_threads", lambda *_: True)


@pytest.fixture(scope="session")
def example_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example") / "study"
    biosift.example(samples=40, features=40, effect=2.5).write(folder)
    return folder
