"""Writes a first corpus of valid inputs for each fuzz target, with OpenEXR and zlib."""

import itertools
import struct
import tempfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR
from numpy.typing import NDArray

CORPUS = Path(__file__).parent / "corpus"
COMPRESSIONS = ["NO", "RLE", "ZIPS", "ZIP", "PIZ", "PXR24", "B44", "B44A", "DWAA", "ZSTD"]
TYPES = [np.float16, np.float32, np.uint32]
RANDOM = np.random.default_rng(1)


def save(target: str, seed: bytes) -> None:
    (CORPUS / target).mkdir(parents=True, exist_ok=True)
    (CORPUS / target / f"seed-{zlib.crc32(seed):08x}").write_bytes(seed)


def ramp(width: int, height: int, noise: float) -> NDArray[np.float64]:
    slope = np.maximum(np.arange(width), width // 3) / 8
    return slope * (1 + noise * RANDOM.random((height, width)))


def exr(header: dict[str, Any], planes: dict[str, NDArray[Any]]) -> bytes:
    # The constructor refuses planes of different sizes.
    image = OpenEXR.File(header, {"A": planes["A"]})
    for name, plane in planes.items():
        step = planes["A"].shape[1] // plane.shape[1]
        image.channels()[name] = OpenEXR.Channel(name, plane, step, step)
    with tempfile.NamedTemporaryFile() as file:
        image.write(file.name)
        return Path(file.name).read_bytes()


def first_block(file: bytes) -> bytes:
    at = 8
    while file[at]:
        at = file.index(0, file.index(0, at) + 1) + 1
        at += 4 + struct.unpack_from("<i", file, at)[0]
    (offset,) = struct.unpack_from("<Q", file, at + 1)
    (length,) = struct.unpack_from("<i", file, offset + 4)
    return file[offset + 8 :][:length]


def exr_seeds(name: str, size: tuple[int, int], types: tuple[int, ...], subsampled: bool) -> None:
    width, height = size
    compression = getattr(OpenEXR, f"{name}_COMPRESSION")
    planes = {}
    for channel, kind in zip(["A", "BY", "RY", "Y"] if subsampled else "ABGR", types, strict=True):
        step = 2 if len(channel) == 2 else 1
        planes[channel] = ramp(width // step, height // step, 0.02).astype(TYPES[kind])
    file = exr({"compression": compression}, planes)

    # As `decode_block` reads it: the size less one, the top row, the types, and flags.
    rows = 1 if name in ("NO", "RLE", "ZIPS", "ZSTD") else height
    packed_types = sum(kind << 2 * index for index, kind in enumerate(types))
    block = bytes([width - 1, rows - 1, 0, packed_types, subsampled]) + first_block(file)
    if name in ("PIZ", "DWAA"):
        save(name[:3].lower(), block)
    else:
        save("other_blocks", bytes([compression.value]) + block)

    if width < 64:
        save("exr_file", file)
    if width < 64 and not subsampled:
        tiles = OpenEXR.TileDescription()
        tiles.xSize, tiles.ySize = 16, 4
        primaries = (0.7, 0.3, 0.2, 0.8, 0.1, 0.05, 0.31, 0.33)
        header = {"type": OpenEXR.tiledimage, "tiles": tiles, "chromaticities": primaries}
        save("exr_file", exr({"compression": compression, **header}, planes))


def inflate_seeds() -> None:
    strategies = [zlib.Z_DEFAULT_STRATEGY, zlib.Z_HUFFMAN_ONLY, zlib.Z_RLE, zlib.Z_FIXED]
    for level, strategy, rows, noise in itertools.product([0, 6], strategies, [1, 20], [0, 0.02]):
        encoder = zlib.compressobj(level, wbits=-15, memLevel=4, strategy=strategy)
        halves = ramp(100, rows, noise).astype(np.float16).tobytes()
        save("inflate", encoder.compress(halves) + encoder.flush())


def radiance_seeds() -> None:
    texels = RANDOM.integers(120, 136, 64, np.uint8).tobytes()
    flat = texels
    old_runs = texels[:16] + bytes([1, 1, 1, 12])
    runs = bytes([2, 2, 0, 16]) + (bytes([6]) + texels[:6] + bytes([128 + 10, 130])) * 4
    headers = [
        b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8 +X 16\n",
        b"#?RGBE\r\n# comment\r\nEXPOSURE=2\r\nFORMAT=32-bit_rle_xyze\r\n\r\n+Y 8 -X 16\r\n",
        b"#?RADIANCE\nPRIMARIES=.64 .33 .3 .6 .15 .06 .31 .33\n\n+X 8 -Y 16\n",
    ]
    for header, line in itertools.product(headers, [flat, old_runs, runs]):
        save("radiance_file", header + line * 8)


def case_seeds() -> None:
    targets = {".tif": "tiff_file", ".avif": "boxed_file", ".jxl": "boxed_file"}
    targets |= dict.fromkeys([".dds", ".ktx", ".ktx2", ".env"], "texture_file")
    for case in (Path(__file__).parent / "../tests/read/cases").iterdir():
        if case.suffix in targets:
            save(targets[case.suffix], case.read_bytes())
        elif case.is_dir():
            save("face_names", "\n".join(face.name for face in case.iterdir()).encode())
    for stored in (Path(__file__).parent / "../tests/export").glob("version-*"):
        save("stored_lighting", stored.read_bytes())


if __name__ == "__main__":
    sizes, kinds = [(22, 6), (120, 16)], [(0, 0, 0, 0), (1, 1, 1, 1), (2, 0, 1, 0)]
    for case in itertools.product(COMPRESSIONS, sizes, kinds, [False, True]):
        exr_seeds(*case)
    inflate_seeds()
    radiance_seeds()
    case_seeds()
