#!/usr/bin/env python3
"""Times stickstage beside the tools that people would use without it.

    benches/run.py [--runs N] [NAME...]

Each job and its peer run in turn, as whole processes, on the same seeded inputs. The table gives
median wall times, their ratio and stickstage's peak memory. docs/benchmarks.md lists what to install.
"""
import argparse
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


BENCHMARKS: dict[str, Callable[[], Iterator[Job]]] = {
    "validate": validate,
    "normalize": normalize,
    "thumbnails": thumbnails,
}


def seconds(command: Command, wrapper: tuple[str, ...] = ()) -> float:
    if command.output:
        shutil.rmtree(command.output, ignore_errors=True)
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
