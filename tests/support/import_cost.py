"""Measures `diorama import` in a fresh process."""

import subprocess
import sys

# A child's peak memory starts from its parent's, so a small process stands between this one and the import.
MEASURE = """
import os, subprocess, sys
usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)[2]
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


def print_import_cost(name, source):
    command = [sys.executable, "-m", "diorama", "import", source, "-o", source.with_suffix(".scene.json")]
    done = subprocess.run([sys.executable, "-c", MEASURE, *command], capture_output=True, text=True, check=True)
    *output, figures = (done.stderr + done.stdout).splitlines()
    seconds, megabytes = map(float, figures.split())
    answer = output[0].partition("error: ")[2] if output else ""
    print(f"  {name}: {seconds:.2f} s of CPU, {megabytes:.0f} MB. {answer}", flush=True)
