"""The candidates for a DJ set, and the costs by which they are judged.

All costs are in units of cosine similarity, so they can be added to a track's score.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...conventions.mixing import MAX_TEMPO_CHANGE, SHAPES, Shape
from ...conventions.musical_keys import KEYS, compatible
from ..arrays import Floats, Ints, Mask
from .selection import CandidatePool

# The largest step of tempo, in octaves. The margin covers tempos that were cut to a tenth of a BPM.
_MAX_STEP = float(np.log2(1 + MAX_TEMPO_CHANGE - 0.003))
_TEMPO_COST = 3.0  # for each octave, so that a change of 2.5% weighs like 0.1 of similarity
_HALF_OR_DOUBLE_COST = 0.1  # such a mix changes the feel, so an even one wins a tie

# Each other track by the same artist costs this much, which only a far better fit repays.
_SAME_ARTIST_COST = 0.4
_ARTIST_GAP = 4  # an artist returns within this many tracks only if little else mixes
_NEAR_ARTIST_COST = 6.0  # for the same artist twice in a row, and less as the gap grows

# These are the costs of missing a shape by its whole range of energy, and by an octave of tempo.
_SHAPE_ENERGY_COST = 3.0
_SHAPE_TEMPO_COST = 4.0
_TYPICAL_TRACKS = 100  # the best candidates, whose energies and tempos give a shape its range
_SHAPE_QUANTILES = (0.1, 0.9)  # of the candidates' values, between which a shape runs
_MIN_ENERGY_RANGE = 0.1  # of arousal; smaller differences cannot be heard, and count for less


def _key_steps() -> Ints:
    """Return the (24, 24) least numbers of mixes that lead from each key to each other."""
    mixing = np.array([[compatible(a, b) for b in KEYS] for a in KEYS])
    steps, reached = np.zeros(mixing.shape, np.int64), np.eye(len(KEYS), dtype=bool)
    while not reached.all():
        steps += ~reached
        reached = reached @ mixing
    return steps


_KEY_STEPS = _key_steps()


@dataclass(frozen=True)
class MixPool:
    """The tracks from which a DJ set may be made, as parallel arrays."""

    tracks: CandidatePool
    scores: Floats  # how much each is wanted, in units of cosine
    tempo: Floats  # the binary logarithm of its BPM, so that half tempo is 1 less
    key: Ints  # an index into KEYS
    arousal: Floats

    @classmethod
    def of(
        cls, tracks: CandidatePool, scores: Floats, bpm: Floats, key: Ints, arousal: Floats
    ) -> "MixPool":
        """Return the pool of the tracks that have a tempo, a key and a finite score, best first."""
        usable = np.flatnonzero((bpm > 0) & (key >= 0) & np.isfinite(scores))
        usable = usable[np.argsort(-scores[usable], kind="stable")]
        columns = scores[usable], np.log2(bpm[usable]), arousal[usable]
        scores, tempo, arousal = (column.astype(np.float32) for column in columns)
        return cls(tracks.without_unknowns().take(usable), scores, tempo, key[usable], arousal)

    def __len__(self) -> int:
        return len(self.tracks)

    def take(self, positions: Ints) -> "MixPool":
        scores, tempo, arousal = (c[positions] for c in (self.scores, self.tempo, self.arousal))
        return MixPool(self.tracks.take(positions), scores, tempo, self.key[positions], arousal)

    def with_small_ids(self) -> "MixPool":
        """Return the pool with its artists and recordings numbered from 0, for use as indices."""
        ids = self.tracks.artist, self.tracks.recording
        artist, recording = (np.unique(column, return_inverse=True)[1] for column in ids)
        return replace(self, tracks=replace(self.tracks, artist=artist, recording=recording))

    def mixes_with(self, others: Ints) -> Mask:
        """Return whether each of the positions `others` mixes with each track, as (others, n)."""
        gap = np.abs(_folded(self.tempo - self.tempo[others, None]))
        return np.asarray((gap <= _MAX_STEP) & (_KEY_STEPS <= 1)[self.key[others]][:, self.key])

    def tempo_costs(self, others: Ints) -> Floats:
        """Return the (others, n) costs of the change of tempo between `others` and each track."""
        change = self.tempo - self.tempo[others, None]
        gap = _folded(change)
        return np.asarray(_TEMPO_COST * np.abs(gap) + _HALF_OR_DOUBLE_COST * np.abs(change - gap))

    def mixes_needed(self, target: int) -> Floats:
        """Return for each track the least number of mixes that could lead to position `target`."""
        by_tempo = np.ceil(np.abs(_folded(self.tempo - self.tempo[target])) / _MAX_STEP)
        return np.asarray(np.maximum(by_tempo, _KEY_STEPS[self.key[target], self.key]))


def artist_costs(distances: Ints) -> Floats:
    """Return the cost of two tracks by one artist that lie so many places apart in a set."""
    near = np.where(distances < _ARTIST_GAP, _NEAR_ARTIST_COST / np.maximum(distances, 1), 0)
    return np.asarray(_SAME_ARTIST_COST + near, np.float32)


@dataclass(frozen=True)
class ShapeTarget:
    """A shape, with the arousal and tempo that it asks for at its lowest and at its highest."""

    shape: Shape
    arousal: tuple[float, float]
    tempo: tuple[float, float]

    @classmethod
    def within(cls, pool: MixPool, shape: Shape, first: int | None) -> "ShapeTarget":
        """Fit a shape to the best tracks of a pool, so that a calm set stays calm.

        The tempo stays near that of the `first` track, or else near the commonest. The shape starts
        from the first track's values, as far as that leaves half of its range.
        """
        tempos = pool.tempo[:_TYPICAL_TRACKS]
        near = np.abs(_folded(tempos - tempos[:, None])) <= _MAX_STEP
        centre = pool.tempo[near.sum(axis=1).argmax() if first is None else first]
        gaps = np.append(_folded(tempos - centre), np.zeros(1))
        tempos = centre + gaps[np.abs(gaps) <= _MAX_STEP]

        def span(values: Floats, column: Floats) -> tuple[float, float]:
            low, high = map(float, np.quantile(values, _SHAPE_QUANTILES))
            if first is None:
                return low, high
            start, middle = float(column[first]), (low + high) / 2
            starts_high = SHAPES[shape][0][1] > 0
            return (low, max(start, middle)) if starts_high else (min(start, middle), high)

        return cls(
            shape, span(pool.arousal[:_TYPICAL_TRACKS], pool.arousal), span(tempos, pool.tempo)
        )

    def costs(self, pool: MixPool, progress: Floats) -> Floats:
        """Return the (progress, n) costs of each track at some points of a set, from 0 to 1."""
        level = np.interp(progress, *np.transpose(SHAPES[self.shape]))
        arousal, tempo = (
            np.interp(level, (0, 1), span).astype(np.float32)[:, None]
            for span in (self.arousal, self.tempo)
        )
        off_tempo = _SHAPE_TEMPO_COST * np.abs(_folded(pool.tempo - tempo))
        energy_range = max(_MIN_ENERGY_RANGE, self.arousal[1] - self.arousal[0])
        off_energy = _SHAPE_ENERGY_COST / energy_range * np.abs(pool.arousal - arousal)
        return np.asarray(off_tempo + off_energy)


def _folded(change: Floats) -> Floats:
    """Return what is left of changes of tempo, in octaves, after halving or doubling."""
    return np.asarray(change - np.clip(np.rint(change), -1, 1))
