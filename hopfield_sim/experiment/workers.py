"""Where jobs run: here, on threads, in other processes or on Dask. All are `Executor`s."""

from __future__ import annotations

import gc
import logging
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from copy import copy
from functools import partial
from itertools import chain, islice
from types import ModuleType
from typing import Any, NamedTuple

from hopfield_sim.errors import InputError, PluginError
from hopfield_sim.experiment.parcel import Parcel, deliver, packed_model
from hopfield_sim.experiment.plan import Job, Part, total_cost
from hopfield_sim.experiment.work import Record, do
from hopfield_sim.limits import core_count
from hopfield_sim.scenario.grid import Grid
from hopfield_sim.trial.dynamics import Model

_log = logging.getLogger("hopfield_sim.workers")
_WORTH_PROCESSES = 4 * 10**8  # updates; less work would not repay starting them
_ATTEMPTS = 3

Task = tuple[Job, Model | None]


class Pool(NamedTuple):
    submit: Callable[[Job, Model | None], Future[Any]]
    width: Callable[[], int]


def finished_parts(
    grid: Grid,
    jobs: Iterator[Job],
    *,
    states: bool,
    workers: int | None,
    cluster: Any,
    processes: bool,
) -> Generator[tuple[Part, Record]]:
    """Do the jobs, and give each part as it finishes."""
    first = list(islice(jobs, 2))
    tasks = _with_shared_models(grid, chain(first, jobs))
    registry, count = grid.registry, core_count(workers)
    portable = all(isinstance(p, ModuleType) and p.__name__ != "__main__" for p in registry.extra)
    if cluster is not None:
        if not portable:
            raise InputError(
                "plugin objects, --trace and --events run in this process, so not on a cluster. "
                "A plugin can be given as a file or a module"
            )
        yield from _share(partial(_dask, grid, states, cluster), tasks)
    # A listener may keep what it sees, so it is copied to workers only if they were asked for.
    elif count == 1 or len(first) < 2 or (registry.listeners and not (portable and workers)):
        for job, model in tasks:
            yield from do(grid, job, model, states=states)
    elif processes and portable and (registry.listeners or total_cost(grid) > _WORTH_PROCESSES):
        yield from _share(partial(_processes, grid, states, count), tasks)
    else:
        yield from _share(partial(_threads, grid, states, count), tasks)


def _with_shared_models(grid: Grid, jobs: Iterable[Job]) -> Iterator[Task]:
    """Train here, once, each network that several jobs need."""
    held, model = None, None
    for job in jobs:
        point, network = grid.points[job.parts[0].point], job.parts[0].network
        if not job.whole and held != (point.training, network):
            held, model = (point.training, network), point.train(network)
        yield job, None if job.whole else model


def _share(
    start: Callable[[], AbstractContextManager[Pool]], tasks: Iterator[Task]
) -> Iterator[tuple[Part, Record]]:
    """Keep a few jobs in hand for each worker. If one dies, start again with what is unfinished."""
    unfinished: deque[Task] = deque()
    running: dict[Future[Any], Task] = {}
    failures = 0
    while True:
        try:
            with start() as pool:
                while True:
                    unfinished += islice(
                        tasks, max(0, 3 * pool.width() - len(running) - len(unfinished))
                    )
                    while unfinished:
                        running[pool.submit(*unfinished[0])] = unfinished[0]
                        unfinished.popleft()
                    if not running:
                        return
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        parts, warnings = future.result()
                        del running[future]
                        failures = 0
                        for text in warnings:
                            _log.warning(text)
                        yield from parts
        except BrokenExecutor as error:
            if (failures := failures + 1) == _ATTEMPTS:
                raise PluginError(
                    "workers keep dying: a plugin crashes them, or they run out of memory"
                ) from error
            _log.warning("a worker died; its work is done again")
            unfinished += running.values()
            running.clear()


@contextmanager
def _threads(grid: Grid, states: bool, count: int) -> Iterator[Pool]:
    def run(job: Job, model: Model | None) -> Any:
        return do(grid, job, model, states=states), []

    executor = ThreadPoolExecutor(count, "trials")
    try:
        yield Pool(lambda job, model: executor.submit(run, job, model), lambda: count)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _processes(grid: Grid, states: bool, count: int) -> Iterator[Pool]:
    from loky import ProcessPoolExecutor

    parcel = Parcel.of(grid, states=states, with_files=False)
    executor = ProcessPoolExecutor(count, initializer=_follow_parent, initargs=(os.getpid(),))
    try:
        yield Pool(partial(_send, executor, parcel), lambda: count)
    finally:
        executor.shutdown(kill_workers=True)


def _send(executor: Executor, parcel: Any, job: Job, model: Model | None) -> Future[Any]:
    return executor.submit(deliver, parcel, job, packed_model(model))


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it even if it is killed."""
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    gc.set_threshold(50_000)  # Importing Numba makes many objects, and hardly any garbage.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _dask(grid: Grid, states: bool, cluster: Any) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import get_address_host_port
    except ImportError:
        raise InputError("a cluster needs Dask: install with the `cluster` extra") from None
    with ExitStack() as cleanup:
        try:
            if not isinstance(client := cluster, Client):
                # A client that fails on its address hangs as it is cleared away.
                get_address_host_port(cluster)
                client = cleanup.enter_context(Client(cluster, timeout=10, set_as_default=False))
        except (OSError, ValueError, TypeError, NotImplementedError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {cluster}: {error}") from None
        if not client.nthreads():
            _log.warning("the cluster has no workers yet; waiting for them")
        # As the result of a task, the parcel is sent once, and outlives any worker.
        parcel = client.submit(
            partial(copy, Parcel.of(grid, states=states, with_files=True)), pure=False
        )
        executor = client.get_executor(pure=False)
        cleanup.callback(executor.shutdown, wait=False)
        try:
            yield Pool(
                partial(_send, executor, parcel),
                lambda: sum(client.nthreads().values()) or 1,
            )
        except KilledWorker as error:
            raise BrokenExecutor from error
        except (CancelledError, OSError) as error:
            raise InputError(f"lost the Dask scheduler at {cluster}: {error}") from None
