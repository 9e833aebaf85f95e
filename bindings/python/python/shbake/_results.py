"""What the jobs give."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from . import _native
from ._errors import Error, error_for

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from ._calls import StrPath

Triple = tuple[float, float, float]
CONVENTION = ["for_", "axes", "quantity", "condon_shortley"]
File = TypeVar("File", bytes, Path)


@dataclass(frozen=True)
class Light:
    """A directional light, in the axes and units that were asked for."""

    direction: Triple
    """The unit vector toward it."""
    irradiance: Triple
    """On a surface that faces it, in linear Rec.709."""
    angular_radius_degrees: float
    azimuth_degrees: float
    elevation_degrees: float
    color: Triple | None = None
    """With `intensity`, what the light of the engine in `for_` takes. None without an engine."""
    intensity: float | None = None
    forward: Triple | None = None
    """The way that the light travels."""


def lights_in(listed: list[dict[str, Any]]) -> list[Light]:
    def light(fields: dict[str, Any]) -> Light:
        values: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()
        }
        return Light(**values)

    return [light(fields) for fields in listed]


@dataclass(frozen=True, eq=False)
class Probe:
    """The light that reaches one point."""

    coefficients: NDArray[np.float32]
    """A row of RGB for each harmonic, without the suns."""
    suns: list[Light]
    """Those that were taken out, the strongest first."""


class Lighting:
    """Spherical harmonics and suns, in the convention that the bake's keywords chose."""

    probes: list[Probe]
    """One, but for a cube array or a file of `shbake pack`."""
    notes: list[str]
    """How the map was read, where that is not simply as it is stored."""

    def __init__(
        self, native: _native.Lighting, name: str, notes: list[str], keywords: Mapping[str, Any]
    ) -> None:
        import numpy as np

        self._native, self._name, self.notes = native, name, notes
        self._convention = {key: keywords.get(key) for key in CONVENTION}
        document = json.loads(self.export("json"))
        self.probes = [
            Probe(np.array(probe["coefficients"], np.float32), lights_in(probe.get("suns", [])))
            for probe in document.get("probes", [document])
        ]

    @property
    def coefficients(self) -> NDArray[np.float32]:
        """The first probe's: nine rows of RGB for three bands."""
        return self.probes[0].coefficients

    @property
    def suns(self) -> list[Light]:
        """The first probe's. There are none unless `extract_sun` or `suns` asked for them."""
        return self.probes[0].suns

    @property
    def sun(self) -> Light | None:
        """The strongest of those."""
        return next(iter(self.suns), None)

    def irradiance(self, normals: ArrayLike, probe: int = 0) -> NDArray[np.float32]:
        """RGB irradiance E, with the suns, for normals of the shape (..., 3)."""
        import numpy as np

        array = np.asarray(normals, np.float32)
        if array.shape[-1:] != (3,):
            raise ValueError(f"the normals are {array.shape}; make them (..., 3)")
        values = self._native.irradiance(array.reshape(-1, 3).tolist(), probe)
        return np.array(values, np.float32).reshape(array.shape)

    def export(self, format: str = "sh9", *, symbol: str | None = None) -> bytes:
        """The file that `--format` gives: "sh9", "json", "glsl", "csharp" and so on."""
        return self._native.export(format, symbol, self._name)

    def save(
        self,
        path: StrPath,
        *,
        format: str | None = None,
        symbol: str | None = None,
        force: bool = False,
    ) -> None:
        """Writes that file, by default in its extension's format. Only `force` replaces an image."""
        content = self.export(format or self._native.format_of(Path(path)), symbol=symbol)
        self._native.write(Path(path), content, False, force)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self._native.stored(), self._name, self.notes, self._convention)

    def __repr__(self) -> str:
        return f"Lighting({len(self.probes)} × {len(self.coefficients)} rows, sun={self.sun})"


def _restored(stored: bytes, name: str, notes: list[str], convention: dict[str, Any]) -> Lighting:
    native, _ = _native.Lighting.load(stored, json.dumps(convention))
    return Lighting(native, name, notes, convention)


@dataclass(frozen=True)
class Preview:
    """A picture of a map and its light. A notebook shows it."""

    png: bytes = field(repr=False)

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """Only `force` replaces an image that is not a preview."""
        if Path(path).suffix.lower() != ".png":
            raise error_for("invalid-argument", f"{path}: a preview is a PNG; name it .png")
        _native.Lighting.write(Path(path), self.png, True, force)

    def _repr_png_(self) -> bytes:
        return self.png


@dataclass(frozen=True)
class Ibl(Generic[File]):
    """The files of image-based lighting."""

    files: dict[str, File] = field(repr=False)
    """By name: their paths with an `out_dir`, and otherwise their bytes."""
    manifest: dict[str, Any]
    how_to_load: str | None
    """A line or two for the engine in `for_`."""


@dataclass(frozen=True)
class BuiltJob:
    """One input of one job of a project."""

    input: str
    status: Literal["baked", "unchanged", "stale", "failed"]
    outputs: list[str]
    error: str | None


class BuildError(Error):
    """Some jobs of a project failed. The others were done."""

    jobs: list[BuiltJob]
