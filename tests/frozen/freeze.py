#!/usr/bin/env python3
"""Stores what a release writes and prints: freeze.py BINARY tests/frozen/VERSION

Runs each line of VERSION/commands.txt in a copy of VERSION/project. Their exit codes and JSON go to
VERSION/commands.json, the files that they make or change to VERSION/written, and the
state folder of an interrupted editor to VERSION/state.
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
        commands = (frozen / "commands.txt").read_text().splitlines()
        lines = [json.dumps(run(binary, folder, args)) for args in commands]
        (frozen / "commands.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
        for file in filter(Path.is_file, folder.rglob("*")):
            name = file.relative_to(folder)
            before, stored = frozen / "project" / name, frozen / "written" / name
            if not before.exists() or before.read_bytes() != file.read_bytes():
                stored.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, stored)
        interrupt_editor(binary, folder, state)
        for origin in state.glob("sessions/*/path"):
            origin.write_text(origin.read_text().replace(scratch, "/nowhere"))
        shutil.copytree(state, frozen / "state")


if __name__ == "__main__":
    main()
