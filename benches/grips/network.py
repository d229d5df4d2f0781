"""The weights, as `src/import/grips/weights.rs` uses them, and fitting them by gradient descent."""

from dataclasses import dataclass

import numpy as np

from drawing import WAYS
from examples import Example, Numbers

CUES = 112
PASSES = 18
BATCH = 32
RATE = 0.004
DECAY = 0.1
# The share of a drawing's measures that is hidden at each step, so that no verdict rests on a few.
HIDDEN = 0.2
MOST_UNUSUAL = 4
USUAL_LENGTH = 30
# The columns of a verdict: a score for each way, the length, and the working side of a face, an edge and a blade.
SCORES = slice(0, len(WAYS))
LENGTH = len(WAYS)
SIDES = slice(LENGTH + 1, LENGTH + 4)


@dataclass
class Weights:
    mean: Numbers
    spread: Numbers
    to_cues: Numbers
    cue_biases: Numbers
    to_verdicts: Numbers
    verdict_biases: Numbers

    def unusual(self, measures: Numbers) -> Numbers:
        return np.clip((measures - self.mean) / self.spread, -MOST_UNUSUAL, MOST_UNUSUAL)

    def cues(self, unusual: Numbers) -> Numbers:
        return np.maximum(unusual @ self.to_cues + self.cue_biases, 0)

    def verdicts(self, measures: Numbers) -> Numbers:
        return self.cues(self.unusual(measures)) @ self.to_verdicts + self.verdict_biases

    def fitted_parts(self) -> list[Numbers]:
        return [self.to_cues, self.cue_biases, self.to_verdicts, self.verdict_biases]


def gradients(weights: Weights, batch: list[Example], random: np.random.Generator) -> list[Numbers]:
    """For each fitted part. The aim is that a drawing's chances go to its right candidates, held the right way."""
    counts = [len(example.worth) for example in batch]
    starts = np.cumsum([0, *counts[:-1]])
    owner = np.repeat(np.arange(len(batch)), counts)

    def shares(amounts: Numbers) -> Numbers:
        totals: Numbers = np.add.reduceat(amounts.sum(1), starts)
        return amounts / totals[owner, None]

    kept = ((random.random((len(batch), len(weights.mean)), np.float32) > HIDDEN) / (1 - HIDDEN)).astype(np.float32)
    unusual = weights.unusual(np.concatenate([example.measures for example in batch])) * kept[owner]
    cues = weights.cues(unusual)
    verdicts = cues @ weights.to_verdicts + weights.verdict_biases
    scores = verdicts[:, SCORES]
    chances = shares(np.exp(scores - np.maximum.reduceat(scores.max(1), starts)[owner, None]))
    worth = np.concatenate([np.outer(example.worth, example.is_right_way) for example in batch])
    # Among right candidates, those that already score well are favoured a little.
    goal = shares(worth * np.sqrt(chances + 1e-9))

    errors = np.zeros_like(verdicts)
    errors[:, SCORES] = chances - goal
    lengths = np.log([example.length_cm / USUAL_LENGTH for example in batch])[owner]
    errors[:, LENGTH] = np.clip(verdicts[:, LENGTH] - lengths, -0.4, 0.4) * goal.sum(1)
    sides = np.concatenate([example.works_on_heavy_side for example in batch])
    errors[:, SIDES] = np.nan_to_num(1 / (1 + np.exp(-verdicts[:, SIDES])) - sides[:, None]) * goal[:, :3] * 2
    errors /= len(batch)
    cue_errors = errors @ weights.to_verdicts.T * (cues > 0)
    return [unusual.T @ cue_errors, cue_errors.sum(0), cues.T @ errors, errors.sum(0)]


def fit(examples: list[Example]) -> Weights:
    """AdamW, with a rate that falls evenly to nothing."""
    examples = [example for example in examples if example.worth.max() > 1e-4]
    random = np.random.default_rng(0)
    some = np.concatenate([example.measures for example in examples[::5]])

    def start(rows: int, columns: int) -> Numbers:
        return np.asarray(random.normal(size=(rows, columns)) * 0.7 * rows**-0.5, np.float32)

    weights = Weights(
        mean=some.mean(0).round(3),
        spread=(some.std(0) + 0.002).round(3),
        to_cues=start(some.shape[1], CUES),
        cue_biases=np.zeros(CUES, np.float32),
        to_verdicts=start(CUES, SIDES.stop),
        verdict_biases=np.zeros(SIDES.stop, np.float32),
    )
    parts = weights.fitted_parts()
    drifts = [np.zeros_like(part) for part in parts]
    squares = [np.zeros_like(part) for part in parts]
    order = np.concatenate([random.permutation(len(examples)) for _ in range(PASSES)])
    steps = len(order) // BATCH
    for step in range(1, steps + 1):
        batch = [examples[index] for index in order[(step - 1) * BATCH : step * BATCH]]
        rate = RATE * min(step / 50, 1) * (1 - step / steps)
        for part, drift, square, slope in zip(parts, drifts, squares, gradients(weights, batch, random), strict=True):
            drift += 0.1 * (slope - drift)
            square += 0.01 * (slope * slope - square)
            decay = DECAY * part if part.ndim == 2 else 0
            part -= rate * (drift / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + decay)
    for part in parts:
        part[:] = part.round(3)
    return weights
