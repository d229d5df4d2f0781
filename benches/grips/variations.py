"""The same drawing as another artist might have made it: turned, stretched, outlined or in one ink."""

from cmath import rect
from dataclasses import replace
from math import radians
from random import Random

from drawing import SHAFTS, Drawing, Shape

INK = "#555555"
# Square pixels. A smaller shape is a detail, and gets no outline.
DETAIL = 200


def turned_and_stretched(drawing: Drawing, random: Random) -> Drawing:
    way = drawing.ways[0]
    degrees = random.gauss(0, 3)
    if way in [*SHAFTS, "pointer", "neck"]:
        degrees += random.choice([0, 0, 45, -45, 90, -90, 135, -135, 180])
    elif random.random() < 0.2:
        degrees += random.choice([-1, 1]) * random.uniform(10, 45 if way in ["body", "pistol"] else 20)
    axis: complex = 1
    stretch = random.uniform(0.8, 1.25)
    if way in SHAFTS and drawing.tip is not None:
        axis = drawing.tip - drawing.handles[0].start
        stretch = random.uniform(0.85, 1.7)
    turn = rect(1, radians(degrees))
    return drawing.moved(lambda at: turn * axis * complex((at / axis).real * stretch, (at / axis).imag))


def restyled(drawing: Drawing, random: Random) -> Drawing:
    style = random.choice(["as drawn", "as drawn", "outlined", "line art", "inked"])
    width = random.uniform(2.5, 5)

    def restyle(shape: Shape) -> Shape:
        if style == "inked":
            return replace(shape, fill=shape.fill and INK + shape.fill[7:], outline=shape.outline and INK)
        if style == "as drawn" or shape.area() < DETAIL or not (shape.fill or "").endswith("ff"):
            return shape
        fill = "#ffffffff" if style == "line art" else shape.fill
        return replace(shape, fill=fill, outline="#000000ff", width=width)

    is_coloured = len({shape.fill for shape in drawing.shapes}) > 2
    return replace(drawing, shapes=[restyle(shape) for shape in drawing.shapes]) if is_coloured else drawing


def varied(drawing: Drawing, number: int) -> Drawing:
    random = Random(f"{drawing.style} {drawing.name} {number}")
    return restyled(turned_and_stretched(drawing, random), random)
