#!/usr/bin/env python3
"""Tries an input just under each size limit and one just over it, with 1 GB of address space.

    benches/limits.py [WORD...]

A word picks the rows whose titles have it. It fails unless the first is accepted and the second is
refused by name.
"""
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from run import BINARY, HERE, ROOT, build
from scaling import WALK, Maker, at, crates, grips, play, ring, save, scene

CAP = 2**30
FILE_BYTES = 16 * 2**20
SWORD = str(ROOT / "props" / "sword.prop")


def filled(size: int, key: str, item: str) -> str:
    """A prop of exactly this many bytes, nearly all of them in one list."""
    start = f'{{"version":"1.0","shapes":{json.dumps(ring(9))},"{key}":['
    items = ",".join([item] * ((size - len(start) - 2) // (len(item) + 1)))
    Path("a.prop").write_text(f"{start}{items}]}}".ljust(size))
    return "a.prop"


def listed(key: str, item: str, count: int) -> str:
    Path("a.prop").write_text(f'{{"version":"1.0","{key}":[{",".join([item] * count)}]}}')
    return "a.prop"


def nested(depth: int) -> str:
    lists = "[" * (depth - 1) + "]" * (depth - 1)
    Path("a.prop").write_text(f'{{"version":"1.0","metadata":{lists}}}')
    return "a.prop"


def circles(count: int) -> list[dict]:
    return [{"type": "circle", "center": at(i % 500, i // 500), "radius": 2, "fill": "f00"} for i in range(count)]


def spread(count: int, queue: list[dict]) -> list[dict]:
    return [{"id": f"s{i}", "type": "stickman", "position": at(95 * i - 950_000, 0), "action_queue": queue} for i in range(count)]


def heap(count: int) -> list[dict]:
    return [{"id": f"p{i}", "type": "prop", "position": at(0, -60)} for i in range(count)]


def draw(path: str, size: int = 256) -> list[str]:
    return ["thumbnail", path, "-o", "a.png", "--no-cache", "--size", str(size)]


def still(make: Callable[[int], list[dict]]) -> Maker:
    return lambda n: [*play(scene(make(n - 1))), "--png", "a.png"]


# A title, the limit, and a word of the refusal.
JOBS: list[tuple[str, int, str, Maker]] = [
    ("Bytes, as text", FILE_BYTES, "16 MiB", lambda n: ["normalize", "--diff", filled(n - 400 * (n == FILE_BYTES), "notes", f'"{"a" * 99}"')]),
    ("Bytes, as zeros", FILE_BYTES, "16 MiB", lambda n: ["validate", filled(n, "notes", "0")]),
    ("JSON objects", 1_000_000, "lists and objects", lambda n: ["validate", listed("notes", '{"":0}', n - 2)]),
    ("JSON objects, as faulty shapes", 1_000_000, "lists and objects", lambda n: ["validate", listed("shapes", "{}", n - 2)]),
    ("Nesting", 512, "nested deeper", lambda n: ["validate", nested(n)]),
    ("Points in one polygon", 200_000, "200,000 points", lambda n: draw(save("a.prop", shapes=ring(n)))),
    ("Points as circles", 200_000, "200,000 points", lambda n: draw(save("a.prop", shapes=circles(n)))),
    ("Anchors", 1_000, "1,000 anchors", lambda n: ["preview", save("a.prop", shapes=ring(9), anchors=grips(n)), "-o", "a.png", "--gizmos"]),
    ("Shape coordinates", 1_000_000, "1,000,000", lambda n: draw(save("a.prop", shapes=[{"type": "polygon", "points": [at(-n, n), at(n, n), at(0, 0)]}]))),
    ("Scene coordinates", 1_000_000, "1,000,000", lambda n: [*play(scene([crates(1)[0] | {"position": at(n, -n)}])), "--png", "a.png"]),
    ("Objects, as crates", 20_000, "20,000 objects", still(crates)),
    ("Crates on one spot", 632, "200,000 pairs", still(heap)),
    ("Objects, as walkers", 20_000, "20,000 objects", still(lambda n: spread(n, [WALK]))),
    ("Image side, `thumbnail`", 8_192, "8,192", lambda n: draw(SWORD, n)),
    ("Image side, `preview`", 8_192, "8,192", lambda n: ["preview", SWORD, "-o", "a.png", "--size", str(n)]),
    ("Image side, a GIF", 8_192, "8,192", lambda n: ["simulate", str(HERE / "restless.scene"), "--pause-at", "0.1", "--record", "a.gif", "--size", f"{n}x{n}"]),
    ("Simulated seconds", 3_600, "hour", lambda n: play(str(ROOT / "scenes" / "bonk.scene"), n)),
]


def capped(args: list[str]) -> tuple[int, str, float, float]:
    """The exit code, the start of the output, seconds and megabytes."""
    start = time.perf_counter()
    with open("output", "w+", errors="replace") as output:
        done = subprocess.run(
            ["time", "-f", "%M", "-o", "peak", "timeout", "200", BINARY, *args],
            stdout=output,
            stderr=output,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
        )
        elapsed = time.perf_counter() - start
        output.seek(0)
        return done.returncode, output.read(2000), elapsed, int(Path("peak").read_text().split()[-1]) / 1024


def main() -> None:
    build()
    faults = []
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        print("| Limit | | At it | Peak memory | Refused in |\n|---|---|---|---|---|")
        for title, limit, refusal, make in JOBS:
            if all(word in title for word in sys.argv[1:]):
                code, said, seconds, megabytes = capped(make(limit))
                if code > 1 or refusal in said:
                    faults.append(f"{title}: exit {code} at the limit\n{said[:300]}")
                code, said, refused_in, _ = capped(make(limit + 1))
                if code not in (1, 2) or refusal not in said:
                    faults.append(f"{title}: exit {code} over the limit\n{said[:300]}")
                print(f"| {title} | {limit:,} | {seconds:.2f} s | {megabytes:.0f} MB | {refused_in:.3f} s |", flush=True)
        os.chdir(HERE)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
