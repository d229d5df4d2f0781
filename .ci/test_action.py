#!/usr/bin/env python3
"""Runs `.ci/action` against a local server and a mock of cargo. `.ci/dist` packs the releases, around a mock binary."""

import hashlib
import os
import runpy
import shutil
import subprocess
import tempfile
import threading
import unittest
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DIST = runpy.run_path(str(ROOT / ".ci/dist"))
VERSION: str = DIST["VERSION"]
TAG = f"v{VERSION}"
LINUX = "x86_64-unknown-linux-musl"
MOCK_CARGO = r"""#!/bin/sh
while [ "$1" != --root ]; do shift; done
printf '#!/bin/sh\necho built\n' >"$2/bin/stickstage"
chmod +x "$2/bin/stickstage"
"""


class Releases(SimpleHTTPRequestHandler):
    """Redirects each download, as GitHub does."""

    def do_GET(self) -> None:
        prefix = "/owner/name/releases/download"
        if self.path.startswith("/forbidden"):
            self.send_error(403)
        elif self.path.startswith(prefix):
            self.send_response(302)
            self.send_header("Location", self.path.removeprefix(prefix))
            self.end_headers()
        else:
            super().do_GET()

    def log_message(self, format: str, *args: object) -> None:
        pass


class ActionError(Exception):
    """A step failed, with this message."""


