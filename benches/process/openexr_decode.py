"""Prints the seconds that OpenEXR takes to decode a file, without Python's start: FILE THREADS."""

import sys
import time

import numpy  # noqa: F401  (OpenEXR would otherwise load it on the clock.)
import OpenEXR

OpenEXR.set_global_thread_count(int(sys.argv[2]))
start = time.perf_counter()
image = OpenEXR.File(sys.argv[1], separate_channels=True)
print(time.perf_counter() - start)
