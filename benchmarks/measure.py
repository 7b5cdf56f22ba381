"""Timing a whole command, and finding the datasets."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

DATA = Path(os.environ.get("DATA", "../shared/data"))


def run_qrkit(*arguments: str, quiet: bool) -> tuple[float, float]:
    """Seconds, and the peak MB of the command and its Prolog worker together."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "qrkit", *arguments], stdout=subprocess.DEVNULL if quiet else None)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(member.memory_info().rss for member in [process, *process.children()]))
        time.sleep(0.01)
    if process.returncode:
        raise SystemExit(f"qrkit {' '.join(arguments)} exited with {process.returncode}")
    return time.perf_counter() - started, peak / 1e6


def median_run(*arguments: str, runs: int = 5, quiet: bool = True) -> str:
    seconds, megabytes = sorted(run_qrkit(*arguments, quiet=quiet) for _ in range(runs))[runs // 2]
    return f"{seconds:.2f} s, {megabytes:.0f} MB"
