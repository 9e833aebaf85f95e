"""From a caller's arguments to a native job, and from its remarks to warnings."""

from __future__ import annotations

import functools
import json
import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._errors import MapWarning, error_for
from ._keywords import DeviceKeywords

if TYPE_CHECKING:
    from numpy.typing import NDArray

StrPath: TypeAlias = "str | os.PathLike[str]"
Source: TypeAlias = "StrPath | bytes | bytearray | memoryview | Sequence[StrPath] | NDArray[Any]"


def encoded(keywords: Mapping[str, object]) -> str:
    def plain(value: Any) -> object:
        """NumPy's numbers and arrays, and vectors such as Blender's."""
        return value.tolist() if hasattr(value, "tolist") else list(value)

    return json.dumps(keywords, default=plain)


def refuse_formats(keywords: Mapping[str, Any]) -> None:
    if given := {"format", "symbol"} & keywords.keys():
        cause = f"`{min(given)}` is for a `Lighting`'s `export` and `save`"
        raise error_for("invalid-argument", cause)


def job(kind: str, source: Source, keywords: Mapping[str, Any]) -> _native.Job:
    own = dict(keywords)
    if kind != "convert":
        refuse_formats(own)
    if getattr(source, "ndim", 0) == 4 and own.get("layout") in ("faces", "cube"):
        del own["layout"]
    progress = own.pop("progress", None)
    device = {key: own.pop(key, None) for key in DeviceKeywords.__annotations__}
    baker = _baker(os.getpid(), encoded(device))
    return _native.Job(baker, kind, encoded(own), _borrowable(source), progress)


def name_of(source: Source) -> str:
    """As the command takes it: a file's stem, a folder's name, or that of the faces' folder."""
    if isinstance(source, (list, tuple)) and source and isinstance(source[0], (str, os.PathLike)):
        source = source[0] if len(source) == 1 else Path(source[0]).parent
    if not isinstance(source, (str, os.PathLike)):
        return "environment"
    path = Path(os.path.abspath(source))
    return os.fsencode(path.name if path.is_dir() else path.stem).decode(errors="replace")


def warn(found: Sequence[tuple[str, str]], source: Source | None = None) -> None:
    """To be called by a public function, so that a warning points at the line of its caller."""
    prefix = f"{os.fspath(source)}: " if isinstance(source, (str, os.PathLike)) else ""
    for code, message in found:
        warning = MapWarning(prefix + message)
        warning.code = code
        warnings.warn(warning, stacklevel=3)


@functools.cache
def _baker(process: int, device: str) -> _native.Baker:
    """A forked process cannot use its parent's."""
    return _native.Baker(device)


def _borrowable(source: Source) -> object:
    if isinstance(source, (str, os.PathLike, bytes)):
        return source
    if isinstance(source, (bytearray, memoryview)):
        return bytes(source)
    if isinstance(source, Sequence) and all(isinstance(it, (str, os.PathLike)) for it in source):
        return source[0] if len(source) == 1 else list(source)

    # The command starts sooner without it.
    import numpy as np

    array = np.asarray(source)
    if array.dtype.kind != "f":
        cause = f"a map is a path, a list of faces, bytes or an array of floats, not {array.dtype}"
        advice = "for a picture, give its file" if array.dtype.kind in "iu" else "give one of those"
        raise error_for("invalid-argument", f"{cause}; {advice}")
    if array.ndim == 4 and len(array) == 6 and array.shape[1] == array.shape[2]:
        array = array.reshape(6 * array.shape[1], *array.shape[2:])
    if array.ndim != 3 or array.shape[2] not in (3, 4):
        shapes = "(height, width, 3 or 4), or (6, size, size, 3 or 4)"
        raise error_for("invalid-argument", f"the array is {array.shape}; make it {shapes}")
    if array.itemsize == 2:
        return np.require(array, np.float16, ["C", "A"]).view(np.uint16)
    return np.require(array, np.float32, ["C", "A"])
