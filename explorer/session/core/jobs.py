"""Work on other threads. They send no signals: each tick of the session collects the results."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from explorer.faults import explain
from explorer.messages import Message
from explorer.model.linalg.factoring import cancellable
from explorer.progress import Cancelled, Progress

T = TypeVar("T")


class Job(Generic[T]):
    def __init__(
        self,
        label: Message | None,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        failed: Callable[[Exception], None],
        writes: bool,
    ) -> None:
        self.label = label  # None for work that shows no progress bar
        self.writes = writes
        self.share = 0.0
        self.cancelled = False
        self.started = time.monotonic()
        self._done, self._failed = done, failed
        self._results: list[T] = []
        self.error: Exception | None = None
        self.thread = threading.Thread(target=self._work, args=(work,), name="descent-job")
        self.thread.start()

    def cancel(self) -> None:
        self.cancelled = True

    def deliver(self) -> None:
        """Hand over the result or the error. Once cancelled, only a finished write is told."""
        if self._results and (self.writes or not self.cancelled):
            self._done(self._results.pop())
        elif self.error is not None and not self.cancelled:
            self._failed(self.error)

    def _work(self, work: Callable[[Progress], T]) -> None:
        try:
            with cancellable(lambda: self._report(self.share)):
                self._results.append(work(self._report))
        except Cancelled:
            pass
        except Exception as error:
            self.error = error

    def _report(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share


class Jobs:
    def __init__(self, wake: Callable[[], None], failed: Callable[[Exception], None]) -> None:
        self._wake, self._failed = wake, failed
        self.running: list[Job[Any]] = []

    def start(
        self,
        label: Message | None,
        work: Callable[[Progress], T],
        done: Callable[[T], None] = lambda result: None,
        failed: Callable[[Exception], None] | None = None,
        *,
        writes: bool = False,
    ) -> Job[T]:
        job = Job(label, work, done, failed or self._failed, writes)
        self.running.append(job)
        self._wake()
        return job

    @property
    def watched(self) -> Job[Any] | None:
        """The job whose progress the user sees."""
        return next((job for job in self.running[::-1] if job.label and not job.cancelled), None)

    def collect(self) -> None:
        for job in [job for job in self.running if not job.thread.is_alive()]:
            self.running.remove(job)
            job.deliver()

    @property
    def writing(self) -> list[Job[Any]]:
        """The jobs still writing files that the user asked for."""
        return [job for job in self.running if job.writes and not job.cancelled]

    def cancel_all(self) -> None:
        for job in self.running:
            job.cancel()
        while self.running:
            self.running.pop().thread.join()


@dataclass(frozen=True, eq=False)
class Task(Generic[T]):
    """A kind of background work that a page declares. Each study has one `Derived` for it."""

    label: Message | None = None  # None for work that shows no progress bar


class Derived(Generic[T]):
    """The result of background work for the latest key. A late worker's result is dropped."""

    def __init__(self, jobs: Jobs, label: Message | None) -> None:
        self._jobs, self._label = jobs, label
        self._job: Job[T] | None = None
        self.key: object = None
        self.value: T | None = None
        self.refusal: Message | None = None

    @property
    def pending(self) -> bool:
        return self._job is not None and not self._job.cancelled

    @property
    def cancelled(self) -> bool:
        return self._job is not None and self._job.cancelled

    def want(self, key: object, work: Callable[[Progress], T]) -> T | None:
        if key != self.key:
            self.put(key, None)
            self._job = self._jobs.start(self._label, work, self._arrive, self._refuse)
        return self.value

    def put(self, key: object, value: T | None) -> None:
        if self._job:
            self._job.cancel()
        self.key, self.value, self.refusal, self._job = key, value, None, None

    def wait(self, seconds: float) -> None:
        if self._job:
            self._job.thread.join(seconds)
            self._jobs.collect()

    def forget(self) -> None:
        self.put(None, None)

    def _arrive(self, value: T) -> None:
        self.value, self._job = value, None

    def _refuse(self, error: Exception) -> None:
        self.refusal, self._job = explain(error), None
