"""The first steps of the pipeline: the space, the metric, and how far to trust each voter."""

from dataclasses import dataclass, replace

import numpy as np

from .corpus import Corpus, Facet, Floats, Ints, standardisation, starting_weights
from .example_weights import example_mass
from .method_steps import MethodSteps
from .metric import sample_triples
from .model import Model, embed
from .suggest import (
    PRIOR,
    SKETCH_WIDTH,
    CrossValidation,
    FolderClassifier,
    Sparse,
    Suggestions,
    artist_source,
    calibrate,
    cross_validate,
    incidence,
    sketch,
    suggest,
)

SOURCE_WEIGHT = 0.25  # of a facet of fully trusted sources, against 1 for all of the sound


@dataclass(frozen=True, eq=False)
class Fitted:
    """A model with the space that it gives, ready to file the corpus's unfiled rows."""

    model: Model
    space: Floats
    validation: CrossValidation
    classifier: FolderClassifier | None

    def suggest(self, rows: Ints, before: Ints) -> tuple[Suggestions, Ints]:
        calibration, model = self.validation.calibration, self.model
        return suggest(self.classifier, calibration, model.sound, list(model.trust), rows, before)


def build_classifier(
    corpus: Corpus, model: Model, space: Floats, matrices: list[Sparse], recipe: MethodSteps
) -> FolderClassifier | None:
    """Return the voters of a corpus, or None if no folder holds a row."""
    mass = example_mass(corpus)
    if not mass.any():
        # Guesses do not teach, but they are all that there is to suggest from.
        mass = (corpus.folder >= 0).astype(np.float32)
    weighted_space = recipe.classifier_space(model, space)
    return (
        FolderClassifier(corpus, weighted_space, mass, matrices, recipe.rule)
        if mass.any()
        else None
    )


def fit_metric(corpus: Corpus, recipe: MethodSteps, seed: int) -> tuple[Model, Floats]:
    """Return a model with only its metric fitted, and the space without the sources' columns."""
    model = _untaught(corpus, recipe)
    space, evidence = (
        embed(model, corpus.vectors),
        sample_triples(corpus, example_mass(corpus), None, seed),
    )
    weights = recipe.fit(model, space, evidence, nudge=False)
    return replace(model, weights=weights, evidence=float(evidence.mass.sum())), space


def fit(corpus: Corpus, recipe: MethodSteps, seed: int) -> Fitted:
    """Fit the metric on the constraints, then the voters and sources on the folders."""
    model, space = fit_metric(corpus, recipe, seed)
    matrices = [incidence(s, len(corpus)) for s in (artist_source(corpus), *corpus.sources)]
    weighted_space = recipe.classifier_space(model, space)
    validation = cross_validate(
        corpus, weighted_space, example_mass(corpus), matrices, recipe.rule, seed
    )
    earned = 1 - np.exp(-validation.calibration.coefficients[0, len(PRIOR) :])
    trust = dict(zip((source.name for source in corpus.sources), earned.tolist(), strict=True))
    weights = model.weights.copy()
    for facet in model.facets[len(corpus.facets) :]:
        its = [i for i, source in enumerate(corpus.sources) if source.facet == facet.name]
        sources = [corpus.sources[i] for i in its]
        sketch(sources, [matrices[i + 1] for i in its], trust, space[:, facet.columns])
        weights[facet.columns] = earned[its].max() * facet.weight / facet.width
    model = replace(model, weights=weights, calibration=validation.quick, trust=trust)
    return Fitted(
        model, space, validation, build_classifier(corpus, model, space, matrices, recipe)
    )


def _untaught(corpus: Corpus, recipe: MethodSteps) -> Model:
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
