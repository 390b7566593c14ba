"""Running a decoder in a process of its own, so that a crash or a hang costs only that file.

The processes are started when first needed and are then reused. They are plain subprocesses,
because a Celery child may not use multiprocessing, and a process with threads must not fork.
"""

import atexit
import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from triage.cores import CORES
from triage.errors import UnreadableImageError
from triage.images.limits import MAX_CPU_SECONDS, MAX_MEMORY

Result = TypeVar("Result")
_MOST_PROCESSES = min(CORES, 8)


class _Process:
    def __init__(self) -> None:
        search_path = os.pathsep.join(folder or os.getcwd() for folder in sys.path)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # What a decoder prints may quote the file.
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": search_path, "OPENBLAS_NUM_THREADS": "1"},
        )

    def ask(self, request: object) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        pickle.dump(request, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def end(self, *, kill: bool = True) -> int:
        """Returns its exit status, which is negative if a signal ended it."""
        if kill:
            self._process.kill()
        with suppress(BrokenPipeError), self._process:
            pass
        return self._process.wait()


class _Pool:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.idle: list[_Process] = []
        self.places = threading.Semaphore(_MOST_PROCESSES)

    def take(self) -> _Process:
        try:
            return self.idle.pop()
        except IndexError:
            return _Process()

    def close(self) -> None:
        while self.idle:
            self.idle.pop().end()


_POOL = _Pool()
atexit.register(_POOL.close)
os.register_at_fork(after_in_child=_POOL.reset)


def isolated(work: Callable[[], Result], cpu_seconds: float = MAX_CPU_SECONDS) -> Result:
    """Returns or raises what `work` does. If it ends its process, raises UnreadableImageError."""
    with _POOL.places:
        # The first death may have had another cause than this file, so a new process tries again.
        for start in (_POOL.take, _Process):
            process = start()
            try:
                result, error = process.ask((work, cpu_seconds))
            except (EOFError, BrokenPipeError, pickle.UnpicklingError):
                status = process.end(kill=False)
                if status == -signal.SIGPROF:
                    cause = f"decoding it takes over {cpu_seconds} seconds"
                    raise UnreadableImageError(cause) from None
                continue
            except BaseException:
                process.end()
                raise
            _POOL.idle.append(process)
            if error:
                raise error
            return cast(Result, result)
    if status >= 0:
        raise RuntimeError(f"the decoding process exited with status {status}")
    raise UnreadableImageError("it made the decoder crash")


def _serve() -> None:
    """Answers requests until its parent closes the pipe or dies."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # These reach the whole process group, and the parent may want to finish its batch.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    # A core dump would hold a patient's picture.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # It fails only where a lower limit is in force already, or the system has no such limit.
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        pickle.dump(_answer(*pickle.load(sys.stdin.buffer)), answers)
        answers.flush()


def _answer(work: Callable[[], object], cpu_seconds: float) -> tuple[object, Exception | None]:
    # It counts this process's own CPU time, so a busy machine makes no good file look bad.
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        return work(), None
    except MemoryError:
        return None, UnreadableImageError(f"decoding it takes over {MAX_MEMORY // 10**9} GB")
    except Exception as error:
        return None, error
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


if __name__ == "__main__":
    _serve()
