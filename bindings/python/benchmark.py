"""Times the bake of an 8k float array beside NumPy's sum of it, alone and on two threads."""

import statistics
import timeit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

import shbake


def median(job: Callable[[], object]) -> float:
    return statistics.median(timeit.repeat(job, number=1, repeat=11))


for channels in [3, 4]:
    texels = np.random.default_rng(1).random((4096, 8192, channels), np.float32)
    plain, baked = median(texels.sum), median(partial(shbake.bake, texels))
    print(f"{channels} channels: sum {plain:.3f} s, bake {baked:.3f} s, {baked / plain:.2f} times")

one_core = partial(shbake.bake, texels, threads=1)
own_core = [partial(one_core, device="cpu"), partial(one_core, device="auto")]
with ThreadPoolExecutor(2) as pool:
    both = median(lambda: [job.result() for job in [pool.submit(bake) for bake in own_core]])
print(f"With threads=1: one bake {median(one_core):.3f} s, two at once {both:.3f} s")
