import numpy as np

from tunetree.audio.estimates import word_probabilities
from tunetree.audio.facets import DEFAULT_FACETS
from tunetree.audio.models import load_models
from tunetree.engine.model.feature_matrix import facets_of
from tunetree.engine.model.name_axes import name_axes


def test_a_name_points_towards_its_style_word_and_a_subfolder_inherits_it():
    names = ["01 JAZZ", "Late", "Hip_Hop", "Rap", "Trap", "Rocket science"]
    jazz, late, hip_hop, rap, *other = name_axes(
        names, [-1, 0, -1, -1, -1, -1], facets_of(DEFAULT_FACETS)
    )
    assert (jazz == late).all()
    assert (hip_hop == rap).all()
    assert not np.any(other)
    for axis, word in ((jazz, "jazz"), (rap, "hip-hop")):
        probabilities = word_probabilities(5 * axis / np.linalg.norm(axis), load_models())
        assert max(probabilities, key=lambda key: probabilities[key]) == word


def test_the_axes_follow_the_columns_of_the_views_facets():
    whole = name_axes(["Jazz"], [-1], facets_of(DEFAULT_FACETS))
    paper, style = facets = facets_of(["paper", "style"])
    axes = name_axes(["Jazz"], [-1], facets)
    assert not axes[:, paper.columns].any()
    assert (axes[:, style.columns] == whole[:, : style.width]).all()
