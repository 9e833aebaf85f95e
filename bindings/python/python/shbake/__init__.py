"""Bakes environment lighting for games: spherical harmonics, suns and reflections.

    lighting = shbake.bake("sky.exr", for_="unity", extract_sun=True)
    lighting.coefficients, lighting.sun

A map is a path, a list of six faces' paths, a file's bytes, or an array of linear floats with rows
from the top. Keywords are the command's flags, with `for_` for `--for`. Every job also takes
`progress`, which it calls with the share that is done. An exception from that cancels the job, as
Ctrl-C does. Other threads run meanwhile.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from . import _calls, _native
from ._errors import ArgumentError, Error, FileError, MapWarning, error_for
from ._results import BuildError, BuiltJob, Ibl, Light, Lighting, Preview, Probe, lights_in

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from ._calls import Source, StrPath
    from ._keywords import (
        BakeKeywords,
        ConvertKeywords,
        DeviceKeywords,
        IblKeywords,
        LightsKeywords,
        PreviewKeywords,
    )

__version__ = _native.VERSION
__all__ = [
    "ArgumentError",
    "BuildError",
    "BuiltJob",
    "Error",
    "FileError",
    "Ibl",
    "Light",
    "Lighting",
    "MapWarning",
    "Preview",
    "Probe",
    "bake",
    "build",
    "convert",
    "ibl",
    "lights",
    "load",
    "preview",
    "suns",
]


def bake(source: Source, **keywords: Unpack[BakeKeywords]) -> Lighting:
    """Projects a map to spherical harmonics, by default SH9 of radiance with +Y up."""
    native, (found, notes) = _calls.job("bake", source, keywords).bake()
    _calls.warn(found, source)
    return Lighting(native, _calls.name_of(source), notes, keywords)


def load(source: StrPath | bytes, **keywords: Unpack[BakeKeywords]) -> Lighting:
    """Reads a `.sh9` file or its JSON. Of the keywords, it takes those that need no texels."""
    _calls.refuse_formats(keywords)
    keywords.pop("progress", None)
    is_content = isinstance(source, (bytes, bytearray, memoryview))
    try:
        content = (
            bytes(source)
            if isinstance(source, (bytes, bytearray, memoryview))
            else Path(source).read_bytes()
        )
        native, (found, notes) = _native.Lighting.load(content, _calls.encoded(keywords))
    except Error as error:
        raise error_for(error.code, str(error) if is_content else f"{source!s}: {error}") from None
    except OSError as error:
        raise error_for("io", str(error)) from error
    _calls.warn(found, source)
    return Lighting(native, _calls.name_of(source), notes, keywords)


def suns(source: Source, **keywords: Unpack[LightsKeywords]) -> list[Light]:
    """The map's sun if it has one, or with `suns=N` up to so many compact lights."""
    native, (found, notes) = _calls.job("bake", source, {"extract_sun": True, **keywords}).bake()
    _calls.warn(found, source)
    return Lighting(native, "", notes, keywords).suns


def lights(source: Source, count: int, **keywords: Unpack[LightsKeywords]) -> list[Light]:
    """The whole map as `count` directional lights, by median cut. Extracted suns come first."""
    document, (found, _) = _calls.job("lights", source, {"count": count, **keywords}).lights()
    _calls.warn(found, source)
    return lights_in(json.loads(document)["lights"])


def preview(
    source: Source, *, title: str | None = None, **keywords: Unpack[PreviewKeywords]
) -> Preview:
    """Draws the map, with spheres lit by its harmonics and by brute force."""
    job = _calls.job("preview", source, keywords)
    png, (found, _) = job.preview(_calls.name_of(source) if title is None else title)
    _calls.warn(found, source)
    return Preview(png)


@overload
def ibl(
    source: Source, out_dir: StrPath, *, force: bool = False, **keywords: Unpack[IblKeywords]
) -> Ibl[Path]: ...
@overload
def ibl(source: Source, *, name: str = "sky", **keywords: Unpack[IblKeywords]) -> Ibl[bytes]: ...
def ibl(
    source: Source,
    out_dir: StrPath | None = None,
    *,
    force: bool = False,
    name: str | None = None,
    **keywords: Unpack[IblKeywords],
) -> Ibl[Any]:
    """Bakes reflections, a skybox and harmonics, as the files that the engine in `for_` loads.

    With `out_dir` they are written there, and only `force` replaces other people's files. Without,
    they come as bytes, for a folder that will be called `name`.
    """
    job = _calls.job("ibl", source, keywords)
    if out_dir is None:
        (files, how_to_load), (found, _) = job.ibl(name or "sky")
        _calls.warn(found, source)
        return Ibl(dict(files), json.loads(files[-1][1]), how_to_load)
    if name is not None:
        raise error_for("invalid-argument", "`out_dir` names the files; drop `name`")
    (paths, how_to_load), (found, _) = job.ibl_to(Path(out_dir), force)
    _calls.warn(found, source)
    named = {Path(path).relative_to(out_dir).as_posix(): Path(path) for path in paths}
    return Ibl(named, json.loads(named["manifest.json"].read_bytes()), how_to_load)


@overload
def convert(
    source: Source, output: StrPath, *, force: bool = False, **keywords: Unpack[ConvertKeywords]
) -> list[Path]: ...
@overload
def convert(source: Source, **keywords: Unpack[ConvertKeywords]) -> NDArray[np.float32]: ...
def convert(
    source: Source,
    output: StrPath | None = None,
    *,
    force: bool = False,
    **keywords: Unpack[ConvertKeywords],
) -> list[Path] | NDArray[np.float32]:
    """Gives a map the layout `to`, and keeps all of its light.

    With `output` it writes that file, or for faces the files of that folder, and returns their paths.
    Without, it returns linear RGB of the shape (height, width, 3), or for faces (6, size, size, 3).
    """
    job = _calls.job("convert", source, keywords)
    if output is None:
        images, (found, _) = job.convert()
        _calls.warn(found, source)
        return images if len(images) > 1 else images.reshape(images.shape[1:])
    paths, (found, _) = job.convert_to(Path(output), force)
    _calls.warn(found, source)
    return [Path(path) for path in paths]


def build(
    project: StrPath = "shbake.toml",
    *,
    check: bool = False,
    force: bool = False,
    deny_warnings: bool = False,
    out_dir: StrPath | None = None,
    **keywords: Unpack[DeviceKeywords],
) -> list[BuiltJob]:
    """Bakes what is stale in a project. With `check` it only tells which jobs those are.

    Raises `BuildError` if any job fails, once the others are done.
    """
    folder = None if out_dir is None else Path(out_dir)
    device = _calls.encoded(keywords)
    report = json.loads(_native.build(Path(project), device, check, force, deny_warnings, folder))
    _calls.warn([(it["code"], it["message"]) for it in report["warnings"]])
    jobs = []
    for job in report["inputs"]:
        _calls.warn([(it["code"], it["message"]) for it in job["warnings"]], job["input"])
        message = job["error"] and job["error"]["message"]
        jobs.append(BuiltJob(job["input"], job["status"], job["outputs"], message))
    if errors := [it["error"] for it in [*report["inputs"], report] if it["error"]]:
        failure = BuildError("\n".join(error["message"] for error in errors))
        failure.code, failure.jobs = errors[0]["code"], jobs
        raise failure
    return jobs
