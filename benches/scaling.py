#!/usr/bin/env python3
"""Does each job at two sizes, one ten times the other, to show anything that grows faster than its input.

    benches/scaling.py [WORD...]

Only the rows whose titles have every word are run. Commands that change files are given --diff, so that
each run finds the same input. Linear work gives ratios of about 10 or less.
"""
import json
import math
import os
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from run import BINARY, BUILD_SETTINGS, HERE, ROOT, build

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


def scene(objects: list[dict], rules: list[dict] | None = None, **members: object) -> str:
    floor = {"id": "floor", "type": "terrain", "template": "ground", "position": at(0, 30), "scale": at(8000, 1)}
    return save("a.scene", objects=[floor, *objects], rules=rules or [], **members)


def crates(count: int) -> list[dict]:
    return [{"id": f"p{i}", "type": "prop", "position": at(98 * i - 49 * count, -60)} for i in range(count)]


def areas(count: int) -> list[dict]:
    return [{"id": f"a{i}", "type": "area", "position": at(98 * i - 49 * count, 0), "size": at(50, 10)} for i in range(count)]


def figures(count: int, queue: list[dict]) -> list[dict]:
    return [{"id": f"s{i}", "type": "stickman", "position": at(180 * i, 0), "action_queue": queue} for i in range(count)]


def holders(count: int) -> list[dict]:
    save("held.prop", shapes=[{"type": "circle", "radius": 9}], anchors={"grip": {"role": "grip"}, "tip": {"role": "impact"}})
    held = [crate | {"asset_id": "held.prop"} for crate in crates(count)]
    return held + [figure | {"holding": {"prop_id": f"p{i}"}} for i, figure in enumerate(figures(count, [{"type": "swing"}]))]


def rule(i: int, trigger: dict) -> dict:
    return {"id": f"r{i}", "trigger": trigger, "actions": [{"type": "speak", "target_id": "s0", "params": {"text": "Hi"}}]}


def generated(kind: str, name: str, count: int) -> str:
    subprocess.run([sys.executable, HERE / "make_inputs.py", kind, name, str(count)], check=True)
    return name


def props(count: int) -> str:
    return generated("props", "props", count)


def library(count: int) -> str:
    """Props, and a tenth as many scenes that use them. Returns the folder of props."""
    generated("library", ".", count)
    return "props"


def edits(count: int, edit: Callable[[int], dict]) -> list[str]:
    Path("edits.json").write_text(json.dumps([{"at": 1} | edit(i) for i in range(count)]))
    return ["simulate", scene(figures(1, [])), "--edits", "edits.json", "--pause-at", "2", "--save-scene", "b.scene"]


def play(path: str, seconds: int = 1) -> list[str]:
    return ["simulate", path, "--pause-at", str(seconds)]


