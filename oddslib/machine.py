"""The cores and the memory that this process may use, which in a container are not all there is."""

import gc
import math
import os
import resource
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

_PROCESS, _CGROUPS = Path("/proc/self"), Path("/sys/fs/cgroup")


def _numbers(path: Path) -> list[int]:
    """None where there is no such file, or where it says "max"."""
    with suppress(OSError, ValueError):
        return [int(word) for word in path.read_text("ascii").split()]
    return []


def _groups(controller: str) -> Iterator[Path]:
    """The process's control groups of both versions, and those above, whose limits hold too."""
    with suppress(OSError):
        for line in (_PROCESS / "cgroup").read_text("utf-8").splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                own = Path(name.lstrip("/"))
                top = _CGROUPS / controller if controllers else _CGROUPS
                yield from (top / each for each in (own, *own.parents))


@cache
def _cpu_quota() -> float:
    quotas = [math.inf]
    for group in _groups("cpu"):
        files = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        times = [number for file in files for number in _numbers(group / file)]
        if len(times) == 2 and min(times) > 0:
            quotas.append(math.ceil(times[0] / times[1]))
    return min(quotas)


def available_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(min(cores or 1, _cpu_quota()))


def available_memory() -> int:
    """In bytes. Of a limit set with `ulimit`, it is what the process has not used yet."""
    page = os.sysconf("SC_PAGE_SIZE")
    limits = [os.sysconf("SC_PHYS_PAGES") * page]
    for group in _groups("memory"):
        limits += _numbers(group / "memory.max") + _numbers(group / "memory.limit_in_bytes")
    pages = _numbers(_PROCESS / "statm") or [0] * 6
    for kind, used in ((resource.RLIMIT_AS, pages[0]), (resource.RLIMIT_DATA, pages[5])):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            limits.append(max(limit - used * page, 0))
    return min(limits)


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many small objects and no cycles, such as a batch of hands or spots.

    The garbage collector would scan them again and again, which can take longer than the work.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
