"""Prints the seconds that PyTorch's fastest sum of so many bytes takes on the GPU."""

import statistics
import sys

import torch

SUMS_IN_A_ROW = 10


def seconds(values: torch.Tensor) -> float:
    """The median time of one sum. Sums run back to back, so no launch is counted."""
    times = []
    for _ in range(21):
        start = torch.cuda.Event(enable_timing=True)
        end = torch.cuda.Event(enable_timing=True)
        values.sum()
        start.record()
        for _ in range(SUMS_IN_A_ROW):
            values.sum()
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end) / 1e3 / SUMS_IN_A_ROW)
    return float(statistics.median(times))


def main() -> None:
    size = int(sys.argv[1])
    kinds = [torch.float16, torch.float32]
    arrays = (torch.rand(size // k.itemsize, dtype=k, device="cuda") for k in kinds)
    print(min(seconds(values) for values in arrays))


if __name__ == "__main__":
    main()
