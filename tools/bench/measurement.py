"""Measures the time and the peak memory of one process."""

import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import IO


@dataclass(frozen=True)
class Measurement:
    wall_seconds: float
    cpu_seconds: float  # User and system time.
    peak_megabytes: float


def get_child_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_command(
    command: list[str], stdin: IO[bytes] | None = None, output: IO[bytes] | None = None
) -> Measurement:
    """Runs `command`, and raises CalledProcessError if its exit status is not 0. `output` receives
    both standard output and standard error."""
    # The peak resident size of a direct child would include the pages of this Python process.
    with tempfile.NamedTemporaryFile() as peak_file:
        start_cpu_seconds, start_time = get_child_cpu_seconds(), time.perf_counter()
        subprocess.run(["/usr/bin/time", "-f", "%M", "-o", peak_file.name, *command],
                       stdin=stdin, stdout=output, stderr=output, check=True)
        return Measurement(wall_seconds=time.perf_counter() - start_time,
                           cpu_seconds=get_child_cpu_seconds() - start_cpu_seconds,
                           peak_megabytes=int(Path(peak_file.name).read_text()) / 1024)
