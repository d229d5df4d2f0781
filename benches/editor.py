#!/usr/bin/env python3
"""Measures the terminal editor: the release binary in a 200 × 50 pseudo-terminal, with block graphics.

A time runs from writing a key to reading the end of the frame that answers it, so it includes the
editor's output but not a terminal's own drawing.
"""
import fcntl
import os
import pty
import random
import select
import shutil
import struct
import subprocess
import tempfile
import termios
import time
from pathlib import Path

from run import BINARY, ROOT, build, percentile

# The editor hides the cursor, or shows it in a text field, at the end of every frame.
FRAME_ENDS = (b"\x1b[?25l", b"\x1b[?25h")
BLOCKS = tuple(glyph.encode() for glyph in "▄▌▂▆▘▝▖▗▚")


class Editor:
    def __init__(self, path: Path, state: str) -> None:
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 200, 0, 0))
        env = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "STICKSTAGE_STATE_DIR": state}
        self.process = subprocess.Popen([BINARY, "edit", path], stdin=slave, stdout=slave, stderr=slave, env=env, start_new_session=True)
        os.close(slave)
        self.read_for(0.5)

    def read_for(self, seconds: float) -> bytes:
        output, end = b"", time.perf_counter() + seconds
        while select.select([self.master], [], [], max(0.0, end - time.perf_counter()))[0] and time.perf_counter() < end:
            output += os.read(self.master, 1 << 20)
        return output

    def answer(self, keys: str, picture: bool = False) -> float:
        """Milliseconds until the next frame, or the next that redraws part of a picture."""
        start, output = time.perf_counter(), b""
        os.write(self.master, keys.encode())
        while not (any(end in output[-24:] for end in FRAME_ENDS) and (not picture or any(block in output for block in BLOCKS))):
            if not select.select([self.master], [], [], 30)[0]:
                raise TimeoutError(f"no frame after {keys!r}")
            output += os.read(self.master, 1 << 20)
        elapsed = (time.perf_counter() - start) * 1000
        self.read_for(0.03)
        return elapsed

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.master)


def prop_editor(folder: Path) -> None:
    editor = Editor(folder / "props" / "guitar.prop", str(folder / "state-prop"))
    keys = [editor.answer("\x1b[C" if press % 20 < 10 else "\x1b[D") for press in range(300)]
    pictures = [editor.answer("]", picture=True) for _ in range(100)]
    print(f"| A key reaches the screen, 99th percentile | {percentile(keys, 0.99):.1f} ms |")
    print(f"| The picture follows it, 99th percentile | {percentile(pictures, 0.99):.1f} ms |")
    editor.read_for(1.5)
    before = editor.cpu_seconds()
    editor.read_for(3)
    print(f"| CPU time in 3 s of idling | {editor.cpu_seconds() - before:.2f} s |")
    editor.close()


def stage_keys(scene: Path, state: str) -> None:
    """Each key changes the queue, so the lanes are worked out again."""
    editor = Editor(scene, state)
    editor.answer("d")
    keys = [editor.answer("JK"[press % 2]) for press in range(300)]
    print(f"| A queue edit reaches the screen, 99th percentile | {percentile(keys, 0.99):.1f} ms |")
    editor.close()


def frame_rate(scene: Path, state: str) -> float:
    """The best second, because a picture is only sent when something in it moves."""
    editor = Editor(scene, state)
    os.write(editor.master, b" ")
    seconds = [editor.read_for(1).split(FRAME_ENDS[0]) for _ in range(4)]
    editor.close()
    return max(sum(any(block in frame for block in BLOCKS) for frame in frames) for frames in seconds)


def seeking(scene: Path, state: str) -> None:
    editor = Editor(scene, state)
    editor.answer("dt300")
    editor.answer("\r")
    rng, times = random.Random(1), []
    for _ in range(100):
        editor.answer(f"t{rng.uniform(0, 300):.2f}")
        editor.read_for(0.05)
        times.append(editor.answer("\r"))
    print(f"| A seek in a five-minute run, worst of 100 | {max(times):.1f} ms |")
    editor.close()


def main() -> None:
    build()
    with tempfile.TemporaryDirectory() as scratch:
        folder, state = Path(scratch), f"{scratch}/state"
        subprocess.run([BINARY, "init", scratch], check=True, capture_output=True)
        print("| Measure | Result |\n|---|---|")
        prop_editor(folder)
        stage_keys(folder / "scenes" / "greeting.scene", f"{scratch}/state-stage")
        rates = [frame_rate(scene, state) for scene in sorted((folder / "scenes").glob("*.scene"))]
        print(f"| Pictures a second while playing, slowest sample | {min(rates):.0f} |")
        seeking(Path(shutil.copy(ROOT / "benches" / "restless.scene", scratch)), state)


if __name__ == "__main__":
    main()
