"""The labelled drawings, as stickstage imports them."""

import json
import subprocess
from cmath import rect
from math import tau
from pathlib import Path
from typing import Any

import numpy as np

from drawing import SHAFTS, Drawing, Handle, Shape
from fetch import LABELS, fetch

# The prop's pixels for each of a label's units, which makes a drawing about as large as any import.
SCALE = 1.4
PIXELS_PER_CM = 303.5 / 175


def point(written: dict[str, float]) -> complex:
    return complex(written["x"], written["y"])


def shape(written: dict[str, Any]) -> Shape:
    if "points" in written:
        points = [point(it) for it in written["points"]]
    else:
        points = [point(written["center"]) + rect(written["radius"], tau * step / 32) for step in range(32)]
    colors = written.get("fill_color"), written.get("outline_color")
    return Shape(points, *colors, written.get("outline_width", 0), is_closed=written["shape_type"] != "line")


def drawing(style: str, name: str, label: dict[str, Any], prop: dict[str, Any]) -> Drawing:
    origin = point(prop["metadata"]["import"]["origin"])

    def placed(x: float, y: float) -> complex:
        return origin + complex(x, y) * SCALE

    any_end = SHAFTS if label["hold"] == "shaft" else [label["hold"]]
    return Drawing(
        style=style,
        name=name,
        shapes=[shape(it) for it in prop["shapes"]],
        ways=label.get("ends", any_end),
        handles=[Handle(placed(*it[:2]), placed(*it[2:4]), it[4] * SCALE) for it in label["handles"]],
        length_cm=label["cm"],
        tip=placed(*label["tip"]) if "tip" in label else None,
        face=placed(*label["face"]) if "face" in label else None,
    )


def drawings(binary: Path, folder: Path) -> list[Drawing]:
    fetch(folder / "art")
    command = [str(binary), "import", "art", "-o", "props", "--force", "--no-ignore", "--scale", str(SCALE)]
    subprocess.run([*command, "--tolerance", "0.2"], cwd=folder, check=True, capture_output=True)
    found = []
    for prefix, labels in LABELS["drawings"].items():
        for name, label in labels.items():
            prop = json.loads((folder / "props" / prefix / f"{name}.prop").read_text())
            found.append(drawing(LABELS["sets"][prefix]["style"], name, label, prop))
    return found


def times_life(binary: Path, folder: Path) -> list[float]:
    """How many times as long as in life each drawing is, across its greatest extent, after `--preset auto`."""
    command = [str(binary), "import", "art", "-o", "sized", "--force", "--no-ignore", "--preset", "auto"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    directions = np.exp(1j * np.linspace(0, tau / 2, 60))
    ratios = []
    for prefix, labels in LABELS["drawings"].items():
        for name, label in labels.items():
            shapes = json.loads((folder / "sized" / prefix / f"{name}.prop").read_text())["shapes"]
            along = np.outer([point for it in shapes for point in shape(it).points], directions).real
            ratios.append(float(np.ptp(along, axis=0).max()) / PIXELS_PER_CM / label["cm"])
    return ratios
