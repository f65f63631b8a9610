"""Library calls that run without the GIL, made on other threads so that progress goes on."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")

WAIT_SECONDS = 0.05


def start(pool: ThreadPoolExecutor, work: Callable[[], T]) -> Future[T]:
    try:
        return pool.submit(work)
    except RuntimeError as error:  # no room for a thread's stack
        raise MemoryError from error


def result_of(work: Future[T], tick: Callable[[], None]) -> T:
    while not wait([work], WAIT_SECONDS).done:
        tick()
    return work.result()
