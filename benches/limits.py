#!/usr/bin/env python3
"""Tries an input just under each size limit and one just over it, with 1 GB of address space.

    benches/limits.py [WORD...]

Only the rows whose titles have every word are run. It fails unless the first input is accepted and the
second is refused by name.
"""
import json
import resource
import subprocess
import sys
import time
import wave
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from run import BINARY, HERE, ROOT, build
from scaling import (
    WALK,
    Maker,
    at,
    circles,
    clip,
    clip_players,
    commit_all,
    crates,
    cued,
    dressed,
    empty_folder,
    expectations,
    figures,
    film,
    grips,
    gunfire,
    import_art,
    play,
    png_disc,
    polygon,
    ring,
    roped,
    save,
    scene,
    scenery,
    shots,
    skit,
    sprite_sheet,
    svg,
    titled,
    users_of_grip,
)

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


def spread(count: int, queue: list[dict]) -> list[dict]:
    return [{"id": f"s{i}", "type": "stickman", "position": at(95 * i - 950_000, 0), "action_queue": queue} for i in range(count)]


def heap(count: int) -> list[dict]:
    return [{"id": f"p{i}", "type": "prop", "position": at(0, -60)} for i in range(count)]


def draw(path: str, size: int = 256) -> list[str]:
    return ["thumbnail", path, "-o", "a.png", "--no-cache", "--size", str(size)]


def still(make: Callable[[int], list[dict]]) -> Maker:
    return lambda n: film(scene(make(n - 1)))


def anchored(count: int, name: str = "a.prop") -> str:
    return save(name, shapes=ring(9), anchors=grips(count))


def padded(path: str, size: int) -> str:
    """Makes a file exactly this many bytes, with spaces."""
    Path(path).write_text(Path(path).read_text().ljust(size))
    return path


def large_baseline(size: int) -> list[str]:
    entries = [{"path": "a.prop", "rule": "missing-field", "place": f"/{i}", "subject": "x" * 60, "count": 1} for i in range(100_000)]
    return ["validate", polygon(9), "--baseline", padded(save("known.json", known_findings=entries), size)]


def changed_anchors(count: int) -> list[str]:
    anchored(2)
    commit_all()
    return ["validate", anchored(count), "--changed", "HEAD"]


def move_with_large_scene(size: int) -> list[str]:
    prop = users_of_grip(1)
    padded("a.scene", size)
    return ["mv", prop, "other.prop", "--diff"]


def merge_into(path: str) -> list[str]:
    """Both sides change the first note of a prop from `filled`, or add a level to one from `nested`."""
    text = Path(path).read_text()
    for name, digit in [("ours", "1"), ("theirs", "2")]:
        Path(name).write_text(text.replace('["a', f'["{digit}', 1).replace("[]", f"[{digit}]", 1))
    return ["merge", path, "ours", "theirs", "--prefer", "theirs", "--diff"]


