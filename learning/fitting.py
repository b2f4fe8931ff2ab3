"""The first steps of the pipeline: the space, the metric, and how far to trust each voter."""

from dataclasses import dataclass, replace

import numpy as np

from .calibration import PRIOR, calibrate
from .corpus import Corpus, Facet, Floats, Ints, standardisation, starting_weights
from .examples import example_mass
from .filing import Suggestions, suggest
from .metric import gather
from .model import Model, embed
from .recipes import Recipe
from .rehearsal import Rehearsal, rehearse
from .sources import SKETCH_WIDTH, Sparse, artist_source, incidence, sketch
from .voters import Electorate

SOURCE_WEIGHT = 0.25  # of a facet of fully trusted sources, against 1 for all of the sound


@dataclass(frozen=True, eq=False)
class Fitted:
    """A model with the space that it gives, ready to file the corpus's unfiled rows."""

    model: Model
    space: Floats
    rehearsal: Rehearsal
    electorate: Electorate | None

    def suggest(self, rows: Ints, before: Ints) -> tuple[Suggestions, Ints]:
        calibration, model = self.rehearsal.calibration, self.model
        return suggest(self.electorate, calibration, model.sound, list(model.trust), rows, before)


def electorate_of(
    corpus: Corpus, model: Model, space: Floats, matrices: list[Sparse], recipe: Recipe
) -> Electorate | None:
    """Return the voters of a corpus, or None if no folder holds a row."""
    mass = example_mass(corpus)
    if not mass.any():
        # Guesses do not teach, but they are all that there is to suggest from.
        mass = (corpus.folder >= 0).astype(np.float32)
    cloud = recipe.filing_cloud(model, space)
    return Electorate(corpus, cloud, mass, matrices, recipe.rule) if mass.any() else None


def fit_metric(corpus: Corpus, recipe: Recipe, seed: int) -> tuple[Model, Floats]:
    """Return a model with only its metric fitted, and the space without the sources' columns."""
    model = _untaught(corpus, recipe)
    space, evidence = embed(model, corpus.vectors), gather(corpus, example_mass(corpus), None, seed)
    weights = recipe.fit(model, space, evidence, nudge=False)
    return replace(model, weights=weights, evidence=float(evidence.mass.sum())), space


def fit(corpus: Corpus, recipe: Recipe, seed: int) -> Fitted:
    """Fit the metric on the constraints, then the voters and sources on the folders."""
    model, space = fit_metric(corpus, recipe, seed)
    matrices = [incidence(s, len(corpus)) for s in (artist_source(corpus), *corpus.sources)]
    cloud = recipe.filing_cloud(model, space)
    rehearsal = rehearse(corpus, cloud, example_mass(corpus), matrices, recipe.rule, seed)
    earned = 1 - np.exp(-rehearsal.calibration.coefficients[0, len(PRIOR) :])
    trust = dict(zip((source.name for source in corpus.sources), earned.tolist(), strict=True))
    weights = model.weights.copy()
    for facet in model.facets[len(corpus.facets) :]:
        its = [i for i, source in enumerate(corpus.sources) if source.facet == facet.name]
        sources = [corpus.sources[i] for i in its]
        sketch(sources, [matrices[i + 1] for i in its], trust, space[:, facet.columns])
        weights[facet.columns] = earned[its].max() * facet.weight / facet.width
    model = replace(model, weights=weights, calibration=rehearsal.quick, trust=trust)
    return Fitted(model, space, rehearsal, electorate_of(corpus, model, space, matrices, recipe))


def _untaught(corpus: Corpus, recipe: Recipe) -> Model:
    facets, width = list(corpus.facets), corpus.vectors.shape[1]
    weight = SOURCE_WEIGHT * sum(facet.weight for facet in corpus.facets)
    for name in dict.fromkeys(source.facet for source in corpus.sources):
        facets.append(Facet(name, slice(width, width + SKETCH_WIDTH), weight))
        width += SKETCH_WIDTH
    weights = np.zeros(width, np.float32)
    sound = starting_weights(corpus.facets)
    weights[: len(sound)] = sound
    offset, scale = standardisation(corpus)
    calibration = calibrate([], [], len(PRIOR))
    unit_facets = recipe.metric == "facets"
    return Model(tuple(facets), weights, offset, scale, unit_facets, calibration, {}, 0.0)