def circles(count: int, fill: str = "f00") -> list[dict]:
    return [{"type": "circle", "center": at(i % 500, i // 500), "radius": 2, "fill": fill} for i in range(count)]


def polygon(points: int) -> str:
    return save("a.prop", shapes=ring(points))


def succeed(*args: str) -> None:
    subprocess.run(args, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def commit_all() -> None:
    succeed("git", "init")
    succeed("git", "add", ".")
    succeed("git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "commit", "--no-gpg-sign", "-m", "Inputs")


def changed_library(count: int) -> str:
    """A library in a repository, with every tenth prop changed since its commit."""
    folder = library(count)
    commit_all()
    for file in sorted(Path(folder).iterdir())[::10]:
        file.write_text(file.read_text().replace('"wood"', '"metal"'))
    return "."


def with_known_findings(path: str) -> list[str]:
    succeed(BINARY, "validate", path, "--write-baseline", "known.json")
    return ["validate", path, "--baseline", "known.json"]


def faulty_props(count: int) -> str:
    for i in range(count):
        save(f"{i}.prop", shapes=[{}] * 5)
    return "."


def scenes_to_test(count: int) -> list[str]:
    first = Path(scene(crates(1), expect=expectations(1)))
    for i in range(count - 1):
        Path(f"{i}.scene").write_text(first.read_text())
    return ["test", "."]


def expectations(count: int) -> list[dict]:
    """Of both kinds, for a scene with crates."""
    kinds = [{"event": {"type": "collided", "source_id": "p0"}}, {"object": "p0", "at": 0.5, "near": at(0, 0), "within": 1e6}]
    return [kinds[i % 2] for i in range(count)]


def shots(count: int) -> list[dict]:
    """One every other tick, each following a figure."""
    return [{"at": i / 30, "follow": "s0", "zoom": 1 + i % 2, "move": 0.5} for i in range(count)]


def scenery(count: int) -> list[dict]:
    return [{"asset_id": "crate", "position": at(20 * (i % 200), -20 * (i // 200)), "parallax": 0.5} for i in range(count)]


def film(path: str, seconds: int = 1) -> list[str]:
    return [*play(path, seconds), "--png", "a.png"]


def clip(keys: int) -> str:
    return save("a.clip", keys=[{"time": (i + 1) / keys, "pose": {"torso": i % 40, "head": i % 7}} for i in range(keys)])


def clip_players(count: int, keys: int) -> str:
    return scene(figures(count, [{"type": "play", "clip": clip(keys)}]))


def svg(body: str) -> str:
    Path("art.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1000 -1000 2000 2000">{body}</svg>')
    return "art.svg"


def svg_polygon(points: int) -> str:
    corners = " ".join(f"{point['x']},{point['y']}" for point in ring(points)[0]["points"])
    return svg(f'<polygon points="{corners}"/>')


def svg_squares(count: int, fill: str = "red") -> str:
    return svg("".join(f'<rect x="{9 * (i % 100)}" y="{9 * (i // 100)}" width="6" height="6" fill="{fill}"/>' for i in range(count)))


def png(width: int, rows: list[bytes]) -> str:
    """From rows of red, green, blue and alpha."""
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, len(rows), 8, 6, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows)))
    Path("art.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""))
    return "art.png"


def png_disc(width: int, height: int) -> str:
    """An ellipse that fills a transparent picture."""
    def row(y: int) -> bytes:
        margin = round(width / 2 * (1 - math.sqrt(1 - ((2 * y + 1) / height - 1) ** 2)))
        return bytes(4 * margin) + b"\xc0\x40\x20\xff" * (width - 2 * margin) + bytes(4 * margin)

    return png(width, [row(y) for y in range(height)])


def import_art(path: str, output: str = "a.prop") -> list[str]:
    return ["import", path, "-o", output, "--force"]


def update_art(count: int) -> list[str]:
    succeed(BINARY, *import_art(svg_squares(count)))
    return ["import", svg_squares(count, "blue"), "-o", "a.prop", "--update", "--diff"]


def diff_files(extension: str, old: dict, new: dict) -> list[str]:
    return ["diff", "--files", save(f"old.{extension}", **old), save(f"new.{extension}", **new)]


def merge_lists(key: str, items: list[dict], our_change: dict, their_change: dict, step: int = 10) -> list[str]:
    """Both sides change every item at this step, in different fields."""
    for name, change in [("base", {}), ("ours", our_change), ("theirs", their_change)]:
        changed = [item | change if i % step == 0 else item for i, item in enumerate(items)]
        Path(name).write_text(json.dumps({"version": "1.0", key: changed}, indent=1))
    return ["merge", "base", "ours", "theirs", "--diff"]


def users_of_grip(count: int) -> str:
    """A prop, and a scene in which this many figures hold it by name."""
    Path("stickstage.toml").touch()
    scene([it | {"holding": it["holding"] | {"grip": "grip"}} if "holding" in it else it for it in holders(count)])
    return "held.prop"


def pit(count: int) -> str:
    """Balls that fall between two walls, and end ten deep."""
    columns = count // 10
    width = 76 * columns
    walls = [{"id": f"wall{side}", "type": "terrain", "position": at(side * (width / 2 + 130), -600), "scale": at(1, 20), "template": "ground"} for side in (-1, 1)]
    balls = [{"id": f"b{i}", "type": "prop", "asset_id": "ball", "position": at(76 * (i % columns) - width / 2 + 38 + i % 7, -40 - 76 * (i // columns))} for i in range(count)]
    return scene(walls + balls)


def stacked_tubs(count: int) -> str:
    """Props with outline colliders, in stacks of five."""
    rim = [at(-50, -30), at(-40, -30), at(-40, 20), at(40, 20), at(40, -30), at(50, -30), at(50, 30), at(-50, 30)]
    save("tub.prop", collision="outline", shapes=[{"type": "polygon", "points": rim, "fill": "888"}])
    return scene([{"id": f"t{i}", "type": "prop", "asset_id": "tub.prop", "position": at(150 * (i // 5) - 15 * count, -31 - 62 * (i % 5))} for i in range(count)])


def roped(count: int) -> str:
    """A row of crates, each on a rope."""
    boxes = [{"id": f"p{i}", "type": "prop", "position": at(150 * i - 750_000, -300)} for i in range(count)]
    ropes = [{"id": f"r{i}", "type": "rope", "a": {"object_id": box["id"]}, "b": {"position": at(150 * i - 749_950, -600)}} for i, box in enumerate(boxes)]
    return scene(boxes, joints=ropes)


def gunfire(count: int, weapon: str = "kit://pistol") -> str:
    """Weapons that all go off at once."""
    guns = [{"id": f"g{i}", "type": "prop", "asset_id": weapon, "fixed": True, "position": at(0, -200 - 80 * i)} for i in range(count)]
    volley = {"id": "fire", "trigger": {"type": "time", "at": 0.1}, "actions": [{"type": "use", "target_id": gun["id"]} for gun in guns]}
    return scene(guns, [volley])


def dressed(count: int) -> str:
    return scene([figures(1, [WALK])[0] | {"wears": ["kit://hat"] * count}])


def titled(count: int) -> str:
    return scene(figures(1, [WALK]), titles=[{"at": i / 30, "duration": 0.1, "text": f"Title {i}", "kind": "caption"} for i in range(count)])


def cued(count: int) -> str:
    return scene(figures(1, [WALK]), sound={"cues": [{"at": i / 30, "sound": "pop"} for i in range(count)]})


def record(output: str, seconds: int) -> list[str]:
    """Of a scene that never rests."""
    return [*play(str(HERE / "restless.scene"), seconds), "--record", output, "--size", "320"]


def skit(beats: int, cast: int = 2) -> str:
    names = [f"Player {chr(97 + i // 26)}{chr(97 + i % 26)}" for i in range(cast)]
    lines = [f"{names[i % 2]}{' nods' if i % 3 else ': Hi'}" for i in range(beats)]
    Path("a.skit").write_text("\n".join(["cast:", *(f"  {name}" for name in names), "", *lines, ""]))
    return "a.skit"


def sprite_sheet(count: int) -> list[str]:
    """Squares of 3 px, in rows of 64."""
    def row(y: int) -> bytes:
        filled = min(64, count - 64 * (y // 8)) if y % 8 < 3 else 0
        return (b"\xc0\x40\x20\xff" * 3 + bytes(20)) * filled + bytes(32 * (64 - filled))

    return [*import_art(png(512, [row(y) for y in range(8 * math.ceil(count / 64))]), "props"), "--split", "8x8"]


def with_baselines(count: int) -> list[str]:
    check = ["snapshot", props(count), "--no-cache"]
    succeed(BINARY, *check, "--update")
    return check


def build_art(count: int) -> list[str]:
    generated("icons", "art", count)
    Path("stickstage.toml").write_text(BUILD_SETTINGS)
    return ["build", "--check", "--no-cache"]


WAIT = {"type": "wait", "duration": 0}
WALK = {"type": "walk_to", "target": at(-9000, 0)}
JOBS: list[tuple[str, int, Maker]] = [
    ("Files", 2_000, lambda n: ["validate", props(n)]),
    ("Points, `validate`", 20_000, lambda n: ["validate", save("a.prop", shapes=ring(n))]),
    ("Points in spikes, `validate`", 20_000, lambda n: ["validate", save("a.prop", shapes=ring(n, 800))]),
    ("Points, `thumbnail`", 20_000, lambda n: ["thumbnail", save("a.prop", shapes=ring(n)), "-o", "a.png", "--no-cache"]),
    ("Points in spikes, `thumbnail`", 20_000, lambda n: ["thumbnail", save("a.prop", shapes=ring(n, 800)), "-o", "a.png", "--no-cache"]),
    ("Anchors", 100, lambda n: ["validate", save("a.prop", shapes=ring(9), anchors=grips(n))]),
    ("Anchors and points", 100, lambda n: ["validate", save("a.prop", shapes=ring(200 * n), anchors=grips(n))]),
    ("ID suffixes", 100, lambda n: ["normalize", "--diff", save("a.prop", anchors={"!" * i: {} for i in range(n - 1)})]),
    ("Findings in one line", 10_000, lambda n: ["validate", save("a.prop", shapes=[{}] * n)]),
    ("Props in a scene", 1_900, lambda n: play(scene(crates(n)))),
    ("Balls in a pit", 300, lambda n: play(pit(n), 2)),
    ("Stacked outline props", 200, lambda n: play(stacked_tubs(n))),
    ("Joints", 500, lambda n: play(roped(n))),
    ("Projectiles", 20, lambda n: play(gunfire(n))),
    ("Sprays, up to their limit", 10, lambda n: film(gunfire(n, str(ROOT / "props" / "extinguisher.prop")))),
    ("Props and areas", 990, lambda n: play(scene(crates(n) + areas(n)))),
    ("Walking figures", 500, lambda n: play(scene(figures(n, [WALK])))),
    ("Ragdolls", 200, lambda n: play(scene(figures(n, [{"type": "ragdoll"}])))),
    ("Figures who swing props", 500, lambda n: play(scene(holders(n)))),
    ("Rules and events", 1_900, lambda n: play(scene(crates(n) + figures(1, []), [rule(i, {"type": "collided", "source_id": f"p{i}"}) for i in range(n)]))),
    ("Rules for any event", 1_900, lambda n: play(scene(crates(n) + figures(1, []), [rule(i, {"type": "collided"}) for i in range(n)]))),
    ("Queue edits", 5_000, lambda n: edits(n, lambda _: {"op": "append", "actor": "s0", "action": WAIT})),
    ("Rule edits", 2_000, lambda n: edits(n, lambda i: {"op": "add_rule", "rule": rule(i, {"type": "arrived"})})),
    ("Simulated seconds", 30, lambda n: play(str(HERE / "restless.scene"), n)),
    ("Platforms, for `go_to` routes", 50, lambda n: play(generated("routes", "a.scene", n))),
    ("Keys in a clip", 1_000, lambda n: play(clip_players(20, n))),
    ("Figures who play a clip", 100, lambda n: play(clip_players(n, 10))),
    ("Camera shots", 100, lambda n: film(scene(figures(1, [WALK]), camera=shots(n)), n // 30 + 1)),
    ("Pieces of scenery", 2_000, lambda n: film(scene(figures(1, []), scenery=scenery(n)))),
    ("Scenes, `test`", 100, scenes_to_test),
    ("Expectations and props, `test`", 100, lambda n: ["test", scene(crates(n), expect=expectations(n))]),
    ("Files, `diff`", 200, lambda n: ["diff", "--", changed_library(n)]),
    ("Shapes, `diff`", 1_000, lambda n: diff_files("prop", {"shapes": circles(n)}, {"shapes": circles(n, "00f")})),
    ("Objects, `diff`", 200, lambda n: diff_files("scene", {"objects": areas(n)}, {"objects": areas(n + 1)})),
    ("Files, `validate --changed`", 200, lambda n: ["validate", changed_library(n), "--changed", "HEAD"]),
    ("Files, `validate --baseline`", 500, lambda n: with_known_findings(faulty_props(n))),
    ("Findings, `validate --baseline`", 5_000, lambda n: with_known_findings(save("a.prop", shapes=[{}] * n))),
    ("Points, `anchor suggest`", 20_000, lambda n: ["anchor", "suggest", polygon(n)]),
    ("Shapes, `anchor suggest`", 2_000, lambda n: ["anchor", "suggest", save("a.prop", shapes=circles(n))]),
    ("Files, `preset auto`", 30, lambda n: ["preset", "auto", props(n), "--force", "--diff"]),
    ("Points, `transform`", 10_000, lambda n: ["transform", polygon(n), "--rotate", "30", "--diff"]),
    ("Files, `transform`", 50, lambda n: ["transform", props(n), "--rotate", "30", "--diff"]),
    ("Files, `import` of SVG", 30, lambda n: import_art(generated("icons", "icons", n), "props")),
    ("Points, `import` of SVG", 10_000, lambda n: import_art(svg_polygon(n))),
    ("Elements, `import` of SVG", 1_000, lambda n: import_art(svg_squares(n))),
    ("Pixels, `import` of PNG", 200_000, lambda n: import_art(png_disc(math.isqrt(n), math.isqrt(n)))),
    ("Elements, `import --update`", 500, update_art),
    ("Files, `preview --sheet`", 20, lambda n: ["preview", props(n), "--sheet", "a.png", "--size", "128"]),
    ("Files, `set`", 200, lambda n: ["set", props(n), "--material", "metal", "--diff"]),
    ("Shapes, `set --color`", 5_000, lambda n: ["set", save("a.prop", shapes=circles(n)), "--color", "f00=00f", "--diff"]),
    ("Files, `mv`", 200, lambda n: ["mv", library(n), "art", "--diff"]),
    ("References, `mv`", 500, lambda n: ["mv", users_of_grip(n), "other.prop", "--diff"]),
    ("Files, `anchor rename`", 200, lambda n: ["anchor", "rename", library(n), "tip", "point", "--diff"]),
    ("References, `anchor rename`", 500, lambda n: ["anchor", "rename", users_of_grip(n), "grip", "handle", "--diff"]),
    ("Files, `list`", 200, lambda n: ["list", library(n), "--duplicates", "--unused"]),
    ("Shapes, `merge`", 1_000, lambda n: merge_lists("shapes", circles(n), {"fill": "00f"}, {"radius": 3})),
    ("Shapes that all change, `merge`", 1_000, lambda n: merge_lists("shapes", circles(n), {"fill": "00f"}, {"radius": 3}, step=1)),
    ("Objects, `merge`", 1_000, lambda n: merge_lists("objects", crates(n), {"rotation_deg": 5}, {"asset_id": "ball"})),
    ("Conflicts, `merge`", 1_000, lambda n: merge_lists("objects", crates(n), {"rotation_deg": 5}, {"rotation_deg": 9})),
    ("Files, `fmt`", 200, lambda n: ["fmt", props(n), "--check"]),
    ("Points, `fmt`", 10_000, lambda n: ["fmt", polygon(n), "--diff"]),
    ("Points, `anchor flip`", 10_000, lambda n: ["anchor", "flip", save("a.prop", shapes=ring(n), anchors=grips(2)), "grip_0", "--diff"]),
    ("Files, `snapshot`", 30, with_baselines),
    ("Files, `build`", 100, build_art),
    ("Sprites, `import --split`", 200, sprite_sheet),
    ("Files, `export catalog`", 30, lambda n: ["export", "catalog", props(n), "-o", "catalog", "--force"]),
    ("Figures, `export godot` of a cutscene", 10, lambda n: ["export", "godot", scene(figures(n, [{"type": "play", "clip": "wave"}])), "-o", "game", "--force"]),
    ("Props, `export godot` of a level", 500, lambda n: ["export", "godot", scene(crates(n)), "-o", "game", "--as", "level", "--force"]),
    ("Worn props", 6, lambda n: [*play(dressed(n)), "--record", "a.gif"]),
    ("Titles, `--captions`", 100, lambda n: [*play(titled(n), n // 30 + 1), "--captions", "a.srt"]),
    ("Sound cues", 100, lambda n: [*play(cued(n), n // 30 + 1), "--record", "a.wav"]),
    ("Seconds, as a page", 6, lambda n: record("a.html", n)),
    ("Seconds, as an SVG", 6, lambda n: record("a.svg", n)),
    ("Seconds, as a WAV", 6, lambda n: record("a.wav", n)),
    ("Beats, `compile`", 100, lambda n: ["compile", skit(n), "--diff"]),
    ("Beats, `--storyboard`", 20, lambda n: ["simulate", skit(n), "--storyboard", "a.png"]),
    ("Cast of a skit, `test`", 10, lambda n: ["test", skit(10, cast=n)]),
]


@contextmanager
def empty_folder() -> Iterator[None]:
    """Works in a new folder, so that no job finds another's files."""
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        try:
            yield
        finally:
            os.chdir(HERE)


@empty_folder()
def measure(make: Maker, size: int) -> tuple[float, float]:
    """The best of three runs: seconds and megabytes."""
    args, runs = ["time", "-f", "%M", "-o", "peak", BINARY, *make(size)], []
    for _ in range(3):
        start = time.perf_counter()
        done = subprocess.run(args, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
        if done.returncode > 1 or b"limit" in done.stderr:
            sys.exit(done.stderr.decode()[-2000:])
        runs.append((time.perf_counter() - start, int(Path("peak").read_text().split()[-1]) / 1024))
        if runs[0][0] > 5:
            break
    return min(runs)


def main() -> None:
    build()
    print("| Ten times the | From | Time | Ratio | Memory | Ratio |\n|---|---|---|---|---|---|")
    for title, size, make in JOBS:
        if all(word in title for word in sys.argv[1:]):
            small, large = measure(make, size), measure(make, size * 10)
            cells = f"{large[0]:.3f} s | {large[0] / small[0]:.1f} | {large[1]:.0f} MB | {large[1] / small[1]:.1f}"
            print(f"| {title} | {size:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
