"""The keywords of each job. Each is the command's flag of that name, and None is its default."""

from collections.abc import Callable, Sequence
from typing import Literal, TypedDict

Engine = Literal[
    "three",
    "babylon",
    "filament",
    "playcanvas",
    "unity",
    "godot",
    "directx",
    "blender",
    "bevy",
    "unreal",
    "gltf",
]


class DeviceKeywords(TypedDict, total=False):
    device: Literal["auto", "gpu", "cpu"] | None
    adapter: str | None
    no_subgroups: bool
    threads: int | None


class MapKeywords(DeviceKeywords, total=False):
    """How a map is read, and what is done to its light."""

    progress: Callable[[float], object] | None
    layout: str | None
    color_space: str | None
    decode: str | None
    layer: str | int | None
    bad_texels: Literal["fill", "limit"] | None
    strict: bool
    extract_sun: bool
    suns: int | None
    sun_near: Sequence[float] | None
    clamp: float | None
    clamp_percentile: float | None
    rotate: float | Sequence[float] | None
    sun_azimuth: float | None
    tint: Sequence[float] | None
    ground: float | Sequence[float] | None
    normalize: float | None
    exposure: float | None


class PreviewKeywords(MapKeywords, total=False):
    bands: int | None
    dering: bool
    window: float | Literal["cmgen"] | None


class LightsKeywords(MapKeywords, total=False):
    for_: Engine | None
    axes: str | None


class BakeKeywords(PreviewKeywords, LightsKeywords, total=False):
    quantity: Literal["radiance", "irradiance", "diffuse", "polynomial"] | None
    condon_shortley: bool


class IblKeywords(BakeKeywords, total=False):
    size: int | None
    roughness_curve: str | None
    mips: int | None
    diffuse_size: int | None
    brdf_size: int | None
    skybox_size: int | None
    skybox_blur: float | None
    texel_format: Literal["rgba16f", "rgb9e5", "r11g11b10", "bc6h", "astc"] | None
    container: Literal["ktx2", "dds", "exr"] | None
    only: str | Sequence[Literal["specular", "diffuse", "skybox", "brdf", "sh"]] | None


class ConvertKeywords(MapKeywords, total=False):
    to: Literal["panorama", "faces", "cross", "strip", "octahedral", "cube"] | None
    size: int | None
    vertical: bool
    for_: Engine | None
    format: Literal["exr", "hdr", "png", "jpg", "dds", "ktx2"] | None
    tone_map: Literal["shoulder", "reinhard", "clip"] | None
