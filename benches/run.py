#!/usr/bin/env python3
"""Times stickstage beside the tools that people would use without it.

    benches/run.py [--runs N] [--against BINARY] [NAME...]

Each job and its peer run in turn, as whole processes, on the same seeded inputs. The table gives
median wall times, their ratio and stickstage's peak memory. docs/benchmarks.md lists what to install.

With --against, the peer of each job is another build of stickstage, such as the last release.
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
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILT = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / "stickstage"
BINARY = os.environ.get("STICKSTAGE_BINARY", str(BUILT))
HEADLESS_GODOT = ["godot4", "--headless", "--fixed-fps", "60"]
BUILD_SETTINGS = """
[[import]]
files = "art/**"
to = "props"
drop_background = true

[[export]]
format = "godot"
files = "props/**"
to = "game/props"
"""


@dataclass
class Command:
    args: list[str]
    env: dict[str, str] = field(default_factory=dict)
    # Removed before each run, so that no run finds another's output.
    output: str | None = None
    # Run after each run, and not timed, to put the inputs back.
    undo: list[str] | None = None
    # Whether it compares with baselines, which each build of stickstage must first make for itself.
    has_baselines: bool = False


@dataclass
class Job:
    title: str
    ours: Command
    peer_name: str
    # A command, or the seconds that the job would take in real time.
    peer: Command | float


def build() -> None:
    if BINARY == str(BUILT):
        subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)


def percentile(times: list[float], share: float) -> float:
    return sorted(times)[int((len(times) - 1) * share)]


def inputs(kind: str, name: str, count: int) -> str:
    if not Path(name).exists():
        subprocess.run([sys.executable, HERE / "make_inputs.py", kind, name, str(count)], check=True)
    return str(Path(name).resolve())


def validate() -> Iterator[Job]:
    props = inputs("props", "p10k", 10_000)
    files = sorted(f"p10k/{name}" for name in os.listdir(props))
    yield Job("`validate`, 10,000 props", Command([BINARY, "validate", props]), "`jq empty`", Command(["jq", "empty", *files]))
    yield Job("`validate`, one prop", Command([BINARY, "validate", files[0]]), "`jq empty`", Command(["jq", "empty", files[0]]))


def normalize() -> Iterator[Job]:
    props = inputs("props", "p10k", 10_000)
    godot = Command([*HEADLESS_GODOT, "-s", "bench_normalize.gd"], {"PROPS": props})
    yield Job("`normalize --check`, 10,000 props", Command([BINARY, "normalize", "--check", props]), "Godot 4", godot)


def library() -> Iterator[Job]:
    root = inputs("library", "library", 10_000)
    peer = Command([BINARY, "validate", root])
    yield Job("`list --unused`, 10,000 props and 1,000 scenes", Command([BINARY, "list", root, "--unused"]), "`validate`", peer)
    for title, old, new in [("one prop", "props/prop_00000.prop", "props/moved.prop"), ("all the props", "props", "moved")]:
        old, new = f"{root}/{old}", f"{root}/{new}"
        yield Job(f"`mv` of {title}, the same library", Command([BINARY, "mv", old, new], undo=[BINARY, "mv", new, old]), "`validate`", peer)


def thumbnails() -> Iterator[Job]:
    props = inputs("props", "p1k", 1_000)
    window = ["--rendering-driver", "opengl3", "--audio-driver", "Dummy", "--resolution", "64x64", "--fixed-fps", "60"]
    godot = Command(["xvfb-run", "-a", "godot4", *window, "-s", "bench_thumbs.gd"], {"PROPS": props, "OUT": "out"}, "out")
    uncached = Command([BINARY, "thumbnail", props, "-o", "out", "--no-cache"], output="out")
    yield Job("1,000 thumbnails, uncached", uncached, "Godot 4", godot)
    cached = Command([BINARY, "thumbnail", props, "-o", "kept", "--cache-dir", "cache"])
    yield Job("1,000 thumbnails, cached rerun", cached, "uncached", uncached)


def snapshots() -> Iterator[Job]:
    check = [BINARY, "snapshot", inputs("props", "p1k", 1_000)]
    uncached = Command([*check, "--no-cache"], has_baselines=True)
    yield Job("`snapshot`, 1,000 props, cached rerun", replace(uncached, args=[*check, "--cache-dir", "cache"]), "uncached", uncached)
    yield Job("`snapshot --no-cache`, 1,000 props", uncached, "thumbnails", Command([BINARY, "thumbnail", "p1k", "-o", "out", "--no-cache"], output="out"))


def preview() -> Iterator[Job]:
    prop = ROOT / "props" / "extinguisher.prop"
    subprocess.run([BINARY, "export", "svg", prop, "-o", "prop.svg"], check=True, capture_output=True)
    rsvg = Command(["rsvg-convert", "-w", "512", "-h", "512", "-b", "#394259", "-o", "peer.png", "prop.svg"], output="peer.png")
    yield Job("One 512 px preview", Command([BINARY, "preview", str(prop), "-o", "ours.png"], output="ours.png"), "`rsvg-convert`", rsvg)


def icons() -> Iterator[Job]:
    folder = inputs("icons", "icons", 1_000)
    ours = Command([BINARY, "import", folder, "-o", "out", "--drop-background"], output="out")
    # One process draws them all, as pages, so that starting it is not what is measured.
    files = sorted(f"icons/{name}" for name in os.listdir(folder))
    yield Job("`import`, 1,000 icons", ours, "`rsvg-convert` to one PDF", Command(["rsvg-convert", "-f", "pdf", "-o", "all.pdf", *files]))
    each = f"ls icons | xargs -P {os.cpu_count()} -I @ rsvg-convert -w 128 -h 128 -o @.png icons/@"
    yield Job("The same, beside drawing them", ours, "`rsvg-convert` to PNGs", Command(["sh", "-c", each]))
    held = replace(ours, args=[*ours.args, "--preset", "auto"])
    yield Job("`import --preset auto`, 1,000 icons", held, "`import`", ours)


def built_project() -> str:
    """10,000 pieces of art, with their props and Godot scenes up to date."""
    root = Path("project").resolve()
    if not root.exists():
        root.mkdir()
        inputs("icons", "project/art", 10_000)
        (root / "stickstage.toml").write_text(BUILD_SETTINGS, encoding="utf-8")
        seconds(Command(build_command(str(root))))
    return str(root)


def build_command(root: str) -> list[str]:
    return [BINARY, "build", "--config", f"{root}/stickstage.toml", "--cache-dir", "cache"]


def builds() -> Iterator[Job]:
    root = built_project()
    peer = Command([BINARY, "validate", root])
    yield Job("`build`, 10,000 pieces of art and nothing stale", Command(build_command(root)), "`validate`", peer)


def crates() -> Iterator[Job]:
    play = [BINARY, "simulate", inputs("crates", "crates.scene", 1_000), "--pause-at", "10"]
    jobs = [("1,000 crates, 10 s", play, {}), ("The same, with sleeping off", [*play, "--keep-awake"], {"AWAKE": "1"})]
    for title, args, options in jobs:
        godot = Command([*HEADLESS_GODOT, "-s", "bench_physics.gd"], {"N": "1000"} | options)
        report = json.loads(subprocess.run([*args, "--format", "json"], check=True, capture_output=True).stdout)
        if any(abs(crate["rotation_deg"]) > 1 for crate in report["objects"].values()):
            sys.exit(f"{title}: a stack has toppled")
        yield Job(title, Command(args), "Godot 4", godot)


def ragdolls() -> Iterator[Job]:
    ours = Command([BINARY, "simulate", inputs("ragdolls", "ragdolls.scene", 50), "--pause-at", "10"])
    yield Job("50 figures walk, ragdoll and recover, 10 s", ours, "real time", 10.0)


def crowd() -> Iterator[Job]:
    ours = Command([BINARY, "simulate", inputs("crowd", "crowd.scene", 100), "--pause-at", "10"])
    yield Job("100 figures go limp on one spot, 10 s", ours, "real time", 10.0)


def chain() -> Iterator[Job]:
    ours = Command([BINARY, "simulate", inputs("chain", "chain.scene", 200), "--pause-at", "10"])
    yield Job("A chain of 200 links swings, 10 s", ours, "real time", 10.0)


def routes() -> Iterator[Job]:
    ours = Command([BINARY, "simulate", inputs("routes", "routes.scene", 1000), "--pause-at", "10"])
    yield Job("50 figures find routes over 1,000 platforms, 10 s", ours, "real time", 10.0)


def recording() -> Iterator[Job]:
    restless = HERE / "restless.scene"
    for title, scene, length in [("a sample", ROOT / "scenes" / "follow_the_leader.scene", 10), ("a scene that never rests", restless, 10), ("the same", restless, 100)]:
        ours = Command([BINARY, "simulate", str(scene), "--pause-at", str(length), "--record", "run.gif"], output="run.gif")
        yield Job(f"A 720p GIF of {title}, {length} s", ours, "real time", float(length))


def video() -> Iterator[Job]:
    scene = str(ROOT / "scenes" / "special_delivery.scene")
    ours = Command([BINARY, "simulate", scene, "--pause-at", "16", "--size", "1920", "--record", "run.mp4"], output="run.mp4")
    yield Job("A 1080p MP4 of `special_delivery.scene`, 16 s", ours, "real time", 16.0)


BENCHMARKS: dict[str, Callable[[], Iterator[Job]]] = {
    "validate": validate,
    "normalize": normalize,
    "library": library,
    "thumbnails": thumbnails,
    "snapshots": snapshots,
    "preview": preview,
    "icons": icons,
    "build": builds,
    "crates": crates,
    "ragdolls": ragdolls,
    "crowd": crowd,
    "chain": chain,
    "routes": routes,
    "recording": recording,
    "video": video,
}


def seconds(command: Command, wrapper: tuple[str, ...] = ()) -> float:
    if command.output:
        shutil.rmtree(command.output, ignore_errors=True)
        Path(command.output).unlink(missing_ok=True)
    start = time.perf_counter()
    done = subprocess.run([*wrapper, *command.args], env=os.environ | command.env, capture_output=True, check=False)
    elapsed = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"{' '.join(command.args[:4])} failed:\n{done.stderr.decode()[-2000:]}")
    if command.undo:
        subprocess.run(command.undo, check=True, capture_output=True)
    return elapsed


def with_baselines(command: Command) -> Command:
    if not command.has_baselines:
        return command
    folder = "ours" if command.args[0] == BINARY else "theirs"
    args = [*command.args, "--dir", folder]
    if not Path(folder).exists():
        subprocess.run([*args, "--update"], check=True, capture_output=True)
    return replace(command, args=args)


def row(job: Job, runs: int) -> str:
    job = replace(job, ours=with_baselines(job.ours), peer=with_baselines(job.peer) if isinstance(job.peer, Command) else job.peer)
    # The run that measures memory also warms the caches.
    seconds(job.ours, ("time", "-f", "%M", "-o", "peak"))
    megabytes = int(Path("peak").read_text()) / 1024
    pairs = [(seconds(job.ours), seconds(job.peer) if isinstance(job.peer, Command) else job.peer) for _ in range(runs)]
    ours, peer = (statistics.median(times) for times in zip(*pairs))
    return f"| {job.title} | {ours:.3f} s | {job.peer_name} {peer:.3f} s | {peer / ours:.{2 if peer < 2 * ours else 1}f}× | {megabytes:.0f} MB |"


def against(job: Job, binary: str) -> Job:
    peer = replace(job.ours, args=[binary, *job.ours.args[1:]])
    return replace(job, peer_name="other build", peer=peer)


def seconds_to_recheck(binary: str, root: str, saves: int) -> float:
    """The median time from saving one prop to the end of `validate --watch`'s next report."""
    prop = Path(root, "props", "prop_00000.prop")
    text = prop.read_bytes()
    command = [binary, "validate", root, "--watch", "--format", "short"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as watcher:

        def read_report() -> list[str]:
            assert watcher.stdout
            return list(takewhile(lambda line: not line.startswith("Watching"), watcher.stdout))

        read_report()
        times = []
        try:
            for save in range(saves):
                time.sleep(0.3)
                is_broken = save % 2 == 0
                start = time.perf_counter()
                prop.write_bytes(b"{" if is_broken else text)
                report = read_report()
                times.append(time.perf_counter() - start)
                if is_broken != any(f"{prop.name}:" in line for line in report):
                    sys.exit("the report doesn't match the saved file")
        finally:
            watcher.kill()
            prop.write_bytes(text)
    return statistics.median(times)


def watch_row(runs: int, other: str | None) -> str:
    root = inputs("library", "library", 10_000)
    ours = seconds_to_recheck(BINARY, root, saves=4 * runs)
    if other:
        peer_name, peer = "other build", seconds_to_recheck(other, root, saves=4 * runs)
    else:
        peer_name, peer = "`validate`", statistics.median(seconds(Command([BINARY, "validate", root])) for _ in range(runs))
    title = "`validate --watch`, 10,000 props and 1,000 scenes, one prop saved"
    return f"| {title} | {ours:.3f} s | {peer_name} {peer:.3f} s | {peer / ours:.1f}× | |"


def seconds_to_game(root: str, saves: int) -> float:
    """The median time from saving one SVG to `build --watch` having written its Godot scene."""
    art, *others = sorted(Path(root, "art").iterdir())[: saves + 1]
    text = art.read_bytes()
    times = []
    with subprocess.Popen([*build_command(root), "--watch"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as watcher:
        assert watcher.stdout
        try:
            next(line for line in watcher.stdout if line.startswith("Watching"))
            for other in others:
                time.sleep(0.3)
                start = time.perf_counter()
                art.write_bytes(other.read_bytes())
                next(line for line in watcher.stdout if line.endswith(f"{art.stem}.tscn\n"))
                times.append(time.perf_counter() - start)
        finally:
            watcher.kill()
            art.write_bytes(text)
    return statistics.median(times)


def build_watch_row(runs: int, _other: str | None) -> str:
    root = built_project()
    ours = seconds_to_game(root, saves=4 * runs)
    peer = statistics.median(seconds(Command(build_command(root))) for _ in range(runs))
    title = "`build --watch`, the same art, from one saved SVG to its `.tscn`"
    return f"| {title} | {ours:.3f} s | `build` {peer:.3f} s | {peer / ours:.1f}× | |"


WATCHERS: dict[str, Callable[[int, str | None], str]] = {"watch": watch_row, "build-watch": build_watch_row}


def main() -> None:
    names = [*BENCHMARKS, *WATCHERS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(names)}")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--against", metavar="BINARY", type=os.path.abspath)
    options = parser.parse_args()
    if unknown := set(options.names) - set(names):
        parser.error(f"no benchmark called {', '.join(sorted(unknown))}")
    build()
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(HERE / "godot", scratch, dirs_exist_ok=True)
        os.chdir(scratch)
        print("| Job | stickstage | Peer | Ratio | Peak memory |\n|---|---|---|---|---|")
        # The other build may have no `build`.
        usual = [name for name in names if not (options.against and name.startswith("build"))]
        for name in options.names or usual:
            if name in WATCHERS:
                print(WATCHERS[name](options.runs, options.against), flush=True)
                continue
            for job in BENCHMARKS[name]():
                print(row(against(job, options.against) if options.against else job, options.runs), flush=True)
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
