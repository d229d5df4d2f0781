"""A drawing's candidates as stickstage measures them, each with how right it is."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt

from drawing import WAYS, Drawing, Handle

Numbers = npt.NDArray[np.float32]
Points = npt.NDArray[np.complex64]
Flags = npt.NDArray[np.bool_]


@dataclass(frozen=True)
class Example:
    style: str
    name: str
    length_cm: float
    # The greatest distance across the art, in pixels.
    length: float
    measure_names: list[str]
    # For each way.
    is_right_way: Flags
    is_named_way: Flags
    # For each candidate.
    measures: Numbers
    places: Points
    onward: Points
    is_on_handle: Flags
    is_right_way_round: Flags
    # From 0 off the handle to 1 at its best place, pointing the right way.
    worth: Numbers
    # 1 or 0, or NaN if it has no working side.
    works_on_heavy_side: Numbers


def is_on(handle: Handle, places: Points) -> Flags:
    along = handle.end - handle.start
    share = np.clip(((places - handle.start) / along).real, 0, 1) if along else 0
    return np.asarray(abs(places - handle.start - share * along) <= handle.radius)


def centrality(handle: Handle, places: Points, drawing: Drawing) -> Numbers:
    """The best place is the middle of a handle or, on a shaft, a little nearer to its butt."""
    best = (handle.start + handle.end) / 2
    if drawing.is_shaft() and (tip := drawing.tip) is not None:
        best += 0.2 * (max(handle.start, handle.end, key=lambda end: abs(end - tip)) - best)
    reach = 0.45 * abs(handle.end - handle.start) + 0.7 * handle.radius
    return np.asarray(is_on(handle, places) * np.exp(-((abs(places - best) / reach) ** 2)), np.float32)


def measured(binary: Path, drawing: Drawing) -> Example:
    with tempfile.TemporaryDirectory() as folder:
        shapes = [shape.to_json() for shape in drawing.shapes]
        prop = {"version": "1.0", "prop_name": drawing.name, "shapes": shapes}
        Path(folder, "art.prop").write_text(json.dumps(prop))
        command = [str(binary), "anchor", "suggest", "art.prop", "--measures"]
        found = json.loads(subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout)
    if found["ways"] != WAYS:
        raise SystemExit("WAYS in drawing.py are not those of the binary")
    rows = np.array(found["candidates"], np.float32)
    places, onward, heavy_side = (rows[:, column] + 1j * rows[:, column + 1] for column in (0, 2, 4))

    first = drawing.handles[0]
    middle = (first.start + first.end) / 2
    if drawing.ways[0] == "side":
        aim = places.mean() - places
    elif drawing.tip is None or drawing.ways[0] in ["pistol", "top"]:
        aim = np.full_like(places, 1j if drawing.ways[0] == "top" else -1j)
    else:
        aim = np.full_like(places, drawing.tip - middle)
    agreement = (onward * aim.conj()).real / np.maximum(abs(aim), 1e-6)
    # A second handle is worth half as much as the first.
    central = [centrality(handle, places, drawing) / (1 + number) for number, handle in enumerate(drawing.handles)]
    side = np.full(len(rows), np.nan) if drawing.face is None else ((drawing.face - places) / heavy_side).real > 0
    return Example(
        style=drawing.style,
        name=drawing.name,
        length_cm=drawing.length_cm,
        length=found["length"],
        measure_names=found["measures"],
        is_right_way=np.isin(WAYS, drawing.ways),
        is_named_way=np.isin(WAYS, found["named_ways"]),
        measures=rows[:, 6:].copy(),
        places=places,
        onward=onward,
        is_on_handle=np.any([is_on(handle, places) for handle in drawing.handles], axis=0),
        is_right_way_round=agreement > 0.5,
        worth=(np.max(central, axis=0) * np.clip((agreement - 0.3) / 0.65, 0.01, 1) ** 2).astype(np.float32),
        works_on_heavy_side=np.asarray(side, np.float32),
    )
