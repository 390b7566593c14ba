"""How many threads are worth running."""

import os

_ALLOWED = (
    os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(os.cpu_count() or 1)
)

CORES = min(16, len(_ALLOWED))
"""Past 16 they would queue for the interpreter; a larger machine runs more workers."""
