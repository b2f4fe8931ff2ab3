"""Other ways in which a recording might have been played, mixed and mastered."""

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft

from tunetree.audio.features.spectrograms import levelled
from tunetree.audio.resampling import resample
from tunetree.audio.sampling import RATE

# Speeds in fiftieths: up to three semitones down or up.
SPEEDS = range(42, 60)
# The spread of the equaliser's gain in decibels, at each of these frequencies.
EQUALISER_DB = 4.0
EQUALISER_HZ = np.geomspace(40, 11_000, 7)
REVERB_SHARE = 0.25
SATURATED_SHARE = 0.2


def vary(samples, random, companion=None):
    """Return `samples` at another speed and tone, mixed with `companion` if there is one."""
    samples = levelled(resample(samples, RATE // 50 * int(random.choice(SPEEDS)), RATE))[
        : 30 * RATE
    ]
    if companion is not None:
        looped = np.resize(np.roll(companion, random.integers(len(companion))), len(samples))
        samples += levelled(looped) * random.uniform(0.3, 0.9)
    size = next_fast_len(len(samples), real=True)
    response = np.interp(
        np.log(np.fft.rfftfreq(size, 1 / RATE) + 1),
        np.log(EQUALISER_HZ),
        10 ** (random.normal(0, EQUALISER_DB, len(EQUALISER_HZ)) / 20),
    ).astype(np.float32)
    if random.random() < REVERB_SHARE:
        response = response * rfft(_room(random), size)
    samples = levelled(irfft(rfft(samples, size) * response, size)[: len(samples)])
    if random.random() < SATURATED_SHARE:
        samples = levelled(np.tanh(samples * random.uniform(3, 10)))
    return samples


def _room(random):
    """Return an impulse followed by a tail of noise that dies away in 0.3 to 2 s."""
    seconds = np.arange(2 * RATE) / RATE
    tail = random.normal(size=len(seconds)) * 10 ** (-3 * seconds / random.uniform(0.3, 2))
    tail *= random.uniform(0.2, 0.9) / np.linalg.norm(tail)
    tail[0] = 1
    return tail.astype(np.float32)
