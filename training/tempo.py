"""Fits the tempo scorer to Tempo-CNN's verdicts."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from training.network import as_layer, descend
from tunetree.audio.estimates.tempo import CANDIDATES, candidate_features, pulse_evidence

TEACHER_BPM = np.arange(30, 286)
HIDDEN = 64
# Without these the scorer recognises each track by its style, and stops listening to the pulse.
STYLE_SCALE = 0.3
STYLE_DROPOUT = 0.5
BATCH = 48
STEPS = 3000
RATE = 5e-3
# The spread, in natural logarithm, with which a label is shared among candidates.
BLUR = 0.01


class Scorer(nn.Module):
    def __init__(self, features, style_width):
        super().__init__()
        self.candidate = nn.Linear(features, HIDDEN)
        self.style = nn.Linear(style_width, HIDDEN)
        self.dense = nn.Linear(HIDDEN, HIDDEN // 2)
        self.score = nn.Linear(HIDDEN // 2, 1)

    def forward(self, candidates, styles):
        context = self.style(functional.dropout(styles, STYLE_DROPOUT, self.training))
        hidden = self.candidate(candidates) + context[:, None]
        return self.score(self.dense(hidden.relu()).relu())[..., 0]


def _spread(bpms):
    """Return (bpms, CANDIDATES) shares."""
    return np.exp(-0.5 * (np.log(np.divide.outer(bpms, CANDIDATES)) / BLUR) ** 2)


def fit_tempo(examples, styles):
    """Return the scorer's layers. `styles` has a row for each of `examples`."""
    evidence = (pulse_evidence(example.fine.astype(np.float32)) for example in examples)
    candidates = torch.stack(
        [torch.from_numpy(candidate_features(each)).bfloat16() for each in evidence]
    )
    targets = np.array([example.tempo for example in examples]) @ _spread(TEACHER_BPM)
    targets = torch.from_numpy(targets / targets.sum(axis=1, keepdims=True)).float()
    styles = torch.from_numpy(STYLE_SCALE * styles)
    torch.manual_seed(0)
    scorer = Scorer(candidates.shape[-1], styles.shape[-1])

    def losses():
        chosen = torch.randint(len(examples), (BATCH,))
        with torch.autocast("cpu", torch.bfloat16):
            scores = scorer(candidates[chosen], styles[chosen])
        return functional.cross_entropy(scores.float(), targets[chosen])

    descend(scorer, losses, steps=STEPS, rate=RATE)
    scorer.style.weight.data *= STYLE_SCALE
    return {f"tempo.{name}": as_layer(linear) for name, linear in scorer.named_children()}
