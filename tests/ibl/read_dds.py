"""Prints a DDS cube as OpenImageIO reads it: RGB floats, face below face."""

import sys

import numpy as np
import OpenImageIO as oiio


def main() -> None:
    file = oiio.ImageInput.open(sys.argv[1])
    if file is None:
        sys.exit(oiio.geterror())
    pixels = file.read_image(0, 0, 0, 3, "float")
    if pixels is None:
        sys.exit(file.geterror())
    sys.stdout.buffer.write(np.ascontiguousarray(pixels).tobytes())


if __name__ == "__main__":
    main()
