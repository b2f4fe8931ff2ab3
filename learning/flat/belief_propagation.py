"""The default flat grouping, in which each pair spreads to the tracks that sound alike.

Every track has a belief over the k groups. Two steps alternate: a kernel ridge classifier, fitted
on the beliefs of all the *other* tracks, says what a track's sound suggests, and belief propagation
along the pairs adds what the lessons say. Several starts run side by side, and then vote.
"""

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..corpus import Floats, Ints
from ..similarity import TINY, blocks, softmax, unit_length
from ..weighted_space import totals
from .pairs import Pairs

LANDMARKS = 1500  # rows from which the kernel's features are found
FEATURES = 400  # that are kept, the strongest; the ridge would silence the rest
WORKING_ROWS = 8000  # unconstrained rows that take part; the rest are classified at the end
KERNEL_SHARPNESS = 1.5  # the kernel is exp(this × (cosine - 1))
RIDGE = 0.0018  # for each row
SOUND_NATS = 1.5  # the standard deviation of the sound's evidence, once it has warmed up
FIRM_DOUBT, HINT_DOUBT = 0.01, 0.3  # the odds that a pair is wrong
ROUNDS = 70  # the groups still improve after 40, and hardly after this
BELIEFS = 64  # of each row in all the starts together, so that many groups get fewer starts
MOST_BELIEFS = 600_000  # of all the rows, which bounds the time to a few seconds
VOTE_NATS = 1.0  # a start's vote falls by a factor of e for each such shortfall in its score


def spread(points: Floats, pairs: Pairs, k: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Return a label for each unit vector, and the (c, k) beliefs of the rows that pairs name."""
    named = np.unique(pairs.rows)
    sample = rng.permutation(len(points))[:WORKING_ROWS]
    working = np.union1d(sample, named)
    classifier = _Classifier(points, working, sample[:LANDMARKS])
    links = _Links(np.searchsorted(working, pairs.rows), pairs, len(working))
    starts = max(1, min(BELIEFS, MOST_BELIEFS // len(working)) // k)
    seeds = rng.integers(len(working), size=(starts, k))
    likeness = classifier.features @ classifier.features[seeds.ravel()].T
    beliefs = softmax(_scaled(likeness.reshape(len(working), -1, k)))
    messages = np.zeros((2 * len(pairs.rows), *beliefs.shape[1:]), np.float32)
    for round_ in range(ROUNDS):
        # Starting cool lets the pairs shape the groups before the sound has settled them.
        warmth = min(1.0, 0.5 + round_ / ROUNDS)
        sound = warmth * SOUND_NATS * _scaled(classifier.leave_one_out(beliefs))
        messages, logits = links.propagate(sound, messages)
        beliefs = softmax(logits)
    agreed = _consensus(beliefs, links.likelihood(softmax(sound)))
    labels = classifier.predict(points, agreed)
    labels[working] = agreed.argmax(axis=1)
    return labels, agreed[np.searchsorted(working, named)]


def _scaled(scores: Floats) -> Floats:
    """Give each start's (n, starts, k) scores a standard deviation of 1."""
    return np.asarray(scores / np.maximum(scores.std(axis=(0, 2), keepdims=True), TINY))


def _consensus(beliefs: Floats, score: Floats) -> Floats:
    """Average the starts by their scores, once their groups are matched with the best one's."""
    leader = beliefs[:, score.argmax()]
    agreed = np.zeros_like(leader)
    for start, vote in enumerate(softmax(score / VOTE_NATS).tolist()):
        match = linear_sum_assignment(leader.T @ beliefs[:, start], maximize=True)[1]
        agreed += vote * beliefs[:, start, match]
    return agreed


class _Classifier:
    """Kernel ridge regression on Nyström features, with its leave-one-out form."""

    def __init__(self, points: Floats, working: Ints, landmarks: Ints) -> None:
        self._centre = points[working].mean(axis=0)
        self._landmarks = unit_length(points[landmarks] - self._centre)
        values, vectors = np.linalg.eigh(self._kernel(points[landmarks]))
        kept = np.flatnonzero(values > 1e-3)[-FEATURES:]
        self._basis = vectors[:, kept] / np.sqrt(values[kept])
        parts = blocks(len(working), len(landmarks))
        features = np.concatenate([self._kernel(points[working[p]]) @ self._basis for p in parts])
        self._mean = features.mean(axis=0)
        self.features = features - self._mean
        ridge = RIDGE * len(working) * np.eye(len(self._mean), dtype=np.float32)
        self._solver = np.linalg.inv(self.features.T @ self.features + ridge) @ self.features.T
        self._leverage = np.einsum("ij,ji->i", self.features, self._solver)[:, None]

    def _kernel(self, points: Floats) -> Floats:
        cosines = unit_length(points - self._centre) @ self._landmarks.T
        return np.asarray(np.exp(KERNEL_SHARPNESS * (cosines - 1)))

    def leave_one_out(self, beliefs: Floats) -> Floats:
        flat = beliefs.reshape(len(beliefs), -1)
        flat = flat - flat.mean(axis=0)
        fitted = self.features @ (self._solver @ flat) - self._leverage * flat
        return np.reshape(fitted / (1 - self._leverage), beliefs.shape)

    def predict(self, points: Floats, beliefs: Floats) -> Ints:
        coefficients = self._solver @ beliefs
        dual, bias = self._basis @ coefficients, self._mean @ coefficients
        parts = blocks(len(points), max(dual.shape))
        return np.concatenate([(self._kernel(points[p]) @ dual - bias).argmax(1) for p in parts])


class _Links:
    """Belief propagation along pairs. Message i goes one way along pair i, and i + m the other."""

    def __init__(self, rows: Ints, pairs: Pairs, count: int) -> None:
        self._count = count
        self._sender, self._receiver = rows.T.ravel(), rows[:, ::-1].T.ravel()
        self._together = np.tile(pairs.together, 2)[:, None, None]
        doubt = np.where(pairs.firm, FIRM_DOUBT, HINT_DOUBT).astype(np.float32)
        self._doubt = np.tile(doubt, 2)[:, None, None]

    def _heard(self, sound: Floats, messages: Floats) -> Floats:
        flat, each = messages.reshape(len(messages), sound[0].size), np.arange(len(messages))
        heard = totals(flat, each, self._receiver, self._count, np.ones(len(each)))
        return sound + heard.reshape(sound.shape)

    def _log_chance(self, same: Floats) -> Floats:
        return np.log(self._doubt + np.where(self._together, same, 1 - same))

    def propagate(self, sound: Floats, messages: Floats) -> tuple[Floats, Floats]:
        """Return the messages after two damped passes, and the rows' logits."""
        for _ in range(2):
            replies = np.roll(messages, len(messages) // 2, axis=0)
            sender = softmax(self._heard(sound, messages)[self._sender] - replies)
            messages = (messages + self._log_chance(sender)) / 2
        return messages, self._heard(sound, messages)

    def likelihood(self, beliefs: Floats) -> Floats:
        """Return for each start the log chance of the pairs under these beliefs."""
        same = (beliefs[self._sender] * beliefs[self._receiver]).sum(axis=2, keepdims=True)
        return np.asarray(self._log_chance(same).sum(axis=(0, 2)) / 2)
