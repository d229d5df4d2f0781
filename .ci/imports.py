#!/usr/bin/env python3
"""Fails if source files import each other in a circle, if a module imports against docs/architecture.md, or if the
core touches a file, a thread or a clock.

A name that a `mod.rs` only re-exports counts as an import of the file that defines it.
"""
import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ModulePath = tuple[str, ...]
USE = re.compile(r"^\s*(pub(?:\([\w :]+\))? )?use ([^;]+);", re.MULTILINE)
LAST_OF_THE_CORE = "api"
OUTSIDE_CRATES = {"rayon", "dirs", "dunce", "tempfile", "ignore"}
OUTSIDE_STD = {"fs", "thread", "time", "env", "process", "net", "os"}
# The methods of a path that ask the disk. Those that `Sources` has too take an argument.
ASKS_THE_DISK = re.compile(
    r"\.(?:exists|try_exists|is_file|is_dir|is_symlink|metadata|symlink_metadata|read_dir|read_link|canonicalize)\(\)"
)


def module_of(file: Path) -> ModulePath:
    parts = file.relative_to(ROOT / "src").with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib") else parts


def code_of(file: Path) -> str:
    without_tests = re.split(r"#\[cfg\(test\)\]\s*(?:pub\S* )?mod \w+ \{", file.read_text(encoding="utf-8"))[0]
    without_comments = re.sub(r"^\s*//.*", "", without_tests, flags=re.MULTILINE)
    # The path in `pub(in crate::cli)` is no import.
    return re.sub(r"pub\(in [\w:]+\)", "pub", without_comments)


def expand(tree: str) -> Iterator[ModulePath]:
    """`a::{b, c::{d, e}}` is `a::b`, `a::c::d` and `a::c::e`."""
    prefixes: list[list[str]] = [[]]
    path: list[str] = []
    for token in re.findall(r"\w+|[{},*]", re.sub(r" as \w+", "", tree)) + [","]:
        if token == "{":
            prefixes.append(prefixes[-1] + path)
            path = []
        elif token in ",}":
            if path:
                yield tuple(part for part in prefixes[-1] + path if part != "self")
            path = []
            if token == "}":
                prefixes.pop()
        else:
            path.append(token)


FILES = [file for file in sorted((ROOT / "src").rglob("*.rs")) if not {"tests", "fuzz", "main"} & set(module_of(file))]
CODE = {module_of(file): code_of(file) for file in FILES}


def absolute(module: ModulePath, path: ModulePath) -> ModulePath | None:
    if path[0] == "crate":
        return path[1:]
    if path[0] == "super":
        climbs = path.count("super")
        return module[:-climbs] + path[climbs:]
    return module + path if module + path[:1] in CODE else None


def defining_module(path: ModulePath) -> ModulePath:
    depth = max(depth for depth in range(len(path) + 1) if path[:depth] in CODE)
    module, name = path[:depth], path[depth : depth + 1]
    for _, tree in USE.findall(CODE[module]):
        for imported in expand(tree):
            source = absolute(module, imported)
            if imported[-1:] == name and source:
                return defining_module(source)
    return module


def imports_of(module: ModulePath) -> set[ModulePath]:
    code = CODE[module]
    paths = [path for public, tree in USE.findall(code) if not public for path in expand(tree)]
    paths += [tuple(path.split("::")) for path in re.findall(r"(?<![\w:])\w+(?:::\w+)+", USE.sub("", code))]
    sources = (absolute(module, path) for path in paths)
    return {defining_module(source) for source in sources if source} - {module}


def circles(graph: dict[ModulePath, set[ModulePath]]) -> Iterator[str]:
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            circle = error.args[1][::-1]
            yield "circle: " + " -> ".join("::".join(module) for module in circle)
            graph[circle[0]].discard(circle[1])


def table_order() -> list[str]:
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    return [name for cell in re.findall(r"^\| (`.*?) \|", page, re.MULTILINE) for name in re.findall(r"`(\w+)`", cell)]


def against_the_table(graph: dict[ModulePath, set[ModulePath]]) -> Iterator[str]:
    order = table_order()
    for module, imports in graph.items():
        for imported in sorted(imports):
            if module and imported and order.index(imported[0]) > order.index(module[0]):
                yield f"against the table: {'::'.join(module)} -> {'::'.join(imported)}"


def added_from_outside(core: set[str]) -> set[str]:
    """The functions that other modules add to the core's types, such as `Prop::load`, which need no import."""
    core_code = "".join(code for module, code in CODE.items() if core & set(module[:1]))
    added = set()
    for module, code in CODE.items():
        for name, body in re.findall(r"^impl (\w+) \{\n(.*?)^\}", code, re.MULTILINE | re.DOTALL):
            defines = re.compile(rf"(?:struct|enum) {name}\b")
            is_its_own = any(defines.search(other) for path, other in CODE.items() if path[:1] == module[:1])
            if not is_its_own and not core & set(module[:1]) and defines.search(core_code):
                added |= {f"{name}::{function}" for function in re.findall(r"\bfn (\w+)", body)}
    return added


def leaving_the_core() -> Iterator[str]:
    order = table_order()
    core = set(order[: order.index(LAST_OF_THE_CORE) + 1])
    added = added_from_outside(core)
    for module, code in CODE.items():
        if not core & set(module[:1]):
            continue
        paths = [path for _, tree in USE.findall(code) for path in expand(tree)]
        paths += [tuple(path.split("::")) for path in re.findall(r"(?<![\w:])\w+(?:::\w+)+", USE.sub("", code))]
        outside = [
            "::".join(path)
            for path in paths
            if path[0] in OUTSIDE_CRATES or (path[0] == "std" and OUTSIDE_STD & set(path[1:2])) or "::".join(path[-2:]) in added
        ]
        for use in outside + ASKS_THE_DISK.findall(code):
            yield f"outside the core: {'::'.join(module)} uses {use}"


def main() -> None:
    graph = {module: imports_of(module) for module in CODE}
    faults = [*against_the_table(graph), *circles(graph), *leaving_the_core()]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
