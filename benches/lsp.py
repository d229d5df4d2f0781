#!/usr/bin/env python3
"""Measures the language server: the release binary over its standard input and output, in a project of 10,000 props
and 1,000 scenes.

A time runs from writing a message to having parsed the one that answers it.
"""
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from run import BINARY, HERE, ROOT, build, percentile

Message = dict[str, Any]
# Seconds between keys, which is a fast typist's pace.
KEY_INTERVAL = 0.05
KEYSTROKES = 300
STARTS = 20


class Server:
    """A server with one file open."""

    def __init__(self, project: Path, file: Path) -> None:
        self.uri = file.as_uri()
        self.text = file.read_text(encoding="utf-8")
        self.version = 0
        self.last_id = 0
        start = time.perf_counter()
        self.process = subprocess.Popen([BINARY, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self.input = self.process.stdin
        self.output = self.process.stdout
        self.ask("initialize", {"rootUri": project.as_uri(), "capabilities": {}})
        item = {"uri": self.uri, "languageId": "json", "version": self.version, "text": self.text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": item}})
        self.await_findings()
        self.startup = milliseconds_since(start)

    def send(self, message: Message) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def receive(self, is_awaited: Callable[[Message], bool]) -> Message:
        while True:
            length = int(self.output.readline().split()[1])
            self.output.readline()
            message: Message = json.loads(self.output.read(length))
            if is_awaited(message):
                return message

    def ask(self, method: str, params: Message) -> Any:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        return self.receive(lambda message: message.get("id") == self.last_id)["result"]

    def await_findings(self) -> None:
        self.receive(lambda message: message.get("params", {}).get("version") == self.version)

    def position(self, offset: int) -> Message:
        return {"line": self.text.count("\n", 0, offset), "character": offset - self.text.rfind("\n", 0, offset) - 1}

    def at(self, offset: int) -> Message:
        return {"textDocument": {"uri": self.uri}, "position": self.position(offset)}

    def splice(self, start: int, end: int, new: str) -> None:
        self.version += 1
        change = {"range": {"start": self.position(start), "end": self.position(end)}, "text": new}
        document = {"uri": self.uri, "version": self.version}
        self.send({"method": "textDocument/didChange", "params": {"textDocument": document, "contentChanges": [change]}})
        self.text = self.text[:start] + new + self.text[end:]

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text(encoding="utf-8")
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def close(self) -> None:
        self.ask("shutdown", {})
        self.send({"method": "exit"})
        self.process.wait()


def milliseconds_since(start: float) -> float:
    return (time.perf_counter() - start) * 1000


def retype(server: Server, before: str, completes: bool) -> list[float]:
    """Clears the first string after `before` and types it again, over and over, so that it is JSON at every key."""
    start = server.text.index(before) + len(before)
    word = server.text[start : server.text.index('"', start)]
    typed = word
    times = []
    for _ in range(KEYSTROKES):
        began = time.perf_counter()
        if typed == word:
            server.splice(start, start + len(word), "")
            typed = ""
        else:
            server.splice(start + len(typed), start + len(typed), word[len(typed)])
            typed = word[: len(typed) + 1]
        if completes:
            assert server.ask("textDocument/completion", server.at(start + len(typed))) is not None
        else:
            server.await_findings()
        times.append(milliseconds_since(began))
        time.sleep(KEY_INTERVAL)
    server.splice(start, start + len(typed), word)
    return times


def row(title: str, times: list[float]) -> None:
    print(f"| {title} | {statistics.median(times):.1f} ms | {percentile(times, 0.99):.1f} ms |", flush=True)


def starting(project: Path, file: Path) -> list[float]:
    times = []
    for _ in range(STARTS):
        server = Server(project, file)
        times.append(server.startup)
        server.close()
    return times


def repeated(server: Server, method: str, params: Message) -> list[float]:
    times = []
    for _ in range(STARTS):
        start = time.perf_counter()
        assert server.ask(method, params)
        times.append(milliseconds_since(start))
    return times


def measure(project: Path) -> None:
    scene = project / "scenes" / "scene_0000.scene"
    prop = (scene.parent / json.loads(scene.read_text(encoding="utf-8"))["objects"][1]["asset_id"]).resolve()
    print("| Measure | Median | 99th percentile |\n|---|---|---|")
    row("From starting to a scene's findings", starting(project, scene))
    peaks = []
    for file, before, subject in [
        (prop, '"role": "', "an anchor's role"),
        (project / "scenes" / "hammer_time.scene", '"prop_id": "', "an ID, in a scene that plays for 10 s"),
        (scene, '"asset_id": "', "a path, beside 10,000 props"),
    ]:
        server = Server(project, file)
        row(f"A key to its findings, in {subject}", retype(server, before, completes=False))
        row("The same, to its completions", retype(server, before, completes=True))
        if file == prop:
            anchor = server.at(server.text.index("primary_grip"))
            row("References to an anchor", repeated(server, "textDocument/references", {**anchor, "context": {"includeDeclaration": True}}))
            row("Renaming an anchor", repeated(server, "textDocument/rename", {**anchor, "newName": "handle"}))
        peaks.append(server.peak_megabytes())
        server.close()
    print(f"\nPeak memory: {max(peaks):.0f} MB. Load average: {os.getloadavg()[0]:.1f}")


def main() -> None:
    build()
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch).resolve()
        subprocess.run([sys.executable, HERE / "make_inputs.py", "library", project, "10000"], check=True)
        (project / "scenes" / "cast").mkdir()
        for sample in ["props/hammer.prop", "scenes/hammer_time.scene", "scenes/cast/beanpole.stk"]:
            (project / sample).write_bytes((ROOT / sample).read_bytes())
        measure(project)


if __name__ == "__main__":
    main()
