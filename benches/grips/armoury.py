"""Seeded weapons, tools, vessels, furniture and plain shapes. Games are full of those, and icon sets have few.

They are fitted to, and never scored. Each is drawn along the x axis, from its butt at 0 to its tip at about 140.
"""

from cmath import rect
from dataclasses import replace
from math import cos, pi, sin, tau
from random import Random

from drawing import Drawing, Handle, Shape
from variations import INK

STYLE = "armoury"
LENGTH = 140


class Sketch:
    """Either coloured, or a stencil: one ink, with gaps between its parts."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.between = self.random.uniform
        is_stencil = self.chance(0.6)
        self.gap = self.between(0, 4) if is_stencil else 0
        self.shapes: list[Shape] = []

        def paint(*colors: str) -> str:
            return (INK if is_stencil else self.random.choice(colors)) + "ff"

        self.wood = paint("#8b5a2b", "#c1694f", "#3b3b45", "#d9a066", "#a02030")
        self.steel = paint("#ccd6dd", "#9aaab4", "#e6e6e6", "#66757f", "#a8d8f0")
        self.trim = paint("#ffcc4d", "#66757f", "#8b5a2b")

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def add(self, points: list[complex], color: str) -> None:
        self.shapes.append(Shape(points, color))

    def bar(self, start: complex, end: complex, half_widths: tuple[float, float], color: str) -> None:
        across = 1j * (end - start) / abs(end - start)
        first, last = (across * half for half in half_widths)
        self.add([start - first, end - last, end + last, start + first], color)

    def star(self, middle: complex, radius: float, spikes: int, spike: float, color: str) -> None:
        corners = range(2 * spikes)
        self.add([middle + rect(radius + spike * (n % 2), pi * n / spikes) for n in corners], color)

    def grip(self, end: float, half: float) -> None:
        turns = self.random.choice([1, 1, 3, 4, 5])
        for turn in range(turns):
            self.bar(end * turn / turns, end * (turn + 1) / turns - self.gap * 0.6, (half, half), self.wood)
        if self.chance(0.5):
            self.star(0, half * self.between(1.1, 2), self.random.choice([2, 6]), 0, self.trim)

    def done(self, way: str, handle: Handle, cm: float, tip: complex, face: complex | None = None) -> Drawing:
        return Drawing(STYLE, "", self.shapes, [way], [handle], cm, tip, face)


def bladed(sketch: Sketch) -> Drawing:
    is_sword = sketch.chance(0.6)
    hilt = sketch.between(20, 36) if is_sword else sketch.between(40, 60)
    half = sketch.between(2.2, 4.5) if is_sword else sketch.between(4.5, 8)
    sketch.grip(hilt, half)
    guard = sketch.between(3, 7) if sketch.chance(0.9 if is_sword else 0.55) else 0
    reach = half * 2 + sketch.between(1, 20)
    sweep = sketch.between(-3, 9)
    for side in [1j, -1j] if guard else []:
        sketch.bar(hilt + guard / 2, hilt + guard / 2 + sweep + side * reach, (guard / 2, guard / 3), sketch.trim)
    has_one_edge = sketch.chance(0.5)
    width = half * sketch.between(0.9, 2)
    taper = sketch.between(0.08, 0.7)
    flare = sketch.between(-0.3, 0.7)
    bend = sketch.between(0, 22) * sketch.chance(0.6) * has_one_edge
    start = hilt + guard + sketch.gap

    def at(along: float, side: float) -> complex:
        out = width * (1 + flare * along) * sin(min(1, (1 - along) / taper) * pi / 2)
        across = (2 * out * (side > 0) - width) if has_one_edge else out * side
        return complex(start + (LENGTH - start) * along, across - bend * along**2)

    steps = [step / 16 for step in range(17)]
    sketch.add([at(along, 1) for along in steps] + [at(along, -1) for along in steps[-2::-1]], sketch.steel)
    handle = Handle(hilt * 0.25, hilt * 0.8, half + 4)
    face = at(0.3, 1) + 10j if has_one_edge else None
    return sketch.done("blade", handle, 95 if is_sword else 33, at(1, 1), face)


def hafted(sketch: Sketch) -> Drawing:
    half = sketch.between(1.8, 5.5)
    size = half * sketch.between(2.5, 4) + sketch.between(2, 10)
    neck = LENGTH - 2 * size
    sketch.grip(sketch.between(25, 50), half * sketch.between(1, 1.35))
    sketch.bar(24, neck + size if sketch.gap < 1 else neck - sketch.gap, (half, half), sketch.wood)
    middle = neck + size
    head = sketch.random.choice(["spear", "mace", "axe", "axe", "axe", "hammer", "scythe"])
    sides = [1j, -1j] if sketch.chance(0.35) else [1j]
    reach = size * sketch.between(1.2, 2.1)
    if head == "spear":
        wide = sketch.between(0.25, 0.6) * size * 1j
        sketch.add([neck - 3, neck + size * 0.5 - wide, LENGTH + size, neck + size * 0.5 + wide], sketch.steel)
    elif head == "mace":
        sketch.star(middle - size * 0.2, size * 0.85, 8, size * sketch.between(0, 0.6), sketch.steel)
    else:
        sketch.bar(neck, LENGTH - size * sketch.between(-0.6, 0.5), (half * 1.2, half), sketch.steel)
        if len(sides) == 1 and sketch.chance(0.6):
            claw = middle - 1j * reach * sketch.between(0.4, 1) - size * sketch.between(0, 0.6)
            sketch.bar(middle, claw, (size * 0.4, 0.5), sketch.steel)
        for side in sides:
            if head == "hammer":
                sketch.bar(middle, middle + side * reach * 0.8, (size * 0.65, size * 0.7), sketch.steel)
            elif head == "scythe":
                sketch.bar(middle, middle + side * reach * 1.8 - size, (size * 0.45, 0.5), sketch.steel)
            else:
                curve = sketch.random.choice([0, 1 / 30])
                arc = [middle + size * 1.15 * n / 3 + side * reach * (1 - n * n * curve) for n in range(-3, 4)]
                sketch.add([middle - size * 0.35, *arc, middle + size * 0.35], sketch.steel)
    way = {"spear": "point", "mace": "head", "hammer": "face"}.get(head, "edge")
    face = middle + reach * 1j if way in ["face", "edge"] and len(sides) == 1 else None
    return sketch.done(way, Handle(10, neck * 0.65, half + 5), 330 / half, middle, face)


def driver(sketch: Sketch) -> Drawing:
    """A screwdriver, an awl or a chisel, whose handle is its thicker part."""
    handle = sketch.between(50, 80)
    half = sketch.between(7, 14)
    thin = sketch.between(1.8, 4)
    sketch.grip(handle, half)
    sketch.bar(handle - 1 + sketch.gap * 0.4, LENGTH, (thin, thin * sketch.between(0.3, 1.4)), sketch.steel)
    return sketch.done("point", Handle(handle * 0.2, handle * 0.8, half + 4), 22, LENGTH)


def gun(sketch: Sketch) -> Drawing:
    is_long = sketch.chance(0.5)
    half = sketch.between(4, 7) if is_long else sketch.between(9, 15)
    back = sketch.between(28, 42) if is_long else 0
    front = sketch.between(75, 110)
    sketch.bar(back, front, (half, half), sketch.steel)
    bore = half * sketch.between(0.3, 0.9)
    sketch.bar(front + sketch.gap + (bore - half) * 1j, LENGTH + (bore - half) * 1j, (bore, bore), sketch.steel)
    top = complex(back + half * 1.5, half + sketch.gap / 2)
    bottom = top + rect(half * sketch.between(2.6, 4.2), sketch.between(0.26, 0.33) * tau)
    sketch.bar(top - 2j, bottom, (half * 0.85, half * sketch.between(0.8, 1.1)), sketch.wood)
    trigger_guard = [top + half * step for step in [0.5 + 1.4j, 2.6 + 1.4j, 2.8 - 0.2j]]
    sketch.shapes.append(Shape(trigger_guard, None, sketch.steel, half / 4, is_closed=False))
    if is_long:
        sketch.bar(half * sketch.between(0.4, 1.6) * 1j, back - sketch.gap, (half * 1.8, half * 0.7), sketch.wood)
        if sketch.chance(0.6):
            well = top + half * 4.2 - 1j
            sketch.bar(well, well + rect(half * 4.5, sketch.between(0.18, 0.25) * tau), (half * 0.7,) * 2, sketch.trim)
    handle = Handle(top + (bottom - top) * 0.25, top + (bottom - top) * 0.75, half + 2)
    drawn = sketch.done("pistol", handle, 100 if is_long else 22, LENGTH)
    return drawn.moved(lambda at: at * rect(1, -pi / 5)) if sketch.chance(0.5 if is_long else 0.15) else drawn


def plain(sketch: Sketch) -> Drawing:
    corners = sketch.random.choice([3, 4, 4, 4, 5, 6, 7, 24, 24])
    lumpiness = sketch.between(0, 0.3) * (4 < corners < 8)
    wide = sketch.between(0.6, 1.7)
    around = [rect(60 * (1 - sketch.between(0, lumpiness)), tau * (n + 0.5) / corners + pi / 2) for n in range(corners)]
    sketch.add([complex(at.real * wide, at.imag) for at in around], sketch.wood)
    if sketch.chance(0.5):
        sketch.shapes.append(replace(sketch.shapes[0], fill=None, outline=sketch.trim, width=sketch.between(2, 8)))
    return sketch.done("body", Handle(0, 0, 25), 35, -60j)


def pan(sketch: Sketch) -> Drawing:
    wide = sketch.between(60, 90)
    deep = sketch.between(20, 55)
    inset = sketch.between(0, 12)
    rim = LENGTH - wide
    end = complex(0, -sketch.between(-4, 50))
    half = sketch.between(2.5, 5.5)
    sketch.bar(end, rim + 6j + 3 - sketch.gap * 1.5, (half, half * 0.8), sketch.wood)
    sketch.add([rim, LENGTH, complex(LENGTH - inset, deep), complex(rim + inset, deep)], sketch.steel)
    if sketch.chance(0.4):
        sketch.bar(rim - 4j - sketch.gap * 1j, LENGTH - 4j - sketch.gap * 1j, (3, 3), sketch.steel)
        sketch.star(complex(rim + wide / 2, -10 - sketch.gap), 5, 6, 0, sketch.wood)
    return sketch.done("pan", Handle(end * 0.85 + rim * 0.15, end * 0.3 + rim * 0.7, half + 5), 40, LENGTH)


def pail(sketch: Sketch) -> Drawing:
    """Its bail has dropped in front of it."""
    top = sketch.between(48, 62)
    base = top * sketch.between(0.65, 0.9)
    deep = sketch.between(90, 120)
    mouth = sketch.between(8, 22)
    body = sketch.random.choice(["#55acee", "#dd2e44", "#9aaab4", "#00a6ed", "#ffcc4d"]) + "ff"

    def arc(half_width: float, height: float, y: float) -> list[complex]:
        return [complex(half_width * cos(pi * n / 12), y + height * sin(pi * n / 12)) for n in range(13)]

    sketch.add(arc(base, mouth * 0.7, deep) + arc(top, -mouth, 0)[::-1], body)
    sketch.add(arc(top * 0.9, mouth * 0.8, 0) + arc(top * 0.9, -mouth * 0.8, 0)[::-1], "#226699ff")
    drop = sketch.between(40, 70)
    wire = sketch.random.choice(["#ccd6dd", "#66757f", "#292f33", "#e6e6e6"]) + "ff"
    sketch.shapes.append(Shape(arc(top + sketch.between(-2, 6), drop, 12), None, wire, sketch.between(3, 7), is_closed=False))
    middle = (12 + drop) * 1j
    if sketch.chance(0.6):
        sketch.bar(middle - 16, middle + 16, (5, 5), sketch.wood)
    return Drawing(STYLE, "", sketch.shapes, ["top"], [Handle(middle - 16, middle + 16, 9)], 36)


def looped(sketch: Sketch) -> Drawing:
    """A plain mug or case: a block with a loop of wire at its side or on its top."""
    is_mug = sketch.chance(0.55)
    wide = sketch.between(35, 55) if is_mug else sketch.between(35, 70)
    deep = sketch.between(55, 95)
    span = wide * (sketch.between(0.45, 0.75) if is_mug else sketch.between(0.25, 0.95))
    out = sketch.between(20, 40) if is_mug else sketch.between(16, 25 + span * 0.6)
    wire = sketch.between(4, 11)
    corner = sketch.between(0.6, 1)
    square = [complex(-span, 0), complex(-span * corner, -out), complex(span * corner, -out), complex(span, 0)]
    loop = square if sketch.chance(0.5) else [complex(span * cos(pi * n / 10), -out * sin(pi * n / 10)) for n in range(11)]
    sketch.shapes.append(Shape(loop, None, sketch.random.choice([sketch.wood, sketch.steel]), wire, is_closed=False))
    sketch.bar(0, deep * 1j, (wide, wide * (1 if is_mug else sketch.between(0.75, 1))), sketch.wood)
    handle = Handle(-span * 0.3 - out * 1j, span * 0.3 - out * 1j, wire / 2 + 5)
    drawn = Drawing(STYLE, "", sketch.shapes, ["side" if is_mug else "top"], [handle], 12 if is_mug else 40)
    return drawn.moved(lambda at: at * 1j) if is_mug else drawn


def furniture(sketch: Sketch) -> Drawing:
    wide = sketch.between(55, LENGTH)
    tall = sketch.between(45, 80)
    half = sketch.between(2.5, 7)
    is_chair = wide < 85
    sketch.bar(0, wide, (half * 1.3, half * 1.3), sketch.wood)
    sketch.bar(half - is_chair * tall * 1j, half + tall * 1j, (half, half), sketch.wood)
    sketch.bar(wide - half, wide - half + tall * 1j, (half, half), sketch.wood)
    return sketch.done("body", Handle(wide * 0.3, wide * 0.7, half + 6), 100, wide / 2 - 60j)


def drawings(count: int) -> list[Drawing]:
    kinds = [bladed, hafted, gun] * 3 + [bladed, plain, plain, pan, furniture, pail, driver, hafted, looped, looped]
    return [replace(kinds[seed % len(kinds)](Sketch(seed)), name=str(seed)) for seed in range(count)]
