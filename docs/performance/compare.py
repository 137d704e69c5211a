#!/usr/bin/env python3
"""Time commands side by side: compare.py RUNS COMMAND...

The commands run in turn, so that each meets the same noise. Each row has the
medians of wall time, CPU time and peak memory. In brackets is each time against the first row's.
"""

import os
import shlex
import statistics
import subprocess
import sys
import time


def measure(command):
    start = time.perf_counter()
    process = subprocess.Popen(shlex.split(command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"this failed: {command}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def main():
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    commands = sys.argv[2:]
    rounds = [[measure(command) for command in commands] for _ in range(int(sys.argv[1]))]
    medians = [[statistics.median(column) for column in zip(*runs)] for runs in zip(*rounds)]
    for command, (wall, cpu, kilobytes) in zip(commands, medians):
        times = [f"{own * 1000:,.0f} ms ({own / first:.2f})" for own, first in zip((wall, cpu), medians[0])]
        print(f"| `{command}` | {times[0]} | {times[1]} | {kilobytes / 1024:,.0f} MB |")


main()
