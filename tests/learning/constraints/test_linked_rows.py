import subprocess
import sys

from tunetree.learning.constraints import LinkedRows

LEARN_WITHOUT_ANSWERS = """
import sys
from tests.learning.corpora import library
from tunetree.learning.pipeline import learn, update

corpus, _ = library(200, 2)
learned = learn(corpus, None)
update(learned.model, corpus, learned.tree, [0])
sys.exit("scipy.linalg" in sys.modules)
"""


def test_links_are_transitive_and_other_rows_stay_alone():
    linked = LinkedRows([(0, 1), (4, 5), (1, 4)])
    assert linked.component(5) == {0, 1, 4, 5}
    assert linked.component(2) == {2}
    assert linked.labels(6).tolist() == [2, 2, 0, 1, 2, 2]


def test_a_library_without_answers_is_learned_without_importing_scipys_disjoint_set(pytestconfig):
    subprocess.run(
        [sys.executable, "-c", LEARN_WITHOUT_ANSWERS], cwd=pytestconfig.rootpath, check=True
    )
