"""The script that a user would write in place of shbake: FILE THREADS. Prints SH9 as JSON."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

BAND = 32


def read(path: str, threads: int) -> list[NDArray[Any]]:
    """The planes R, G and B. Only the library that the file needs is loaded."""
    if path.endswith(".exr"):
        import OpenEXR

        OpenEXR.set_global_thread_count(threads)
        channels = OpenEXR.File(path, separate_channels=True).channels()
        return [channels[name].pixels for name in "RGB"]
    import OpenImageIO

    image: Any = OpenImageIO.ImageInput.open(path)
    texels = image.read_image("float")
    return [texels[..., channel] for channel in range(3)]


def project(plane: NDArray[Any], pool: ThreadPoolExecutor) -> NDArray[np.float64]:
    """Five moments of each row give all nine coefficients."""
    height, width = plane.shape
    phi = 2 * np.pi * ((np.arange(width) + 0.5) / width - 0.5)
    waves = np.stack([phi * 0 + 1, np.cos(phi), np.sin(phi), np.cos(2 * phi), np.sin(2 * phi)], 1)
    waves = waves.astype(np.float32)
    bands = pool.map(
        lambda top: np.ascontiguousarray(plane[top : top + BAND], np.float32) @ waves,
        range(0, height, BAND),
    )
    theta = np.pi * (np.arange(height) + 0.5) / height
    y, r = np.cos(theta), np.sin(theta)
    one, cos, sin, cos2, sin2 = np.concatenate(list(bands)).T * r * (2 * np.pi**2 / plane.size)
    x, z = r * cos, r * sin
    xx, zz, xz = r * r * (one + cos2) / 2, r * r * (one - cos2) / 2, r * r * sin2 / 2
    terms = np.array([one, y * one, z, x, x * y, y * z, 3 * zz - one, xz, xx - y * y * one])
    scales = np.array([4, 12, 12, 12, 60, 60, 5, 60, 15]) / (16 * np.pi)
    return np.asarray(terms.sum(axis=1) * np.sqrt(scales))


def main() -> None:
    threads = int(sys.argv[2])
    with ThreadPoolExecutor(threads) as pool:
        columns = [project(plane, pool) for plane in read(sys.argv[1], threads)]
    print(json.dumps({"coefficients": np.transpose(columns).tolist()}))


if __name__ == "__main__":
    main()
