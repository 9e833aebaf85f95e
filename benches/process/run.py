"""Times whole bakes beside cmgen, a numpy script and OpenEXR's decoder, and prints a table.

Needs GNU time and `pip install numpy OpenEXR OpenImageIO`; cmgen is in Debian's libfilament-tools.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).parent
SIZES = {"1k": 1024, "4k": 4096, "8k": 8192, "16k": 16384}
KINDS = ["hdr", *(f"{s}-{c}" for s in ("half", "float") for c in ("zip", "piz", "dwaa"))]
DEVICES = ["auto", "cpu", "gpu"]
PEERS = ["openexr", "numpy", "cmgen"]
# The numpy script has threads of its own, and is slower when BLAS adds more.
ENVIRONMENT = os.environ | {"OPENBLAS_NUM_THREADS": "1"}


@dataclass
class Contender:
    command: list[str]
    times_itself: bool
    seconds: list[float] = field(default_factory=list)
    peak_mib: float = 0
    output: str = ""

    def warm_up(self) -> None:
        """An untimed run, for the peak memory and the result."""
        with tempfile.NamedTemporaryFile("r") as report:
            self.output = run(["time", "-f", "%M", "-o", report.name, *self.command])
            self.peak_mib = int(report.read()) / 1024

    def time(self) -> None:
        start = time.perf_counter()
        output = run(self.command)
        self.seconds.append(float(output) if self.times_itself else time.perf_counter() - start)


def run(command: list[str]) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT, check=False)
    except FileNotFoundError:
        sys.exit(f"{command[0]} is not installed")
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout


def command_for(tool: str, path: Path, options: argparse.Namespace) -> list[str] | None:
    """How a tool takes a file, or None where it cannot read it."""
    file, threads = str(path), str(options.threads)
    if tool in DEVICES:
        return [options.shbake, file, "--format", "json", "--device", tool, "--threads", threads]
    if tool == "numpy":
        return [sys.executable, str(HERE / "numpy_bake.py"), file, threads]
    if tool == "openexr" and path.suffix == ".exr":
        return [sys.executable, str(HERE / "openexr_decode.py"), file, threads]
    if tool == "cmgen" and "dwaa" not in path.name:
        return ["cmgen", "--quiet", "--sh=3", f"--sh-output={options.inputs / 'cmgen.txt'}", file]
    return None


def check_agreement(path: Path, contenders: dict[str, Contender]) -> None:
    """A fast wrong answer is no result. The script samples texels at their centres."""
    baked = [
        [value for row in json.loads(contender.output)["coefficients"] for value in row]
        for tool, contender in contenders.items()
        if tool in [*DEVICES, "numpy"]
    ]
    for other in baked[1:]:
        if any(abs(a - b) > 1e-4 * baked[0][0] for a, b in zip(baked[0], other, strict=True)):
            sys.exit(f"the tools disagree on {path}: {baked[0]} and {other}")


def measure(path: Path, options: argparse.Namespace) -> list[str]:
    """One cell for each tool. They take turns, so that a busy spell costs them all alike."""
    contenders = {
        tool: Contender(command, times_itself=tool == "openexr")
        for tool in options.tools
        if (command := command_for(tool, path, options))
    }
    for contender in contenders.values():
        contender.warm_up()
    check_agreement(path, contenders)
    for turn in range(options.runs):
        # Whoever follows a large process finds the caches cold.
        for contender in random.Random(turn).sample(list(contenders.values()), len(contenders)):
            if sum(contender.seconds) < options.patience:
                contender.time()

    best = {tool: min(contender.seconds) for tool, contender in contenders.items()}
    ours = next((best[tool] for tool in DEVICES if tool in best), None)
    cells = {}
    for tool, contender in contenders.items():
        ratio = f" ({best[tool] / ours:.1f}×)" if ours and tool in PEERS else ""
        cells[tool] = f"{best[tool] * 1000:.1f} ms{ratio}, {contender.peak_mib:.0f} MiB"
    return [cells.get(tool, "–") for tool in options.tools]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shbake", required=True, help="the program to time")
    parser.add_argument("--inputs", required=True, type=Path, help="where inputs are made and kept")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--kinds", nargs="+", choices=[*KINDS, "half-dwab"], default=KINDS)
    parser.add_argument("--tools", nargs="+", choices=DEVICES + PEERS, default=["auto", *PEERS])
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--runs", type=int, default=7, help="the fastest one counts")
    parser.add_argument(
        "--patience", type=float, default=5, help="seconds until a tool stops early"
    )
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    options.inputs.mkdir(parents=True, exist_ok=True)
    print(f"{options.threads} threads. In brackets: a peer's time over shbake's.\n")
    print("| File |", " | ".join(options.tools), "|")
    print("|---" * (len(options.tools) + 1) + "|")
    for size in options.sizes:
        paths = {
            kind: options.inputs / (f"{size}.hdr" if kind == "hdr" else f"{size}-{kind}.exr")
            for kind in options.kinds
        }
        if missing := [str(path) for path in paths.values() if not path.exists()]:
            run([sys.executable, str(HERE / "make_inputs.py"), str(SIZES[size]), *missing])
        for kind, path in paths.items():
            name = f"{size} {kind.replace('-', ' ')}"
            print(f"| {name} |", " | ".join(measure(path, options)), "|", flush=True)


if __name__ == "__main__":
    main()
