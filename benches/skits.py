#!/usr/bin/env python3
"""Writes seeded skits that make sense, and measures how many pass their test, or how fast skits are.

    benches/skits.py seeds [FIRST..LAST] [--keep DIR]
    benches/skits.py speed

`seeds` exits with 1 if fewer than 98% pass, or if one hangs or fails without naming a line.
"""
import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILT = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / "stickstage"
BINARY = os.environ.get("STICKSTAGE_BINARY", str(BUILT))

NAMES = ["Ann", "Bob", "Old Man", "Chef", "Dr. Kim", "Zoë", "Guard A", "Иван", "Pirate", "Little Tom"]
COLOURS = ["red", "blue", "green", "yellow", "white", "pink", "#40c0a0", "orange"]
COSTUMES = ["hat", "cap", "glasses", "tie", "cape", "crown", "helmet", "long hair"]
SURFACES = ["desk", "table", "crate", "shelf"]
# How many can sit on each.
SEATS = {"chair": 1, "sofa": 2, "bed": 1}
SMALL = ["mug", "book", "phone", "plate", "football", "briefcase", "lantern"]
WEAPONS = ["sword", "staff", "hammer", "frying pan", "guitar", "umbrella"]
FIRING = ["pistol", "bow", "flashlight", "extinguisher"]
MOODS = ["happy", "sad", "angry", "scared", "surprised", "suspicious", "neutral"]
MANNERS = ["yelling", "whispering", "thinking"]
CLIPS = ["waves", "nods", "shakes head", "shrugs", "bows", "cheers", "laughs", "dances", "facepalms", "claps", "thinks"]
LINES = ["Hello.", "What are you doing here?", "I told you so.", "That is not what we agreed, and you know it.", "Oh no!"]


@dataclass
class Figure:
    name: str
    is_on_stage: bool = True
    is_down: bool = False
    holds: str | None = None
    seat: str | None = None


