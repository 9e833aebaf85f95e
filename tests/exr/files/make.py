"""Writes the files beside it with OpenEXR 3.5, for what the `exr` crate cannot write.

Each file is one picture in many parts, named after their compressions. A lossy part has a twin
that holds, without loss, what OpenEXR decodes it to.
"""

from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR
from numpy.typing import NDArray

HERE = Path(__file__).parent
LOSSY = ["pxr24", "b44a", "dwaa"]
Planes = dict[str, NDArray[Any]]


def picture(width: int, height: int) -> Planes:
    """Slow waves, which survive the halving of chroma, and a flat margin, which compresses."""
    y, x = np.mgrid[:height, :width]
    x = np.maximum(x, width // 2)
    waves = {"R": (9, 13), "G": (14, 8), "B": (11, 17)}
    return {name: 2 + np.sin(x / a + 1) * np.cos(y / b) for name, (a, b) in waves.items()}


def part(name: str, compression: str, planes: Planes, **attributes: Any) -> OpenEXR.Part:
    width = max(plane.shape[1] for plane in planes.values())
    height = max(plane.shape[0] for plane in planes.values())
    window = (np.array([-4, 6], np.int32), np.array([width - 5, height + 5], np.int32))
    header = {
        "compression": getattr(OpenEXR, f"{compression.upper()}_COMPRESSION"),
        "dataWindow": window,
        "displayWindow": window,
        **attributes,
    }
    # The constructor refuses planes of different sizes.
    made = OpenEXR.Part(header, {"Y": np.zeros((height, width), np.float16)}, name)
    made.channels.clear()
    for key, plane in planes.items():
        step = width // plane.shape[1]
        made.channels[key] = OpenEXR.Channel(key, np.ascontiguousarray(plane), step, step)
    return made


def write_subsampled() -> None:
    rgb = picture(44, 38)
    luminance = 0.2126 * rgb["R"] + 0.7152 * rgb["G"] + 0.0722 * rgb["B"]
    planes = {f"{name}Y": (rgb[name] / luminance - 1)[::2, ::2] for name in "RB"} | {"Y": luminance}
    planes = {name: plane.astype(np.float16) for name, plane in planes.items()}
    path = str(HERE / "subsampled.exr")

    def parts() -> list[OpenEXR.Part]:
        return [
            part(name, name, planes) for name in [*LOSSY, "no", "rle", "zips", "zip", "piz", "zstd"]
        ]

    OpenEXR.File(parts()).write(path)
    twins = [
        part(f"{name} decoded", "zip", {key: c.pixels for key, c in decoded.channels.items()})
        for name, decoded in zip(LOSSY, OpenEXR.File(path, True).parts, strict=False)
    ]
    source = part("rgb", "zip", {name: plane.astype(np.float16) for name, plane in rgb.items()})
    OpenEXR.File([*parts(), *twins, source]).write(path)


def write_zstd() -> None:
    rgb = picture(61, 9)
    planes: Planes = {
        "A": rgb["G"].astype(np.float16),
        "B": rgb["B"].astype(np.float32),
        "G": (1000 * rgb["G"]).astype(np.uint32),
        "R": rgb["R"].astype(np.float16),
        **{f"half.{name}": plane.astype(np.float16) for name, plane in rgb.items()},
    }
    floats = {name: plane.astype(np.float32) for name, plane in rgb.items()}
    tiles = OpenEXR.TileDescription()
    tiles.xSize, tiles.ySize = 40, 5
    parts = [
        part("zip", "zip", planes),
        part("lines", "zstd", planes),
        part("tiles", "zstd", planes, type=OpenEXR.tiledimage, tiles=tiles),
        part("float zip", "zip", floats),
        part("float lines", "zstd", floats),
    ]
    OpenEXR.File(parts).write(str(HERE / "zstd.exr"))


if __name__ == "__main__":
    write_subsampled()
    write_zstd()
