"""Threads for inner loops; threads, processes or a Dask cluster for outer loops."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from biosift.core import progress
from biosift.core.errors import InputError, quote
from biosift.core.naming import named
from biosift.core.settings import Resources

_NESTING = 4  # Loops nest this deep, and a thread that waits for its helpers lends its core.


@dataclass(frozen=True)
class _Crew:
    threads: int
    idle_cores: threading.Semaphore
    pool: ThreadPoolExecutor
    stopping: threading.Event
    on_cluster: bool


_crew: ContextVar[_Crew | None] = ContextVar("crew", default=None)


@contextmanager
def using(resources: Resources) -> Iterator[None]:
    """Give the loops inside this block their cores.

    BLAS gets one thread, so that its rounding is the same for any --threads.
    """
    threads = resources.threads or os.process_cpu_count() or 1
    with ExitStack() as stack:
        stack.enter_context(threadpool_limits(1))
        if resources.scheduler:
            stack.enter_context(_connect(resources.scheduler))
        pool = stack.enter_context(ThreadPoolExecutor(threads * _NESTING))
        idle_cores = threading.Semaphore(threads - 1)
        crew = _Crew(threads, idle_cores, pool, threading.Event(), bool(resources.scheduler))
        stack.callback(crew.stopping.set)
        stack.callback(_crew.reset, _crew.set(crew))
        yield


def using_any_cores() -> AbstractContextManager[None]:
    """Those of the job that calls, or all when no job does."""
    return nullcontext() if _crew.get() else using(Resources())


@contextmanager
def threaded_if(is_worth_it: bool) -> Iterator[None]:
    """Work on small arrays is mostly Python's own, and threads would only queue for the GIL."""
    crew = _crew.get()
    token = _crew.set(crew if is_worth_it or crew is None else replace(crew, threads=1))
    try:
        yield
    finally:
        _crew.reset(token)


def in_threads[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map `work` over `items`, calling in any core that falls idle. Calls may nest."""
    tasks, crew = list(items), _crew.get()
    if crew is None or crew.threads == 1 or len(tasks) == 1:
        return [work(item) for item in tasks]
    return _SharedLoop(crew, work, tasks).run()


class _SharedLoop:
    """A class, because closures that call each other would keep large arrays alive in a cycle."""

    def __init__(self, crew: _Crew, work: Callable[[Any], Any], items: list[Any]) -> None:
        self.crew, self.work, self.items = crew, work, items
        self.results: list[Any] = [None] * len(items)
        self.failures: dict[int, BaseException] = {}
        self.waiting = iter(range(len(items)))
        self.helpers: list[Future[None]] = []

    def run(self) -> list[Any]:
        self._drain()
        if not all(helper.done() for helper in self.helpers):
            self.crew.idle_cores.release()
            while not all(helper.done() for helper in self.helpers):
                wait(list(self.helpers))
            self.crew.idle_cores.acquire()
        if self.failures:  # The first in order, as one thread would have met it.
            raise self.failures[min(self.failures)]
        if self.crew.stopping.is_set():
            raise KeyboardInterrupt  # The job has ended, and nobody reads these results.
        return self.results

    def _drain(self) -> None:
        while not (self.failures or self.crew.stopping.is_set()):
            if (index := next(self.waiting, None)) is None:
                return
            if index < len(self.items) - 1 and self.crew.idle_cores.acquire(blocking=False):
                self.helpers.append(self.crew.pool.submit(copy_context().run, self._help))
            try:
                self.results[index] = self.work(self.items[index])
            except Exception as failure:
                self.failures[index] = failure

    def _help(self) -> None:
        try:
            self._drain()
        finally:
            self.crew.idle_cores.release()


def spread[Item, Result](
    work: Callable[[Item], Result],
    items: Sequence[Item],
    title: str,
    *,
    processes: bool = False,
    in_turn: bool = False,
) -> list[Result]:
    """Map `work` over folds, permutations or replicates, showing progress.

    `processes` suits many short tasks, whose Python code would queue for the GIL. Tasks that
    run `in_turn` may each use all cores.
    """
    crew = _crew.get()
    with progress.bar(title, len(items)) as advance:

        def counted(result: Result) -> Result:
            advance(1)
            return result

        if crew is None or not (crew.on_cluster or (processes and crew.threads > 1)):
            each = map if in_turn else in_threads
            return list(each(lambda item: counted(work(item)), items))
        import joblib

        backend, jobs = ("dask", -1) if crew.on_cluster else ("loky", crew.threads)
        with joblib.parallel_config(backend=backend):
            run = joblib.Parallel(n_jobs=jobs, return_as="generator", max_nbytes=None)
            task = joblib.delayed(partial(_alone, work))
            return [counted(result) for result in run(task(item) for item in items)]


def _alone[Item, Result](work: Callable[[Item], Result], item: Item) -> Result:
    with threadpool_limits(1):
        return work(item)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            f"{named('scheduler')} needs Dask.", "Install biosift with its 'dask' extra."
        ) from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {quote(address)}.", f"Check {named('scheduler')}."
        ) from error
    client.wait_for_workers(1)  # They may still be in a queue.
    return client
