#!/usr/bin/env python3
"""Fetches the labelled drawings from npm, at their pinned versions, as SVG files. Usage: fetch.py FOLDER"""

import json
import subprocess
import sys
import tarfile
from pathlib import Path

LABELS = json.loads(Path(__file__).with_name("labels.json").read_text())


def fetch_set(prefix: str, folder: Path) -> None:
    """Each drawing is centred on a square page of 100 units, which is what its label is measured in."""
    folder.mkdir(parents=True, exist_ok=True)
    package = f"@iconify-json/{prefix}@{LABELS['sets'][prefix]['version']}"
    packed = subprocess.run(["npm", "pack", "--silent", package], cwd=folder, check=True, stdout=subprocess.PIPE)
    archive = folder / packed.stdout.decode().strip()
    with tarfile.open(archive) as files:
        member = files.extractfile("package/icons.json")
        assert member is not None
        icons = json.load(member)
    archive.unlink()
    for name in LABELS["drawings"][prefix]:
        icon = {"left": 0, "top": 0, "width": 16, "height": 16} | icons | icons["icons"][name]
        side = max(icon["width"], icon["height"])
        left = icon["left"] - (side - icon["width"]) / 2
        top = icon["top"] - (side - icon["height"]) / 2
        (folder / f"{name}.svg").write_text(
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 100 100">'
            f'<svg width="100" height="100" viewBox="{left:g} {top:g} {side:g} {side:g}" overflow="visible">'
            f"{icon['body'].replace('currentColor', '#555')}</svg></svg>"
        )


def fetch(folder: Path) -> None:
    for prefix, drawings in LABELS["drawings"].items():
        if not all((folder / prefix / f"{name}.svg").exists() for name in drawings):
            fetch_set(prefix, folder / prefix)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    fetch(Path(sys.argv[1]))
