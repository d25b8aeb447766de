"""A real Dask scheduler with two worker processes, on loopback."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from pandas.testing import assert_frame_equal

import biosift
from tests.studies import KINDS, frames, outcome_frames, select

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 100}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as started:
        yield started


def tasks_run(cluster):
    return cluster.scheduler.n_tasks


def test_folds_and_permutations_give_identical_tables(cluster):
    options = {"folds": 3, "permutations": 4}
    local = select(*frames(), "biosigner", **options)
    before = tasks_run(cluster)
    remote = select(*frames(), "biosigner", scheduler=cluster.scheduler_address, **options)
    assert tasks_run(cluster) - before >= 7
    for name in ("performance", "sample_metadata", "variable_metadata"):
        assert_frame_equal(getattr(local, name), getattr(remote, name), check_exact=True)


@pytest.mark.parametrize("kind", KINDS)
def test_repeated_folds_of_each_outcome_give_identical_tables(cluster, kind):
    run = partial(select, *outcome_frames(kind), folds=3, repeats=3, **KINDS[kind])
    local, before = run(), tasks_run(cluster)
    remote = run(scheduler=cluster.scheduler_address)
    assert tasks_run(cluster) - before >= 5
    assert remote.performance["repeats"].item() == 3
    for name in ("performance", "sample_metadata", "variable_metadata"):
        assert_frame_equal(getattr(local, name), getattr(remote, name), check_exact=True)


def test_a_worker_killed_midway_changes_nothing(cluster):
    options = {"methods": "lasso", "samples": 30, "replicates": 150}
    with distributed.Client(cluster, set_as_default=False) as client:
        victim = min(client.run(os.getpid).values())
    before = tasks_run(cluster)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(biosift.simulate, scheduler=cluster.scheduler_address, **options)
        while tasks_run(cluster) < before + 12 and not running.done():
            time.sleep(0.005)
        os.kill(victim, signal.SIGKILL)
        assert not running.done()
        remote = running.result(timeout=120)
    assert_frame_equal(remote.simulation, biosift.simulate(**options).simulation, check_exact=True)


def test_a_job_waits_for_workers_that_are_still_queued():
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 100}
    with distributed.LocalCluster(n_workers=0, **local) as queued, ThreadPoolExecutor() as pool:
        running = pool.submit(select, *frames(), folds=2, scheduler=queued.scheduler_address)
        time.sleep(2)
        assert not running.done()
        queued.scale(1)
        assert running.result(timeout=120).selected
