#!/usr/bin/env python3
"""Scores the grip finder on each style with that style left out, and then fits its weights to all of them.

Usage: fit.py BINARY

It prints the tables of docs/reference/grips.md and writes src/import/grips/weights.json. It needs numpy and npm, and
keeps the art in target/grips. Build again afterwards. The binary should be a release build.
"""

import json
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

import armoury
import labelled
import network
from examples import Example, Numbers, measured
from fetch import LABELS
from trial import NAME_BONUS, Calibration, Trial, calibrate, trial
from variations import varied

ROOT = Path(__file__).resolve().parents[2]
ART = ROOT / "target/grips"
# Of each drawing. Pictures are more like a game's art than symbols are, so they get more.
VARIATIONS = {"pictures": 11, "symbols": 5}
ARMOURY = 2200
# Styles are left out in this many groups, each of which takes a minute to fit.
GROUPS = 7


def share(trials: list[Trial], test: Callable[[Trial], bool | None]) -> str:
    results = [result for result in map(test, trials) if result is not None]
    return f"{sum(results) / len(results):.0%}" if results else "-"


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_scores(title: str, unnamed: list[Trial], named: list[Trial]) -> None:
    print_row(title, len(unnamed), *(share(trials, lambda it: it.is_right) for trials in [unnamed, named]))


def print_details(title: str, trials: list[Trial], calibration: Calibration) -> None:
    def is_sure(trial: Trial) -> bool:
        return calibration.confidence(trial) >= 0.5

    print(f"\n{title}: {share(trials, lambda it: it.is_right)} right")
    print("Right, and the right way round:", share(trials, lambda it: it.is_right_way_round))
    print("Of the right, working side found:", share(trials, lambda it: it.is_right_side if it.is_right else None))
    print("Of the wrong, unsure:", share(trials, lambda it: None if it.is_right else not is_sure(it)))
    print("Of the right, sure:", share(trials, lambda it: is_sure(it) if it.is_right else None))
    print("Guessed within 0.6 to 2 times life:", share(trials, lambda it: 0.6 <= it.guessed_cm / it.example.length_cm <= 2))
    for low, high in [(0, 0.7), (0.7, 0.85), (0.85, 0.95), (0.95, 1)]:
        band = [it for it in trials if low <= calibration.chance(it) < high]
        mean = np.mean([calibration.chance(it) for it in band] or [0])
        print(f"Given a chance of {mean:.2f} on average: {share(band, lambda it: it.is_right)} of {len(band)} right")
    print("Of the unsure, right:", share(trials, lambda it: None if is_sure(it) else it.is_right))


def write(weights: network.Weights, names: list[str], calibrations: dict[str, Calibration]) -> None:
    def numbers(values: Numbers) -> list[float]:
        return [round(float(value), 3) + 0 for value in values]

    def compact(value: object) -> str:
        return json.dumps(value, separators=(",", ":"))

    def lines(values: list[dict[str, object]]) -> str:
        return "[\n" + ",\n".join(map(compact, values)) + "\n]"

    rows = zip(names, numbers(weights.mean), numbers(weights.spread), weights.to_cues, strict=True)
    columns = zip(numbers(weights.verdict_biases), weights.to_verdicts.T, strict=True)
    sums: list[dict[str, object]] = [{"bias": bias, "weights": numbers(column)} for bias, column in columns]
    parts = {
        "name_bonus": compact(NAME_BONUS),
        **{key: compact(asdict(calibration)) for key, calibration in calibrations.items()},
        "measures": lines([{"name": n, "mean": m, "spread": s, "weights": numbers(row)} for n, m, s, row in rows]),
        "cue_biases": compact(numbers(weights.cue_biases)),
        "ways": lines(sums[network.SCORES]),
        "length": compact(sums[network.LENGTH]),
        "sides": lines(sums[network.SIDES]),
    }
    text = "{\n" + ",\n".join(f'"{key}": {value}' for key, value in parts.items()) + "\n}\n"
    (ROOT / "src/import/grips/weights.json").write_text(text)


def gather(binary: Path) -> tuple[list[Example], list[Example]]:
    """The drawings as they are, and the others that are only fitted to."""
    drawings = labelled.drawings(binary, ART)
    counts = {it["style"]: VARIATIONS[it["kind"]] for it in LABELS["sets"].values()}
    wanted = [(drawing, number) for drawing in drawings for number in range(counts[drawing.style])]
    wanted += [(drawing, 0) for drawing in armoury.drawings(ARMOURY)]
    with ThreadPoolExecutor(2) as pool:
        originals = list(pool.map(partial(measured, binary), drawings))
        return originals, list(pool.map(lambda it: measured(binary, varied(*it)), wanted))


def fit_and_report(originals: list[Example], others: list[Example]) -> None:
    no_name = np.zeros_like(originals[0].is_named_way)
    random = Random(0)
    unnamed: list[Trial] = []
    named: list[Trial] = []
    misnamed: list[Trial] = []
    styles = sorted({example.style for example in originals})
    for group in [styles[first::GROUPS] for first in range(GROUPS)]:
        weights = network.fit([example for example in originals + others if example.style not in group])
        for example in [it for it in originals if it.style in group]:
            verdicts = weights.verdicts(example.measures)
            wrong = random.choice([it for it in originals if not (it.is_named_way & example.is_right_way).any()])
            unnamed.append(trial(example, verdicts, no_name))
            named.append(trial(example, verdicts, example.is_named_way))
            misnamed.append(trial(example, verdicts, wrong.is_named_way))
    print_row("Style", "Drawings", "Art alone", "With names")
    for style in styles:
        print_scores(style, *([it for it in trials if it.example.style == style] for trials in [unnamed, named]))
    print_scores("All", unnamed, named)
    calibrations = {"with_name": calibrate(named), "without_name": calibrate(unnamed)}
    print_details("From the art alone", unnamed, calibrations["without_name"])
    print_details("With names", named, calibrations["with_name"])
    print_details("With the name of something that is held another way", misnamed, calibrations["with_name"])
    write(network.fit(originals + others), originals[0].measure_names, calibrations)


def main(binary: Path) -> None:
    fit_and_report(*gather(binary))
    ratios = labelled.times_life(binary, ART)
    print(f"\nSized within 0.6 to 2 times life, with names: {np.mean([0.6 <= it <= 2 for it in ratios]):.0%}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]).resolve())
