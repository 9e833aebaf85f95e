"""The installed wheel, against closed forms and against the command that Cargo built."""

import functools
import json
import math
import multiprocessing
import os
import pickle
import shutil
import signal
import subprocess
import sys
import sysconfig
import threading
import tracemalloc
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import shbake
from shbake import _keywords, _native

ROOT = Path(__file__).parents[3]
SAMPLE = ROOT / "assets/sun_and_sky.exr"
SLOW: Any = {"size": 2048, "texel_format": "astc", "device": "cpu"}
pytestmark = pytest.mark.filterwarnings("error::shbake.MapWarning")


def command(line: str, *paths: Path, program: str = "") -> bytes:
    arguments = [program or os.environ["SHBAKE_BIN"], *line.split(), *paths, "--device=cpu"]
    return subprocess.run(arguments, check=True, stdout=subprocess.PIPE).stdout


def upper_half(height: int = 32, channels: int = 3) -> NDArray[np.float32]:
    texels = np.zeros((height, 2 * height, channels), np.float32)
    texels[: height // 2] = 1
    return texels


def files_in(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.filterwarnings("ignore::shbake.MapWarning")
def test_the_corpus_bakes_to_the_commands_bytes() -> None:
    if "SHBAKE_CORPUS" not in os.environ:
        pytest.skip("SHBAKE_CORPUS is not set")
    corpus = Path(os.environ["SHBAKE_CORPUS"])
    maps = json.loads((corpus / "expected.json").read_text())
    assert len(maps) > 10
    for name, facts in maps.items():
        layout = facts.get("layout") if facts.get("layout") in ["angular", "mirror-ball"] else None
        flags = f"--format=sh9 --layout={layout}" if layout else "--format=sh9"
        baked = shbake.bake(corpus / name, device="cpu", layout=layout)
        assert baked.export() == command(flags, corpus / name), name


def test_keywords_do_what_flags_do() -> None:
    flags = "--for=unity --suns=2 --rotate=10,20,30 --tint=1,0.5,2 --exposure=-1 --dering"
    edits: Any = {"rotate": np.array([10, 20, 30]), "tint": (1, 0.5, 2), "exposure": np.float32(-1)}
    lighting = shbake.bake(SAMPLE, for_="unity", suns=2, dering=True, clamp=None, **edits)
    for format in ["sh9", "json", "csharp"]:
        assert lighting.export(format) == command(f"{flags} --format={format}", SAMPLE)
    expected = json.loads(lighting.export("json"))
    assert lighting.sun and list(lighting.sun.direction) == expected["sun"]["direction"]
    assert lighting.suns == shbake.suns(SAMPLE.read_bytes(), for_="unity", suns=2, **edits)


@pytest.mark.parametrize("kind", ["bake", "ibl", "lights", "convert", "preview"])
def test_the_types_list_every_keyword(kind: str) -> None:
    typed = set(getattr(_keywords, f"{kind.title()}Keywords").__annotations__) - {"progress"}
    arguments = {"format", "symbol", "count"} if kind != "convert" else set()
    assert typed == set(_native.keywords(kind)) - arguments


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("dtype", ["<f2", ">f2", "<f4", ">f4", "<f8"])
def test_arrays_of_any_kind_and_strides(dtype: str, channels: int) -> None:
    plain = upper_half(32, channels).astype(dtype)
    odd = np.frombuffer(b"0" + plain.tobytes(), dtype, offset=1).reshape(plain.shape)
    sparse = np.repeat(plain, 2, axis=1)[:, ::2]
    for array in [plain, np.asfortranarray(plain), plain[::-1].copy()[::-1], sparse, odd]:
        lighting = shbake.bake(array)
        root = math.sqrt(math.pi)
        np.testing.assert_allclose(lighting.coefficients[:2, 0], [root, root * 0.75**0.5], 1e-5)
    found = lighting.irradiance([[0, 1, 0], [0, 0, 1]])
    np.testing.assert_allclose(found, [[math.pi] * 3, [math.pi / 2] * 3], 1e-5)


def test_a_contiguous_array_is_not_copied() -> None:
    texels = upper_half(512)
    tracemalloc.start()
    shbake.bake(texels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < texels.nbytes / 20


def test_conversions_come_as_arrays_or_files(tmp_path: Path) -> None:
    faces = shbake.convert(upper_half(), to="faces", size=16)
    assert faces.shape == (6, 16, 16, 3)
    np.testing.assert_allclose(faces.mean(axis=(1, 2, 3)), [0.5, 0.5, 1, 0, 0.5, 0.5], atol=1e-3)
    np.testing.assert_allclose(shbake.bake(faces).irradiance([0, 1, 0]), math.pi, 1e-2)
    paths = shbake.convert(SAMPLE, tmp_path / "ours", to="faces", size=16, device="cpu")
    command("convert --to=faces --size=16 -o", tmp_path / "theirs", SAMPLE)
    assert files_in(tmp_path / "ours") == files_in(tmp_path / "theirs")
    assert shbake.bake(paths[::-1]).export("c") == command("--format=c", tmp_path / "ours")
    with pytest.raises(shbake.ArgumentError, match="input"):
        shbake.convert(paths[0], paths[0], to="cross", layout="octahedral")


def test_ibl_lights_and_previews_are_the_commands(tmp_path: Path) -> None:
    keywords: Any = {"for_": "babylon", "size": 16, "extract_sun": True, "device": "cpu"}
    command("ibl --for=babylon --size=16 --extract-sun --out-dir", tmp_path / "a/sky", SAMPLE)
    written = shbake.ibl(SAMPLE, tmp_path / "b/sky", **keywords)
    assert files_in(tmp_path / "a/sky") == files_in(tmp_path / "b/sky")
    assert files_in(tmp_path / "a/sky") == shbake.ibl(SAMPLE, **keywords).files
    assert written.files["sky.env"].is_file() and written.manifest["sun"] and written.how_to_load
    expected = json.loads(command("lights --count=8 --format=json", SAMPLE))["lights"]
    found = shbake.lights(SAMPLE, 8)
    assert [list(it.irradiance) for it in found] == [it["irradiance"] for it in expected]
    preview = shbake.preview(SAMPLE, extract_sun=True)
    assert preview._repr_png_().startswith(b"\x89PNG")
    preview.save(tmp_path / "sky.png")
    assert (tmp_path / "sky.png").read_bytes() == preview.png


def test_stored_light_is_loaded_and_no_map_is_replaced(tmp_path: Path) -> None:
    lighting, stored = shbake.bake(SAMPLE), tmp_path / "sky.sh9"
    lighting.save(stored)
    loaded = shbake.load(stored, exposure=1, for_="three")
    assert loaded.export() == command("--exposure=1 --for=three --format=sh9", stored)
    with pytest.raises(shbake.ArgumentError, match="`layout` works on texels"):
        shbake.load(stored, layout="cross")
    shutil.copy(SAMPLE, tmp_path / "map.exr")
    with pytest.raises(shbake.ArgumentError, match="`force`"):
        lighting.save(tmp_path / "map.exr", format="json")
    assert (tmp_path / "map.exr").read_bytes() == SAMPLE.read_bytes()


def test_a_project_is_built_once(tmp_path: Path) -> None:
    shutil.copy(SAMPLE, tmp_path / "noon.exr")
    (tmp_path / "shbake.toml").write_text("[[job]]\ninputs = ['*.exr']")
    statuses = [shbake.build(tmp_path, check=check)[0].status for check in [True, False, False]]
    assert statuses == ["stale", "baked", "unchanged"]
    (tmp_path / "bad.exr").write_text("no map")
    with pytest.raises(shbake.BuildError, match="bad.exr") as failure:
        shbake.build(tmp_path)
    assert [job.status for job in failure.value.jobs] == ["failed", "unchanged"]


@pytest.mark.parametrize(
    ("source", "keywords", "code", "words"),
    [
        ("none.exr", {}, "io", "none.exr: no such file"),
        (SAMPLE.read_bytes()[:999], {}, "corrupt", "truncated"),
        (np.ones((8, 8, 3)), {}, "ambiguous", "`layout` = angular"),
        (np.ones((4, 8, 3), np.uint8), {}, "invalid-argument", "uint8"),
        (np.ones((4, 8)), {}, "invalid-argument", "height, width"),
        (np.ones((0, 0, 3)), {}, "invalid-argument", "cover nothing"),
        (SAMPLE, {"extractsun": True}, "invalid-argument", "`extract_sun`"),
        (SAMPLE, {"for_": "unity", "axes": "x,y,z"}, "invalid-argument", "`for_`"),
        (SAMPLE, {"format": "json"}, "invalid-argument", "`export`"),
        (SAMPLE, {"exposure": math.nan}, "invalid-argument", "finite"),
        (SAMPLE, {"tint": [1, 2]}, "invalid-argument", "`tint`: give a list of 3"),
    ],
    ids=range(11),
)
def test_errors_are_exceptions(source: Any, keywords: Any, code: str, words: str) -> None:
    with pytest.raises(shbake.Error, match=words) as failure:
        shbake.bake(source, **keywords)
    assert pickle.loads(pickle.dumps(failure.value)).code == code


def test_warnings_point_at_the_caller() -> None:
    texels = upper_half()
    texels[3, 3] = math.nan
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        shbake.bake(texels)
    assert [(vars(it.message)["code"], it.filename) for it in caught] == [("bad-texels", __file__)]


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot send itself Ctrl-C there")
def test_ctrl_c_cancels_and_writes_nothing(tmp_path: Path) -> None:
    shares: list[float] = []
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        shbake.ibl(SAMPLE, tmp_path / "sky", progress=shares.append, **SLOW)
    assert shares and max(shares) < 1 and not list(tmp_path.iterdir())


def test_two_threads_bake_at_once() -> None:
    meeting = threading.Barrier(2, timeout=60)

    def meet(share: float) -> None:
        if 0 < share < 1:
            meeting.wait()
            raise InterruptedError

    with ThreadPoolExecutor(2) as pool:
        jobs = [pool.submit(shbake.ibl, SAMPLE, progress=meet, **SLOW) for _ in range(2)]
    assert [type(job.exception()) for job in jobs] == [InterruptedError] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
def test_a_forked_process_bakes() -> None:
    bake = functools.partial(shbake.bake, SAMPLE, for_="godot", extract_sun=True, rotate=10)
    expected = bake().export("glsl")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(bake).get(timeout=60).export("glsl") == expected


def test_the_wheel_installs_the_command() -> None:
    program = str(Path(sysconfig.get_path("scripts"), "shbake"))
    assert command("--format=sh9", SAMPLE, program=program) == command("--format=sh9", SAMPLE)
    assert subprocess.run([program, "--no-such-flag"], check=False).returncode == 2
