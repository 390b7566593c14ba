import os
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from triage.errors import UnreadableImageError
from triage.images.isolation import isolated


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (os.abort, "crash"),
        (partial(signal.raise_signal, signal.SIGSEGV), "crash"),
        (partial(bytearray, 5_000_000_000), "over 4 GB"),
    ],
)
def test_work_that_would_end_a_process_costs_nothing_beside_it(work, cause):
    with ThreadPoolExecutor(4) as pool:
        bad = pool.submit(isolated, work)
        good = [pool.submit(isolated, partial(abs, -n)) for n in range(8)]
    assert [each.result() for each in good] == list(range(8))
    with pytest.raises(UnreadableImageError, match=cause):
        bad.result()


def test_work_that_never_ends_is_stopped():
    with pytest.raises(UnreadableImageError, match=r"takes over 0\.1 seconds"):
        isolated(partial(sum, range(10**15)), cpu_seconds=0.1)


def test_a_process_is_reused_and_one_that_was_killed_is_replaced():
    first = isolated(os.getpid)
    assert isolated(os.getpid) == first != os.getpid()
    os.kill(first, signal.SIGKILL)
    assert isolated(os.getpid) != first


def test_what_a_decoder_prints_does_not_disturb_its_answer():
    assert isolated(partial(os.write, 1, b"warning")) == 7