@dataclass
class Writer:
    """Keeps track of what a reader of the script would, and writes only beats that can follow."""

    dice: random.Random
    lines: list[str] = field(default_factory=list)
    cast: list[Figure] = field(default_factory=list)
    furniture: list[str] = field(default_factory=list)
    # What can be carried, and the surface that each was put on.
    props: list[str] = field(default_factory=list)
    placed: dict[str, str] = field(default_factory=dict)

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def beside(self, earlier: list[str], share: float) -> list[str]:
        if not earlier or not self.chance(share):
            return []
        return [f"{self.dice.choice(['left', 'right', 'far left', 'far right'])} of {self.dice.choice(earlier)}"]

    def surfaces_with_room(self) -> list[str]:
        room = {"desk": 2, "table": 2, "crate": 1, "shelf": 1}
        return [it for it in self.furniture if list(self.placed.values()).count(it) < room.get(it, 0)]

    def free_seats(self) -> list[str]:
        taken = [figure.seat for figure in self.cast]
        return [it for it in self.furniture if taken.count(it) < SEATS.get(it, 0)]

    def head(self) -> None:
        dice = self.dice
        self.lines += ["title: Seeded", f"set: {dice.choice(['field', 'room', 'night'])}"]
        self.lines += [f"frame: {dice.choice(['16:9', '9:16', '1:1'])}", "", "things:"]
        for thing in dice.sample([*SURFACES, *SEATS, "door"], dice.randint(1, 4)):
            self.lines.append("  " + ", ".join([thing, *self.beside(self.furniture, 0.5)]))
            self.furniture.append(thing)
        unused = dice.sample(SMALL + WEAPONS + FIRING, 7)
        for prop in [unused.pop() for _ in range(dice.randint(1, 3))]:
            surfaces = self.surfaces_with_room()
            if surfaces and prop in [*SMALL, "pistol", "flashlight"]:
                self.placed[prop] = dice.choice(surfaces)
            place = [f"on {self.placed[prop]}"] if prop in self.placed else self.beside(self.furniture, 0.5)
            self.lines.append("  " + ", ".join([prop, *place]))
            self.props.append(prop)
        self.lines.append("cast:")
        for name in dice.sample(NAMES, dice.randint(2, 4)):
            self.enlist(Figure(name), unused)
        self.lines.append("")

    def enlist(self, figure: Figure, unused: list[str]) -> None:
        details = [self.dice.choice(COLOURS)]
        if self.chance(0.5):
            details.append(f"wears {self.dice.choice(COSTUMES)}")
        if self.chance(0.4):
            figure.holds = unused.pop()
            self.props.append(figure.holds)
            details.append(f"holds {figure.holds}")
        if self.cast and self.chance(0.25):
            figure.is_on_stage = False
            details.append("offstage")
        elif self.free_seats() and self.chance(0.3):
            figure.seat = self.dice.choice(self.free_seats())
            details.append(f"{'lies' if figure.seat == 'bed' else 'sits'} on {figure.seat}")
        else:
            details += self.beside(self.furniture + [it.name for it in self.cast if it.is_on_stage], 0.6)
        self.lines.append("  " + ", ".join([figure.name, *details]))
        self.cast.append(figure)

    def loose(self) -> list[str]:
        return [prop for prop in self.props if all(figure.holds != prop for figure in self.cast)]

    def speech(self, who: Figure) -> str:
        delivery = [self.dice.choice(words) for words, share in [(MOODS, 0.4), (MANNERS, 0.2)] if self.chance(share)]
        return f"{who.name}{' (' + ', '.join(delivery) + ')' if delivery else ''}: {self.dice.choice(LINES)}"

    def talk(self, who: Figure, other: Figure | None) -> str | None:
        return self.speech(who)

    def gesture(self, who: Figure, other: Figure | None) -> str | None:
        deeds = [self.dice.choice(CLIPS), f"looks {self.dice.choice(MOODS)}"]
        deed = self.dice.choice(deeds + ([f"points at {other.name}", f"faces {other.name}"] if other else []))
        aside = f", while {self.speech(other)}" if other and self.chance(0.3) else "."
        return f"{who.name} {deed}{aside}"

    def move(self, who: Figure, other: Figure | None) -> str | None:
        who.seat = None
        if self.chance(0.15):
            return f"{who.name} jumps."
        goal = self.dice.choice([f"the {it}" for it in self.furniture] + ([other.name] if other else []))
        aside = f", while {self.speech(who)}" if self.chance(0.3) else "."
        return f"{who.name} {self.dice.choice(['goes', 'runs'])} to {goal}{aside}"

    def come_or_go(self, who: Figure, other: Figure | None) -> str | None:
        absent = [figure for figure in self.cast if not figure.is_on_stage]
        way = " by the door" if "door" in self.furniture and self.chance(0.5) else ""
        if absent:
            absent[0].is_on_stage = True
            return f"{absent[0].name} enters{way}."
        if not other:
            return None
        who.is_on_stage = False
        who.seat = None
        return f"{who.name} exits{way}."

    def stance(self, who: Figure, other: Figure | None) -> str | None:
        if who.seat:
            who.seat = None
            return f"{who.name} stands."
        if self.free_seats() and self.chance(0.7):
            who.seat = self.dice.choice(self.free_seats())
            return f"{who.name} {'lies' if who.seat == 'bed' else 'sits'} on the {who.seat}."
        deed = self.dice.choice(["crouches", "sits on the floor", "lies", "falls"])
        return f"{who.name} {deed}." + (self.fell(who) if deed == "falls" else "")

    def fell(self, who: Figure) -> str:
        who.is_down = True
        who.holds = who.seat = None
        return f"\nexpect {who.name} is down"

    def handle(self, who: Figure, other: Figure | None) -> str | None:
        prop = who.holds
        if not prop:
            if not self.loose():
                return None
            who.holds = self.dice.choice(self.loose())
            self.placed.pop(who.holds, None)
            return f"{who.name} takes the {who.holds}.\nexpect {who.name} holds {who.holds}"
        who.holds = None
        if other and not other.holds and self.chance(0.55):
            other.holds = prop
            verb = self.dice.choice(["gives", "throws"])
            return f"{who.name} {verb} the {prop} to {other.name}.\nexpect {other.name} holds {prop}"
        if other and prop in SMALL and self.chance(0.4):
            return f"{who.name} throws the {prop} at {other.name}{self.defence(other)}."
        if prop in SMALL and self.surfaces_with_room() and self.chance(0.8):
            surface = self.placed[prop] = self.dice.choice(self.surfaces_with_room())
            return f"{who.name} puts the {prop} on the {surface}.\nexpect {prop} is on {surface}"
        return f"{who.name} drops the {prop}."

    def defence(self, victim: Figure) -> str:
        is_ready = not victim.seat and self.chance(0.4)
        return f", while {victim.name} {self.dice.choice(['blocks', 'dodges'])}" if is_ready else ""

    def fight(self, who: Figure, other: Figure | None) -> str | None:
        if not other or other.seat == "bed":
            return None
        if who.holds in FIRING:
            targets = [other.name] + [f"the {it}" for it in self.loose() if it in SMALL]
            deed = self.dice.choice([f"aims at {other.name}", f"shoots {self.dice.choice(targets)}", f"uses the {who.holds}"])
            return f"{who.name} {deed}."
        who.seat = None
        verb = "hits" if who.holds in WEAPONS else self.dice.choice(["punches", "kicks"])
        defence = self.defence(other)
        if not defence and self.chance(0.4):
            return f"{who.name} {verb} {other.name} hard." + self.fell(other)
        return f"{who.name} {verb} {other.name}{defence}."

    def film(self, who: Figure, other: Figure | None) -> str | None:
        shots = [f"close on {who.name}", f"follow {who.name}", "wide"] + ([f"show {who.name} and {other.name}"] if other else [])
        return self.dice.choice([*shots, 'card "Later"', 'caption "Meanwhile"', "pause", "pause 0.5 s", "sound ding", "fade out\nfade in"])

    def beat(self) -> None:
        present = [figure for figure in self.cast if figure.is_on_stage]
        who = self.dice.choice(present)
        if who.is_down:
            who.is_down = False
            self.lines += [f"{who.name} gets up.", f"expect {who.name} is up"]
            return
        others = [figure for figure in present if figure is not who and not figure.is_down]
        kinds: list[Callable[[Figure, Figure | None], str | None]]
        kinds = [self.talk, self.handle, self.gesture, self.move, self.fight, self.stance, self.come_or_go, self.film]
        kind = self.dice.choices(kinds, [5, 5, 2, 2, 3, 2, 1.5, 2])[0]
        self.lines.append(kind(who, self.dice.choice(others) if others else None) or self.speech(who))


