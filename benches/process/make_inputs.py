"""Writes one photograph-like panorama to each of the files named: WIDTH FILE...

A file's name says how to store it: `4k.hdr`, `4k-half-zip.exr`, `4k-float-dwaa.exr`.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import OpenEXR
import OpenImageIO
from numpy.typing import NDArray

BAND = 32
# Sensor noise, as a share of each value. It decides how well a photograph compresses.
NOISE = 0.02


def paint(planes: NDArray[np.float32], top: int) -> None:
    """Fills a band of rows with sky, a sun, and ground that has detail at several scales."""
    _, height, width = planes.shape
    theta = ((np.arange(top, top + BAND, dtype=np.float32) + 0.5) * (np.pi / height))[:, None]
    phi = (np.arange(width, dtype=np.float32) + 0.5) * (2 * np.pi / width)
    up = np.cos(theta)
    detail = sum(
        np.sin(scale * phi + scale) * np.sin(1.3 * scale * theta) * scale**-0.4
        for scale in (3, 11, 47, 199)
    )
    light = np.exp(np.where(up > 0, 0.3 * detail - up, detail - 1.5))
    light += 0.05 / ((theta - 0.9) ** 2 + (phi - 2.0) ** 2 + 1e-5)
    random = np.random.default_rng(top)
    for plane, sky, ground in zip(planes, (0.6, 0.8, 1.2), (1.0, 0.8, 0.5), strict=True):
        noise = 1 + NOISE * random.standard_normal(light.shape, dtype=np.float32)
        plane[top : top + BAND] = light * np.where(up > 0, sky, ground).astype(np.float32) * noise


def write(planes: NDArray[np.float32], path: Path) -> None:
    partial = path.with_stem("partial")
    if path.suffix == ".hdr":
        if not OpenImageIO.ImageBuf(np.stack(list(planes), axis=-1)).write(str(partial)):
            sys.exit(f"cannot write {partial}")
    else:
        _, samples, compression = path.stem.split("-")
        stored = planes.astype(np.float16) if samples == "half" else planes
        header = {"compression": getattr(OpenEXR, f"{compression.upper()}_COMPRESSION")}
        OpenEXR.File(header, dict(zip("RGB", stored, strict=True))).write(str(partial))
    partial.replace(path)


def main() -> None:
    width = int(sys.argv[1])
    OpenEXR.set_global_thread_count(os.cpu_count() or 1)
    planes = np.empty((3, width // 2, width), np.float32)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda top: paint(planes, top), range(0, width // 2, BAND)))
    for path in sys.argv[2:]:
        write(planes, Path(path))


if __name__ == "__main__":
    main()
