"""Refit the shipped models, and for the benchmarks one set with each fold of artists held out."""

import numpy as np
import torch

from benchmarks.labels import FOLDS, fold_models, musicnn_yardstick
from training import recordings
from training.axes import fit_basis, fit_measured_facets
from training.examples import examples, plain_musicnn
from training.fitting import fit_models, save_models
from training.network import Network, train_network
from tunetree.audio.models import SHIPPED_MODELS_PATH

# Each recording gives this many examples. The clips are most like people's libraries, so they give
# the most.
CLIP_VARIANTS = 7
GAME_VARIANTS = 3
SPEECH_VARIANTS = 2
# One game track in this many joins the typical music on which the facets are standardised.
TYPICAL_GAME_STEP = 3
FOLD_STEPS = 3000
FINAL_STEPS = 5000
LEARNING_RATE = 5e-3


def main():
    clips = recordings.clips("genres") + recordings.clips("moods")
    if not musicnn_yardstick().exists():
        np.savez(musicnn_yardstick(), **{clip.path.name: plain_musicnn(clip) for clip in clips})
    corpus = [
        *examples(clips, range(CLIP_VARIANTS)),
        *examples(recordings.games(), range(GAME_VARIANTS)),
        *examples(recordings.speech(), range(SPEECH_VARIANTS)),
    ]
    keyed = [
        each for each in examples(recordings.clips("gtzan"), range(1)) if each.recording.clip.key
    ]
    originals = [each for each in corpus if not each.variant]
    typical = [each for each in originals if each.recording.clip]
    typical += [each for each in originals if each.recording.kind == "games"][::TYPICAL_GAME_STEP]
    # All the sets share these axes, so that their vectors can be compared with each other.
    basis, measured = fit_basis(typical), fit_measured_facets(typical)

    def fit(network, steps, held_out_fold, target):
        training_set = [each for each in corpus if each.recording.fold != held_out_fold]
        labelled = [each for each in keyed if each.recording.fold != held_out_fold]
        train_network(network, training_set, basis, steps=steps, rate=LEARNING_RATE)
        save_models(fit_models(training_set, labelled, measured | network.layers()), target)
        print(f"wrote {target}", flush=True)

    for fold in range(FOLDS):
        torch.manual_seed(0)
        network = Network(len(basis.bias))
        fit(network, FOLD_STEPS, fold, fold_models(fold))
    # The shipped network continues training from the last fold's network.
    fit(network, FINAL_STEPS, None, SHIPPED_MODELS_PATH)


if __name__ == "__main__":
    main()
