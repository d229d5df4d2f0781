"""The first suggestion for a drawing, as `src/import/grips/ranking.rs` chooses it, and whether it is right."""

from dataclasses import dataclass

import numpy as np

from drawing import WAYS
from examples import Example, Flags, Numbers
from network import LENGTH, SCORES, SIDES, USUAL_LENGTH

NAME_BONUS = 4.0
NEAR = 0.1
SAME_HANDLE = 0.22
EVEN_SIDED = 0.93
# The share of wrong suggestions that are to be called unsure.
CAUGHT = 0.72


@dataclass(frozen=True)
class Trial:
    example: Example
    place: complex
    is_right: bool
    is_right_way_round: bool
    # `None` if it has no working side.
    is_right_side: bool | None
    guessed_cm: float
    # The log odds that the scores give its handle, with and without the name.
    odds: float
    odds_from_art: float


def chances(verdicts: Numbers, named: Flags) -> Numbers:
    scores = verdicts[:, SCORES] + NAME_BONUS * named
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum(), np.float32)


def log_odds(chance: float) -> float:
    chance = min(max(chance, 0.001), 0.999)
    return float(np.log(chance / (1 - chance)))


def is_even_sided(example: Example) -> bool:
    """About its long axis, which one candidate in its middle lies along."""
    measures = dict(zip(example.measure_names, example.measures.T, strict=True))
    is_on_axis = (measures["is_middle"] == 1) & (measures["along_axis"] > 0.999)
    return bool((measures["symmetry"][is_on_axis] > EVEN_SIDED).any())


def trial(example: Example, verdicts: Numbers, named: Flags) -> Trial:
    if is_even_sided(example):
        verdicts = np.where(np.arange(verdicts.shape[1]) == WAYS.index("pan"), np.float32(-np.inf), verdicts)
    by_way = chances(verdicts, named)
    own = by_way.sum(1)
    apart = abs(example.places[:, None] - example.places) / example.length
    agree = (example.onward[:, None] * example.onward.conj()).real > 0
    best = int(((np.exp(-((apart / NEAR) ** 2)) * agree) @ own * own**0.25).argmax())
    handle = apart[best] < np.where(agree[best], SAME_HANDLE, NEAR)
    side = example.works_on_heavy_side[best]
    works_on_heavy_side = verdicts[best, SIDES][by_way[best, :3].argmax()] > 0
    return Trial(
        example=example,
        place=complex(example.places[best]),
        is_right=bool(example.is_on_handle[best]),
        is_right_way_round=bool(example.is_on_handle[best] and example.is_right_way_round[best]),
        is_right_side=None if np.isnan(side) else bool(works_on_heavy_side == side),
        guessed_cm=float(USUAL_LENGTH * np.exp(verdicts[best, LENGTH])),
        odds=log_odds(own[handle].sum()),
        odds_from_art=log_odds(chances(verdicts, np.zeros_like(named))[handle].sum()),
    )


@dataclass(frozen=True)
class Calibration:
    bias: float
    per_odds: float
    per_odds_from_art: float
    unsure_below: float = 0

    def chance(self, trial: Trial) -> float:
        odds = self.bias + self.per_odds * trial.odds + self.per_odds_from_art * trial.odds_from_art
        return float(1 / (1 + np.exp(-odds)))

    def confidence(self, trial: Trial) -> float:
        chance = self.chance(trial)
        return chance if chance >= self.unsure_below else 0.49 * chance / self.unsure_below


def calibrate(trials: list[Trial]) -> Calibration:
    """Logistic regression, by Newton's method."""
    inputs = np.array([[1, it.odds, it.odds_from_art] for it in trials])
    right = np.array([it.is_right for it in trials])
    weights = np.zeros(3)
    for _ in range(25):
        chance = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * chance * (1 - chance) @ inputs + np.eye(3)
        weights += np.linalg.solve(curvature, inputs.T @ (right - chance) - weights)
    threshold = np.quantile((1 / (1 + np.exp(-inputs @ weights)))[~right], CAUGHT)
    return Calibration(*(round(float(number), 3) for number in [*weights, threshold]))
