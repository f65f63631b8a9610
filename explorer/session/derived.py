"""A value that follows from the document, and takes a worker to work out."""

from collections.abc import Callable
from typing import Generic, TypeVar

from explorer.faults import explain
from explorer.messages import Message
from explorer.progress import Progress
from explorer.session.jobs import Job, Jobs

T = TypeVar("T")


class Derived(Generic[T]):
    """It answers only for the latest key: the result of a worker that is late is dropped."""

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
