#!/usr/bin/env python3
"""Does each job at two sizes, one ten times the other, to show anything that grows faster than its input.

    benches/scaling.py [WORD...]

A word picks the rows whose titles have it. Linear work gives ratios of about 10 or less.
"""
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from run import BINARY, HERE, build

# Writes the inputs for a size, and returns the arguments.
Maker = Callable[[int], list[str]]


def at(x: float, y: float) -> dict:
    return {"x": round(x, 3), "y": round(y, 3)}


def save(name: str, **members: object) -> str:
    Path(name).write_text(json.dumps({"version": "1.0", **members}))
    return name


def ring(count: int, spike: float = 0.0) -> list[dict]:
    radii = [900 - spike * (i % 2) for i in range(count)]
    points = [at(r * math.cos(math.tau * i / count), r * math.sin(math.tau * i / count)) for i, r in enumerate(radii)]
    return [{"shape_type": "polygon", "points": points, "fill_color": "#888", "outline_width": 2}]


def grips(count: int) -> dict:
    return {f"grip_{i}": {"role": "grip", "x": 2000 + 3 * i, "y": 0} for i in range(count - 1)}


def scene(objects: list[dict], rules: list[dict] | None = None) -> str:
    floor = {"id": "floor", "type": "terrain", "template": "ground", "position": at(0, 30), "scale": at(8000, 1)}
    return save("a.scene", objects=[floor, *objects], rules=rules or [])


def crates(count: int) -> list[dict]:
    return [{"id": f"p{i}", "type": "prop", "position": at(98 * i - 49 * count, -60)} for i in range(count)]


def areas(count: int) -> list[dict]:
    return [{"id": f"a{i}", "type": "area", "position": at(98 * i - 49 * count, 0), "size": at(50, 10)} for i in range(count)]


def figures(count: int, queue: list[dict]) -> list[dict]:
    return [{"id": f"s{i}", "type": "stickman", "position": at(180 * i, 0), "action_queue": queue} for i in range(count)]


def holders(count: int) -> list[dict]:
    save("held.prop", shapes=[{"type": "circle", "radius": 9}], anchors={"grip": {"role": "grip"}, "tip": {"role": "impact"}})
    props = [crate | {"asset_id": "held.prop"} for crate in crates(count)]
    return props + [figure | {"holding": {"prop_id": f"p{i}"}} for i, figure in enumerate(figures(count, [{"type": "swing"}]))]


def rule(i: int, trigger: dict) -> dict:
    return {"id": f"r{i}", "trigger": trigger, "actions": [{"type": "speak", "target_id": "s0", "params": {"text": "Hi"}}]}


def files(count: int) -> list[str]:
    subprocess.run([sys.executable, HERE / "make_inputs.py", "props", "props", str(count)], check=True)
    return ["validate", "props"]


def edits(count: int, edit: Callable[[int], dict]) -> list[str]:
    Path("edits.json").write_text(json.dumps([{"at": 1} | edit(i) for i in range(count)]))
    return ["simulate", scene(figures(1, [])), "--edits", "edits.json", "--pause-at", "2", "--save-scene", "b.scene"]


def play(path: str, seconds: int = 1) -> list[str]:
    return ["simulate", path, "--pause-at", str(seconds)]


WAIT = {"type": "wait", "duration": 0}
WALK = {"type": "walk_to", "target": at(-9000, 0)}
JOBS: list[tuple[str, int, Maker]] = [
    ("Files", 2_000, files),
    ("Points, `validate`", 20_000, lambda n: ["validate", save("a.prop", shapes=ring(n))]),
    ("Points in spikes, `validate`", 20_000, lambda n: ["validate", save("a.prop", shapes=ring(n, 800))]),
    ("Points, `thumbnail`", 20_000, lambda n: ["thumbnail", save("a.prop", shapes=ring(n)), "-o", "a.png", "--no-cache"]),
    ("Points in spikes, `thumbnail`", 20_000, lambda n: ["thumbnail", save("a.prop", shapes=ring(n, 800)), "-o", "a.png", "--no-cache"]),
    ("Anchors", 100, lambda n: ["validate", save("a.prop", shapes=ring(9), anchors=grips(n))]),
    ("Anchors and points", 100, lambda n: ["validate", save("a.prop", shapes=ring(200 * n), anchors=grips(n))]),
    ("ID suffixes", 100, lambda n: ["normalize", "--diff", save("a.prop", anchors={"!" * i: {} for i in range(n - 1)})]),
    ("Findings in one line", 10_000, lambda n: ["validate", save("a.prop", shapes=[{}] * n)]),
    ("Props in a scene", 1_900, lambda n: play(scene(crates(n)))),
    ("Props and areas", 990, lambda n: play(scene(crates(n) + areas(n)))),
    ("Walking figures", 500, lambda n: play(scene(figures(n, [WALK])))),
    ("Ragdolls", 200, lambda n: play(scene(figures(n, [{"type": "ragdoll"}])))),
    ("Figures who swing props", 500, lambda n: play(scene(holders(n)))),
    ("Rules and events", 1_900, lambda n: play(scene(crates(n) + figures(1, []), [rule(i, {"type": "collided", "source_id": f"p{i}"}) for i in range(n)]))),
    ("Rules for any event", 1_900, lambda n: play(scene(crates(n) + figures(1, []), [rule(i, {"type": "collided"}) for i in range(n)]))),
    ("Queue edits", 5_000, lambda n: edits(n, lambda _: {"op": "append", "actor": "s0", "action": WAIT})),
    ("Rule edits", 2_000, lambda n: edits(n, lambda i: {"op": "add_rule", "rule": rule(i, {"type": "arrived"})})),
    ("Simulated seconds", 30, lambda n: play(str(HERE / "restless.scene"), n)),
]


def measure(make: Maker, size: int) -> tuple[float, float]:
    """The best of three runs: seconds and megabytes."""
    shutil.rmtree("props", ignore_errors=True)
    args, runs = ["time", "-f", "%M", "-o", "peak", BINARY, *make(size)], []
    for _ in range(3):
        start = time.perf_counter()
        done = subprocess.run(args, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        if done.returncode > 1 or b"limit" in done.stderr:
            sys.exit(done.stderr.decode()[-2000:])
        runs.append((time.perf_counter() - start, int(Path("peak").read_text().split()[-1]) / 1024))
        if runs[0][0] > 5:
            break
    return min(runs)


def main() -> None:
    build()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        print("| Ten times the | From | Time | Ratio | Memory | Ratio |\n|---|---|---|---|---|---|")
        for title, size, make in JOBS:
            if all(word in title for word in sys.argv[1:]):
                small, large = measure(make, size), measure(make, size * 10)
                cells = f"{large[0]:.3f} s | {large[0] / small[0]:.1f} | {large[1]:.0f} MB | {large[1] / small[1]:.1f}"
                print(f"| {title} | {size:,} | {cells} |", flush=True)
        os.chdir(HERE)


if __name__ == "__main__":
    main()
