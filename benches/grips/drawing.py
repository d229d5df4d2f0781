"""A labelled drawing. Points are complex numbers in the prop's pixels, with y down."""

from collections.abc import Callable
from dataclasses import dataclass, replace

# The ways to hold a thing, as the weights number them. Shafts go by their working ends.
SHAFTS = ["face", "edge", "blade", "point", "head", "disc", "prongs", "bristles", "bit"]
WAYS = [*SHAFTS, "pointer", "pistol", "pan", "side", "top", "body", "neck"]

Move = Callable[[complex], complex]


@dataclass(frozen=True)
class Shape:
    points: list[complex]
    fill: str | None
    outline: str | None = None
    width: float = 0
    is_closed: bool = True

    def area(self) -> float:
        pairs = zip(self.points, self.points[1:] + self.points[:1], strict=True)
        return abs(sum((a.conjugate() * b).imag for a, b in pairs)) / 2

    def to_json(self) -> dict[str, object]:
        points = [{"x": round(point.real, 2), "y": round(point.imag, 2)} for point in self.points]
        keys = {"fill_color": self.fill, "outline_color": self.outline}
        colors = {key: color for key, color in keys.items() if color}
        kind = "polygon" if self.is_closed else "line"
        return {"shape_type": kind, "points": points, **colors, "outline_width": self.width}


@dataclass(frozen=True)
class Handle:
    """A grip within `radius` of the segment is right."""

    start: complex
    end: complex
    radius: float


@dataclass(frozen=True)
class Drawing:
    style: str
    name: str
    shapes: list[Shape]
    # Those of `WAYS` that are right.
    ways: list[str]
    handles: list[Handle]
    length_cm: float
    # The working end, and the side of it that must face away from its holder.
    tip: complex | None = None
    face: complex | None = None

    def is_shaft(self) -> bool:
        return self.ways[0] in SHAFTS

    def moved(self, move: Move) -> "Drawing":
        """`move` must be linear."""

        def moved_handle(handle: Handle) -> Handle:
            along = handle.end - handle.start or 1
            across = (move(1j * along) / move(along)).imag * abs(move(along) / along)
            return Handle(move(handle.start), move(handle.end), handle.radius * abs(across))

        return replace(
            self,
            shapes=[replace(shape, points=[move(point) for point in shape.points]) for shape in self.shapes],
            handles=[moved_handle(handle) for handle in self.handles],
            tip=None if self.tip is None else move(self.tip),
            face=None if self.face is None else move(self.face),
        )