def platforms(count: int) -> str:
    """A scene of this many objects, in which a figure is sent across the first few platforms."""
    row = [{"id": f"t{i}", "type": "terrain", "template": "ground", "position": at(400 * (i % 2000), -300 - 900 * (i // 2000))} for i in range(count - 2)]
    runner = figures(1, [{"type": "go_to", "target": at(4000, -330)}])[0] | {"position": at(0, -330)}
    return scene([*row, runner])


def with_music(seconds: int, rate: int, size: int = 0) -> list[str]:
    """A second of a scene whose music is silence, in a file of at least `size` bytes."""
    with wave.open("music.wav", "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(bytes(2 * rate * seconds))
    with open("music.wav", "ab") as padded_file:
        padded_file.write(bytes(max(0, size - padded_file.tell())))
    return [*play(scene(figures(1, []), sound={"music": "music.wav"})), "--record", "a.wav"]


def all_shots_fired(count: int) -> list[str]:
    path = gunfire(count)
    expectation = {"event": {"type": "fired"}, "count": count}
    Path(path).write_text(json.dumps(json.loads(Path(path).read_text()) | {"expect": [expectation]}))
    return ["test", path]


def gathering(count: int) -> list[str]:
    """Two crowds that walk to one spot."""
    crowd = figures(count, [{"type": "walk_to", "target": at(0, 0)}])
    apart = [figure | {"position": at(45 if i % 2 else -45, 0)} for i, figure in enumerate(crowd)]
    return ["test", scene(apart, expect=[{"event": {"type": "arrived"}}]), "--limit", "1"]


SQUARE = '<rect width="500" height="500"/>'


class Job(NamedTuple):
    title: str
    limit: int
    # Some words of the refusal.
    refusal: str
    make: Maker
    # Whether the command leaves out the file that is over the limit, warns, and succeeds.
    only_warns: bool = False


JOBS = [
    Job("Bytes, as text", FILE_BYTES, "16 MiB", lambda n: ["normalize", "--diff", filled(n - 400 * (n == FILE_BYTES), "notes", f'"{"a" * 99}"')]),
    Job("Bytes, as zeros", FILE_BYTES, "16 MiB", lambda n: ["validate", filled(n, "notes", "0")]),
    Job("JSON objects", 1_000_000, "lists and objects", lambda n: ["validate", listed("notes", '{"":0}', n - 2)]),
    Job("JSON objects, as faulty shapes", 1_000_000, "lists and objects", lambda n: ["validate", listed("shapes", "{}", n - 2)]),
    Job("Nesting", 512, "nested deeper", lambda n: ["validate", nested(n)]),
    Job("Points in one polygon", 200_000, "200,000 points", lambda n: draw(save("a.prop", shapes=ring(n)))),
    Job("Points as circles", 200_000, "200,000 points", lambda n: draw(save("a.prop", shapes=circles(n)))),
    Job("Anchors", 1_000, "1,000 anchors", lambda n: ["preview", save("a.prop", shapes=ring(9), anchors=grips(n)), "-o", "a.png", "--gizmos"]),
    Job("Shape coordinates", 1_000_000, "1,000,000", lambda n: draw(save("a.prop", shapes=[{"type": "polygon", "points": [at(-n, n), at(n, n), at(0, 0)]}]))),
    Job("Scene coordinates", 1_000_000, "1,000,000", lambda n: [*play(scene([crates(1)[0] | {"position": at(n, -n)}])), "--png", "a.png"]),
    Job("Objects, as crates", 20_000, "20,000 objects", still(crates)),
    Job("Crates on one spot", 632, "200,000 pairs", still(heap)),
    Job("Figures who gather on one spot", 678, "230,000 pairs", gathering),
    Job("Projectiles in one run", 2_000, "came 2,000 times", all_shots_fired),
    Job("Joints", 10_000, "10,000 joints", lambda n: film(roped(n))),
    Job("Objects, as walkers", 20_000, "20,000 objects", still(lambda n: spread(n, [WALK]))),
    Job("Image side, `thumbnail`", 8_192, "8,192", lambda n: draw(SWORD, n)),
    Job("Image side, `preview`", 8_192, "8,192", lambda n: ["preview", SWORD, "-o", "a.png", "--size", str(n)]),
    Job("Image side, a GIF", 8_192, "8,192", lambda n: ["simulate", str(HERE / "restless.scene"), "--pause-at", "0.1", "--record", "a.gif", "--size", f"{n}x{n}"]),
    Job("Simulated seconds", 3_600, "hour", lambda n: play(str(ROOT / "scenes" / "bonk.scene"), n)),
    Job("Objects, as platforms for `go_to`", 20_000, "20,000 objects", lambda n: play(platforms(n))),
    Job("Keys in a clip, `preview`", 10_000, "10,000 keys", lambda n: ["preview", clip(n), "-o", "a.png"]),
    Job("Keys in a clip, played", 10_000, "10,000 keys", lambda n: play(clip_players(1, n)), only_warns=True),
    Job("Camera shots", 1_000, "1,000 shots", lambda n: film(scene(figures(1, [WALK]), camera=shots(n)), 34)),
    Job("Pieces of scenery", 20_000, "20,000 pieces", lambda n: film(scene(figures(1, []), scenery=scenery(n)))),
    Job("Expectations, `test`", 5_000, "limit of 5,000 expectations", lambda n: ["test", scene(crates(1), expect=expectations(n))]),
    Job("Runs, `test --jitter`", 1_000, "0..=1000", lambda n: ["test", scene(crates(1), expect=expectations(1)), "--jitter", str(n)]),
    Job("Anchors, `diff`", 1_000, "can't be read", lambda n: ["diff", "--files", anchored(500, "old.prop"), anchored(n), "--exit-code"]),
    Job("Points, `diff`", 200_000, "can't be read", lambda n: ["diff", "--files", save("old.prop", shapes=ring(9)), polygon(n), "--exit-code"]),
    Job("Bytes, `validate --baseline`", FILE_BYTES, "16 MiB", large_baseline),
    Job("Anchors, `validate --changed`", 1_000, "1,000 anchors", changed_anchors),
    Job("Points, `anchor suggest`", 200_000, "200,000 points", lambda n: ["anchor", "suggest", polygon(n)]),
    Job("Points, `preset auto`", 200_000, "200,000 points", lambda n: ["preset", "auto", polygon(n)]),
    Job("Points, `transform`", 200_000, "200,000 points", lambda n: ["transform", polygon(n), "--rotate", "30"]),
    Job("Shape coordinates, `transform`", 1_000_000, "1,000,000", lambda n: ["transform", save("a.prop", shapes=[{"type": "polygon", "points": [at(-1, 1), at(1, 1), at(0, 0)], "outline_width": 0}]), "--scale", str(n)]),
    Job("Elements, `import` of SVG", 100_000, "100,000 elements", lambda n: import_art(svg(SQUARE + "<g/>" * (n - 2)))),
    Job("Nesting, `import` of SVG", 100, "limit of 100", lambda n: import_art(svg("<g>" * (n - 2) + SQUARE + "</g>" * (n - 2)))),
    Job("Bytes, `import` of SVG", FILE_BYTES, "16 MiB", lambda n: import_art(padded(svg(SQUARE), n))),
    Job("Image side, `import` of PNG", 4_096, "4,096", lambda n: import_art(png_disc(n, n))),
    Job("Anchors, `import --update`", 1_000, "1,000 anchors", lambda n: ["import", svg(SQUARE), "-o", anchored(n), "--update", "--format", "json"]),
    Job("Image side, `preview --sheet`", 8_192, "8,192", lambda n: ["preview", SWORD, "--sheet", "a.png", "--size", str(n)]),
    Job("Points, `set`", 200_000, "200,000 points", lambda n: ["set", polygon(n), "--color", "888=00f"]),
    Job("Bytes, `mv`", FILE_BYTES, "16 MiB", move_with_large_scene),
    Job("Anchors, `anchor rename`", 1_000, "1,000 anchors", lambda n: ["anchor", "rename", anchored(n), "grip_0", "handle"]),
    Job("Points, `list`", 200_000, "200,000 points", lambda n: ["list", polygon(n)], only_warns=True),
    Job("Bytes, `merge`", FILE_BYTES, "16 MiB", lambda n: merge_into(filled(n, "notes", f'"{"a" * 99}"'))),
    Job("Nesting, `merge`", 512, "nested deeper", lambda n: merge_into(nested(n - 1))),
    Job("Bytes, `fmt`", FILE_BYTES, "16 MiB", lambda n: ["fmt", "--check", filled(n, "notes", f'"{"a" * 99}"')]),
    Job("Nesting, `fmt`", 512, "nested deeper", lambda n: ["fmt", nested(n)]),
    Job("Figures who go limp", 8_000, "8,000", lambda n: play(scene([it | {"position": at(230 * i - 930_000, 0)} for i, it in enumerate(figures(n, [{"type": "ragdoll"}]))]))),
    Job("Worn props", 64, "limit of 64", lambda n: film(dressed(n))),
    Job("Titles", 1_000, "1,000 titles", lambda n: [*film(titled(n), 34), "--captions", "a.srt"]),
    Job("Fades", 1_000, "1,000 fades", lambda n: film(scene(figures(1, []), fades=[{"at": i / 30, "to": ["black", "clear"][i % 2]} for i in range(n)]), 34)),
    Job("Sound cues", 1_000, "limit of 1,000", lambda n: [*play(cued(n), 34), "--record", "a.wav"]),
    Job("Bytes of a sound file", 64 * 2**20, "64 MiB", lambda n: with_music(690, 48_000, n), only_warns=True),
    Job("Seconds of a sound file", 1_200, "20 minutes", lambda n: with_music(n, 8_000), only_warns=True),
    Job("Seconds of a film with sound", 1_200, "20 minutes", lambda n: ["simulate", scene(figures(1, [WALK]), duration=n - 1 + 2 * (n > 1_200)), "--record", "a.wav"]),
    Job("Bytes of a skit", 256 * 2**10, "256 KiB", lambda n: ["test", padded(skit(10), n)]),
    Job("Beats of a skit", 2_000, "2,000 beats", lambda n: ["compile", skit(n)]),
    Job("Cast of a skit", 100, "limit of 100", lambda n: ["test", skit(10, cast=n)]),
    Job("Sprites, `import --split`", 4_096, "4,096", sprite_sheet),
]


@empty_folder()
def capped(make: Maker, size: int) -> tuple[int, str, float, float]:
    """The exit code, the start of the output, seconds and megabytes."""
    args = make(size)
    start = time.perf_counter()
    with open("output", "w+", errors="replace") as output:
        done = subprocess.run(
            ["time", "-f", "%M", "-o", "peak", "timeout", "200", BINARY, *args],
            stdout=output,
            stderr=output,
            check=False,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
        )
        elapsed = time.perf_counter() - start
        output.seek(0)
        return done.returncode, output.read(2000), elapsed, int(Path("peak").read_text().split()[-1]) / 1024


def main() -> None:
    build()
    faults: list[str] = []
    print("| Limit | | At it | Peak memory | Refused in |\n|---|---|---|---|---|")
    for title, limit, refusal, make, only_warns in JOBS:
        if all(word in title for word in sys.argv[1:]):
            code, said, seconds, megabytes = capped(make, limit)
            if code > 1 or refusal in said:
                faults.append(f"{title}: exit {code} at the limit\n{said[:300]}")
            code, said, refused_in, _ = capped(make, limit + 1)
            if code not in ((0,) if only_warns else (1, 2)) or refusal not in said:
                faults.append(f"{title}: exit {code} over the limit\n{said[:300]}")
            print(f"| {title} | {limit:,} | {seconds:.2f} s | {megabytes:.0f} MB | {refused_in:.3f} s |", flush=True)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