class Action(unittest.TestCase):
    def setUp(self) -> None:
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="an action ")))
        self.source = self.work / "source"
        for folder in (".ci", "docs/reference", "src", "props", "scenes", "skits", "themes"):
            (self.source / folder).mkdir(parents=True)
        for name in (".ci/action", "Cargo.toml", "Cargo.lock", "build.rs", "docs/reference/skit.md"):
            shutil.copy(ROOT / name, self.source / name)
        self.cargo = self.work / "cargo"
        self.cargo.write_text(MOCK_CARGO)
        self.cargo.chmod(0o755)

        server = self.enterContext(HTTPServer(("127.0.0.1", 0), partial(Releases, directory=str(self.work / "site"))))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        self.addCleanup(server.shutdown)
        self.url = f"http://127.0.0.1:{server.server_port}"

    def publish(self, target: str = LINUX) -> Path:
        binary = DIST["Member"]("stickstage", f"#!/bin/sh\necho {target}\n".encode(), 0o755)
        archive = DIST["archive"](target, binary, [])
        DIST["write_with_checksum"](archive, self.work / "site" / TAG)
        return Path(self.work, "site", TAG, archive.name)

    def install(self, **variables: str) -> str:
        """Takes the steps of action.yml on a new runner, and returns what the installed command prints."""
        runner = Path(tempfile.mkdtemp(dir=self.work))
        env = {
            "PATH": f"{self.work}{os.pathsep}{os.environ['PATH']}",
            "RUNNER_TEMP": str(runner),
            "RUNNER_OS": "Linux",
            "RUNNER_ARCH": "X64",
            "GITHUB_OUTPUT": str(runner / "output"),
            "GITHUB_PATH": str(runner / "path"),
            "GITHUB_SERVER_URL": self.url,
            "ACTION_REPOSITORY": "owner/name",
            "ACTION_REF": TAG,
            "INPUT_VERSION": "",
            "INPUT_SHA256": "",
            "INPUT_RELEASES": "",
        } | variables

        def step(name: str) -> None:
            command = ["bash", str(self.source / ".ci/action"), name]
            result = subprocess.run(command, cwd=runner, env=env, capture_output=True, text=True, check=False)
            if result.returncode != 0:
                raise ActionError(result.stderr)

        step("download")
        outputs = dict(line.split("=", 1) for line in (runner / "output").read_text().splitlines())
        if "cache-key" in outputs:
            cached = self.work / "cache" / outputs["cache-key"]
            if cached.exists():
                shutil.copytree(cached, outputs["folder"], dirs_exist_ok=True)
            else:
                step("build")
                shutil.copytree(outputs["folder"], cached)
        step("activate")
        return subprocess.check_output([Path((runner / "path").read_text().strip(), "stickstage")], text=True).strip()

    def assert_fails(self, message: str, **variables: str) -> None:
        with self.assertRaisesRegex(ActionError, message):
            self.install(**variables)

    def test_a_tag_downloads_the_archive_for_each_runner(self) -> None:
        runners = [("Linux", "X64"), ("Linux", "ARM64"), ("Windows", "X64"), ("macOS", "ARM64")]
        for (system, processor), target in zip(runners, DIST["WHEEL_PLATFORMS"], strict=True):
            self.publish(target)
            self.assertEqual(self.install(RUNNER_OS=system, RUNNER_ARCH=processor), target)

    def test_the_inputs_pin_a_release_on_a_mirror(self) -> None:
        archive = self.publish()
        Path(f"{archive}.sha256").unlink()
        checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
        pins = {"ACTION_REF": "main", "ACTION_REPOSITORY": "", "INPUT_RELEASES": f"{self.url}/"}
        self.assertEqual(self.install(INPUT_VERSION=VERSION, INPUT_SHA256=checksum.upper(), **pins), LINUX)
        self.assertEqual(self.install(INPUT_VERSION=TAG, INPUT_SHA256=f"sha256:{checksum}", **pins), LINUX)

    def test_a_wrong_or_missing_checksum_unpacks_nothing(self) -> None:
        archive = self.publish()
        self.assert_fails("should be 0000", INPUT_SHA256="0" * 64)
        archive.write_bytes(archive.read_bytes() + b"\0")
        self.assert_fails("The SHA-256 of")
        Path(f"{archive}.sha256").write_text("")
        self.assert_fails("The SHA-256 of")
        Path(f"{archive}.sha256").unlink()
        self.assert_fails("has no checksum")
        self.assertEqual(list(self.work.rglob("bin/*")), [])

    def test_a_commit_is_built_though_its_version_has_a_release(self) -> None:
        self.publish()
        self.assertEqual(self.install(ACTION_REF="0123abc"), "built")

    def test_a_tag_without_an_archive_is_built(self) -> None:
        self.assertEqual(self.install(), "built")
        self.assertEqual(self.install(RUNNER_OS="macOS"), "built")

    def test_a_build_never_stands_in_for_another_binary(self) -> None:
        self.assert_fails("has no stickstage 99.0.0", INPUT_VERSION="99.0.0")
        self.assert_fails("has no stickstage", INPUT_VERSION=VERSION, ACTION_REF="main")
        self.assert_fails("has no stickstage", INPUT_SHA256="0" * 64)

    def test_a_server_that_refuses_is_an_error(self) -> None:
        self.assert_fails("HTTP 403", INPUT_RELEASES=f"{self.url}/forbidden")

    def test_a_build_is_cached_until_the_source_or_the_runner_changes(self) -> None:
        self.install(ACTION_REF="main")
        self.cargo.write_text("#!/bin/sh\necho cargo ran >&2\nexit 1\n")
        (self.source / "README.md").write_text("Not compiled")
        self.assertEqual(self.install(ACTION_REF="main"), "built")
        self.assert_fails("cargo ran", ACTION_REF="main", RUNNER_ARCH="ARM64")
        (self.source / "props/new.prop").write_text("{}")
        self.assert_fails("cargo ran", ACTION_REF="main")

    def test_bad_inputs_are_named(self) -> None:
        self.assert_fails("'version' must be", INPUT_VERSION="latest")
        self.assert_fails("'sha256' must be", INPUT_SHA256="abc")
        self.assert_fails("needs the input 'version'", INPUT_SHA256="0" * 64, ACTION_REF="main")
        self.assert_fails("needs the input 'releases'", INPUT_VERSION=VERSION, ACTION_REPOSITORY="")


if __name__ == "__main__":
    unittest.main()
