#!/usr/bin/env python3
"""Times stickstage beside the tools that people would use without it.

    benches/run.py [--runs N] [NAME...]

Each job and its peer run in turn, as whole processes, on the same seeded inputs. The table gives
median wall times, their ratio and stickstage's peak memory. docs/benchmarks.md lists what to install.
"""
import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BINARY = str(Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / "stickstage")


@dataclass
class Command:
    args: list[str]
    env: dict[str, str] = field(default_factory=dict)
    # Removed before each run, so that no run finds another's output.
    output: str | None = None


@dataclass
class Job:
    title: str
    ours: Command
    peer_name: str
    # A command, or the seconds that the job would take in real time.
    peer: Command | float


def inputs(kind: str, name: str, count: int) -> str:
    if not Path(name).exists():
        subprocess.run([sys.executable, HERE / "make_inputs.py", kind, name, str(count)], check=True)
    return str(Path(name).resolve())


def validate() -> Iterator[Job]:
    props = inputs("props", "p10k", 10_000)
    files = sorted(f"p10k/{name}" for name in os.listdir(props))
    yield Job("`validate`, 10,000 props", Command([BINARY, "validate", props]), "`jq empty`", Command(["jq", "empty", *files]))


def normalize() -> Iterator[Job]:
    props = inputs("props", "p10k", 10_000)
    godot = Command(["godot3-server", "-s", "bench_normalize.gd"], {"PROPS": props})
    yield Job("`normalize --check`, 10,000 props", Command([BINARY, "normalize", "--check", props]), "Godot", godot)


def thumbnails() -> Iterator[Job]:
    props = inputs("props", "p1k", 1_000)
    window = "--path . --video-driver GLES2 --audio-driver Dummy --resolution 64x64".split()
    godot = Command(["xvfb-run", "-a", "godot3-runner", *window, "-s", "bench_thumbs.gd"], {"PROPS": props, "OUT": "out"}, "out")
    uncached = Command([BINARY, "thumbnail", props, "-o", "out", "--no-cache"], output="out")
    yield Job("1,000 thumbnails, uncached", uncached, "Godot", godot)
    cached = Command([BINARY, "thumbnail", props, "-o", "kept", "--cache-dir", "cache"])
    yield Job("1,000 thumbnails, cached rerun", cached, "uncached", uncached)


def preview() -> Iterator[Job]:
    prop = ROOT / "props" / "extinguisher.prop"
    Path("prop.svg").write_text(as_svg(prop))
    rsvg = Command(["rsvg-convert", "-w", "512", "-h", "512", "-b", "#394259", "-o", "peer.png", "prop.svg"], output="peer.png")
    yield Job("One 512 px preview", Command([BINARY, "preview", str(prop), "-o", "ours.png"], output="ours.png"), "`rsvg-convert`", rsvg)


def as_svg(prop: Path) -> str:
    """The prop alone, without a figure."""
    elements = []
    for shape in json.loads(prop.read_text())["shapes"]:
        paint = f'fill="{shape.get("fill_color", "none")}" stroke="{shape.get("outline_color", "none")}"'
        paint += f' stroke-width="{shape.get("outline_width", 0)}"'
        if "points" in shape:
            points = " ".join(f"{point['x']},{point['y']}" for point in shape["points"])
            elements.append(f'<{"polyline" if shape["shape_type"] == "line" else "polygon"} points="{points}" {paint}/>')
        else:
            elements.append(f'<circle cx="{shape["center"]["x"]}" cy="{shape["center"]["y"]}" r="{shape["radius"]}" {paint}/>')
    frame = 'viewBox="-80 -80 160 160" stroke-linejoin="round" stroke-linecap="round"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>{"".join(elements)}</svg>'


def crates() -> Iterator[Job]:
    ours = Command([BINARY, "simulate", inputs("crates", "crates.scene", 1_000), "--pause-at", "10"])
    godot = Command(["godot3-server", "--fixed-fps", "60", "-s", "bench_physics.gd"], {"N": "1000"})
    yield Job("1,000 crates, 10 s", ours, "Godot", godot)


def ragdolls() -> Iterator[Job]:
    ours = Command([BINARY, "simulate", inputs("ragdolls", "ragdolls.scene", 50), "--pause-at", "10"])
    yield Job("50 figures walk, ragdoll and recover, 10 s", ours, "real time", 10.0)


def recording() -> Iterator[Job]:
    scene = str(ROOT / "scenes" / "follow_the_leader.scene")
    ours = Command([BINARY, "simulate", scene, "--pause-at", "10", "--record", "run.gif"], output="run.gif")
    yield Job("Recording 10 s as a 720p GIF", ours, "real time", 10.0)


BENCHMARKS: dict[str, Callable[[], Iterator[Job]]] = {
    "validate": validate,
    "normalize": normalize,
    "thumbnails": thumbnails,
    "preview": preview,
    "crates": crates,
    "ragdolls": ragdolls,
    "recording": recording,
}


def seconds(command: Command, wrapper: tuple[str, ...] = ()) -> float:
    if command.output:
        shutil.rmtree(command.output, ignore_errors=True)
        Path(command.output).unlink(missing_ok=True)
    start = time.perf_counter()
    done = subprocess.run([*wrapper, *command.args], env=os.environ | command.env, capture_output=True)
    elapsed = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"{' '.join(command.args[:4])} failed:\n{done.stderr.decode()[-2000:]}")
    return elapsed


def row(job: Job, runs: int) -> str:
    # The run that measures memory also warms the caches.
    seconds(job.ours, ("time", "-f", "%M", "-o", "peak"))
    megabytes = int(Path("peak").read_text()) / 1024
    pairs = [(seconds(job.ours), seconds(job.peer) if isinstance(job.peer, Command) else job.peer) for _ in range(runs)]
    ours, peer = (statistics.median(times) for times in zip(*pairs))
    return f"| {job.title} | {ours:.3f} s | {job.peer_name} {peer:.3f} s | {peer / ours:.1f}× | {megabytes:.0f} MB |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(BENCHMARKS)}")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"no benchmark called {', '.join(sorted(unknown))}")
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(HERE / "godot", scratch, dirs_exist_ok=True)
        os.chdir(scratch)
        print("| Job | stickstage | Peer | Ratio | Peak memory |\n|---|---|---|---|---|")
        for name in options.names or BENCHMARKS:
            for job in BENCHMARKS[name]():
                print(row(job, options.runs), flush=True)
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
