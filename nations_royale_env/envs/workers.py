"""Threads that share out a batch. Kernels free the GIL, so they really run side by side."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import Any

_FEWEST_ENVS_PER_THREAD = 16  # for fewer, waking a thread costs more than it saves


class Workers:
    def __init__(self, threads: int, envs: int) -> None:
        self._threads, self._envs = threads, envs
        count = max(1, min(threads, envs // _FEWEST_ENVS_PER_THREAD))
        self._own, *self._others = pairwise(envs * part // count for part in range(count + 1))
        self._pool: ThreadPoolExecutor | None = None
        self._pid = 0

    def run(self, kernel: Callable[..., None], *arguments: Any) -> None:
        """Call `kernel(*arguments, start, stop)` over the whole batch."""
        if not self._others:
            kernel(*arguments, *self._own)
            return
        if self._pool is None or self._pid != os.getpid():  # threads do not survive a fork
            self._pool, self._pid = ThreadPoolExecutor(len(self._others)), os.getpid()
        jobs = [self._pool.submit(kernel, *arguments, *part) for part in self._others]
        try:
            kernel(*arguments, *self._own)
            for job in jobs:
                job.result()
        except BaseException:
            wait(jobs)  # no thread may still be writing when the caller goes on
            raise

    def close(self) -> None:
        if self._pool is not None and self._pid == os.getpid():
            self._pool.shutdown()
        self._pool = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Workers, (self._threads, self._envs)
