#!/usr/bin/env python3
"""Stores what a release writes and prints: freeze.py BINARY tests/frozen/VERSION

Runs COMMANDS in order in a copy of VERSION/project. Their exit codes and JSON go to
VERSION/commands.json, the files that they make or change to VERSION/written, and the
autosave of an interrupted editor to VERSION/autosave.
"""

import json
import os
import pty
import shutil
import subprocess
import sys
import tempfile
import termios
from pathlib import Path

COMMANDS = [
    "validate --strict props scenes/chat.scene --format json",
    "validate faulty --format json",
    "validate missing.prop",
    "normalize faulty --check --format json",
    "normalize faulty/anchors.prop --lossless --format json",
    "normalize faulty/anchors.prop --format json",
    "list props --format json",
    "anchor list props/sword.prop --format json",
    "anchor solve props/sword.prop primary_grip --target -40,10,30 --format json",
    "anchor remove props/sword.prop origin",
    "preset tool props/sword.prop",
    "theme show --format json",
    "explain missing-field",
    "explain no-such-rule",
    "import art/axe.svg -o out/axe.prop --format json",
    "import art/axe.svg -o out/axe.prop",
    "preset two-handed out/axe.prop --force",
    "anchor add out/axe.prop Charm --role mount --at 0,20",
    "anchor set out/axe.prop charm --rotation 90",
    "anchor rename out/axe.prop charm tassel",
    "thumbnail props crate -o out/thumbs --size 64 --no-cache --format json",
    "preview props/sword.prop -o out/held.png --size 128 --facing right --format json",
    "export svg props/sword.prop -o out/sword.svg",
    "export svg props/sword.prop -o art/axe.svg",
    "export godot props/sword.prop -o out/sword.tscn",
    "export godot props/sword.prop -o out/sword-3.tscn --godot 3",
    "export atlas props -o out/atlas.png",
    "simulate scenes/chat.scene --edits scenes/chat.edits.json --trace out/chat.jsonl --format json",
    "simulate scenes/chat.scene --edits scenes/chat.edits.json --pause-at 2 --save-take out/chat.take",
    "simulate out/chat.take --save-scene out/chat.scene --format json",
    "simulate out/chat.take --verify out/chat.jsonl",
    "simulate scenes/chat.scene --verify out/chat.jsonl",
    "simulate scenes/chat.scene --trace props/sword.prop",
    "snapshot --update --format json",
    "snapshot --format json",
]


def run(binary: Path, folder: Path, args: str) -> dict[str, object]:
    done = subprocess.run([binary, *args.split()], cwd=folder, capture_output=True, check=False)
    result: dict[str, object] = {"args": args, "exit": done.returncode}
    if args.endswith("--format json"):
        result["json"] = json.loads(done.stdout)
    return result


def interrupt_editor(binary: Path, folder: Path, state: Path) -> None:
    """Moves the sword's grip down one pixel, and presses Ctrl-C."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    command = [binary, "edit", "props/sword.prop", "--state-dir", state]
    editor = subprocess.Popen(command, cwd=folder, stdin=theirs, stdout=theirs, stderr=theirs)
    for awaited, keys in [(b"Anchors", b"\x1b[B\x03"), (b"were kept", b"")]:
        screen = b""
        while awaited not in screen:
            screen += os.read(ours, 65536)
        os.write(ours, keys)
    editor.wait()


def main() -> None:
    binary, frozen = (Path(arg).resolve() for arg in sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        folder, state = Path(scratch, "project"), Path(scratch, "state")
        shutil.copytree(frozen / "project", folder)
        lines = [json.dumps(run(binary, folder, args)) for args in COMMANDS]
        (frozen / "commands.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
        for file in filter(Path.is_file, folder.rglob("*")):
            name = file.relative_to(folder)
            before, stored = frozen / "project" / name, frozen / "written" / name
            if not before.exists() or before.read_bytes() != file.read_bytes():
                stored.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, stored)
        interrupt_editor(binary, folder, state)
        shutil.copytree(state / "autosave", frozen / "autosave")


if __name__ == "__main__":
    main()
