"""Refit the shipped models, and a set without each fold of artists for the benchmarks."""

import numpy as np
import torch

from benchmarks.labels import FOLDS, fold_models, musicnn_yardstick
from training import sources
from training.axes import fit_basis, fit_measured_facets
from training.examples import examples, plain_musicnn
from training.fitting import fit_models, save_models
from training.network import Network, train_network
from tunetree.audio.models import SHIPPED

# Takes of each source. The clips are most like people's libraries, so they get the most.
CLIP_TAKES = 7
GAME_TAKES = 3
SPEECH_TAKES = 2
# One game track in this many counts toward what typical music is.
TYPICAL_GAMES = 3
FOLD_STEPS = 3000
FINAL_STEPS = 5000
RATE = 5e-3


def main():
    clips = sources.clips("genres") + sources.clips("moods")
    if not musicnn_yardstick().exists():
        np.savez(musicnn_yardstick(), **{clip.path.name: plain_musicnn(clip) for clip in clips})
    corpus = [
        *examples(clips, range(CLIP_TAKES)),
        *examples(sources.games(), range(GAME_TAKES)),
        *examples(sources.speech(), range(SPEECH_TAKES)),
    ]
    keyed = [each for each in examples(sources.clips("gtzan"), range(1)) if each.source.clip.key]
    plain = [each for each in corpus if not each.take]
    typical = [each for each in plain if each.source.clip]
    typical += [each for each in plain if each.source.kind == "games"][::TYPICAL_GAMES]
    # All the sets share these axes, so that their vectors can be compared with each other.
    basis, measured = fit_basis(typical), fit_measured_facets(typical)

    def fit(network, steps, without, target):
        heard = [each for each in corpus if each.source.fold != without]
        labelled = [each for each in keyed if each.source.fold != without]
        train_network(network, heard, basis, steps=steps, rate=RATE)
        save_models(fit_models(heard, labelled, measured | network.layers()), target)
        print(f"wrote {target}", flush=True)

    for fold in range(FOLDS):
        torch.manual_seed(0)
        network = Network(len(basis.bias))
        fit(network, FOLD_STEPS, fold, fold_models(fold))
    # The shipped network goes on from the last of those.
    fit(network, FINAL_STEPS, None, SHIPPED)


if __name__ == "__main__":
    main()