def skit(seed: int, beats: int | None = None) -> str:
    writer = Writer(random.Random(seed))
    writer.head()
    for _ in range(beats or writer.dice.randint(10, 30)):
        writer.beat()
    return "\n".join(writer.lines) + "\n"


def seeds(first: int, last: int, folder: Path) -> bool:
    folder.mkdir(parents=True, exist_ok=True)
    files = {folder / f"{seed:04}.skit": skit(seed) for seed in range(first, last)}
    for file, text in files.items():
        file.write_text(text, encoding="utf-8")
    command = [BINARY, "test", "--format", "json", *map(str, files)]
    results = json.loads(subprocess.run(command, capture_output=True, timeout=20 * len(files), check=False).stdout)
    failed = [result for result in results if not result["passed"]]
    for result in failed:
        failure = result["failures"][0]
        print(f"{result['path']}:{failure['line']}: {failure['message']}")
    print(f"{len(results) - len(failed)} of {len(files)} pass")
    names_its_line = all(result["failures"][0]["line"] > 1 for result in failed)
    return names_its_line and len(results) - len(failed) >= 0.98 * len(files)


def median_ms(*args: str) -> float:
    times = []
    for _ in range(7):
        start = time.perf_counter()
        subprocess.run([BINARY, *args], capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def speed(folder: Path) -> None:
    """The long skits are the sample `monday`, with its middle played again and again."""
    head = (ROOT / "skits/monday.skit").read_text(encoding="utf-8").split("fade out")[0]
    again = [
        "Boss gets up.", "Boss takes the mug.", "Boss goes to the desk, while Boss (sad): That was my favourite mug.",
        "Boss puts the mug on the desk.", "Clerk (suspicious): Is it still decaf?", "Clerk takes the mug.", "Clerk stands.",
        "Clerk (angry, yelling): It IS!", "Boss runs to the door.", "Clerk throws the mug at Boss.", "Boss falls.",
        "Clerk sits on the chair.", "Clerk (thinking): I could do this all day long.", "",
    ]  # fmt: skip
    print("| Skit | Beats | `test` | `--storyboard` |\n|---|---|---|---|")
    for rounds in [1, 23]:
        file = folder / f"{rounds}.skit"
        file.write_text(head + "\n".join(again) * rounds, encoding="utf-8")
        played = subprocess.run([BINARY, "simulate", str(file), "--format", "json"], capture_output=True, check=True)
        beats = len(file.read_text(encoding="utf-8").split("\n\n")[-1].splitlines())
        board = median_ms("simulate", str(file), "--storyboard", str(folder / "board.png"))
        print(f"| {json.loads(played.stdout)['tick'] / 60:.0f} s | {beats} | {median_ms('test', str(file)):.0f} ms | {board:.0f} ms |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=["seeds", "speed"])
    parser.add_argument("range", nargs="?", default="0..500")
    parser.add_argument("--keep", type=Path, help="write the skits here")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.job == "speed":
            return speed(args.keep or Path(scratch))
        first, last = map(int, args.range.split(".."))
        sys.exit(0 if seeds(first, last, args.keep or Path(scratch)) else 1)


if __name__ == "__main__":
    main()
