"""The teacher networks, whose outputs the shipped models learn to imitate (distillation).

MusiCNN (Pons and Serra, 2019; ISC licence) comes trained on the Million Song Dataset and on
MagnaTagATune. Its published weights run here on PyTorch in bfloat16, which is twice as quick as its
TensorFlow graph. Tempo-CNN (Schreiber and Müller, 2018 and 2019; AGPL) labels tempo.
"""

import importlib.util
from functools import cache
from pathlib import Path

import numpy as np
import tensorflow as tf
import torch
from librosa.filters import mel
from torch.nn import functional

from tunetree.audio.resampling import resample
from tunetree.audio.sampling import SAMPLE_RATE

MUSICNN_RATE = 16_000
MUSICNN_HOP = 256
MUSICNN_PATCH_FRAMES = 187
TEMPO_RATE = 11_025
TEMPO_FRAMES = 256


def _installed(package):
    """Return a package's folder without importing it, since its dependencies are outdated."""
    return Path(importlib.util.find_spec(package).origin).parent


def _magnitudes(samples, rate, frame, hop):
    """Resample `samples` to `rate`, and return their (frames, bins) magnitude spectrogram."""
    signal = torch.from_numpy(resample(samples, SAMPLE_RATE, rate))
    spectrum = torch.stft(signal, frame, hop, window=torch.hann_window(frame), return_complex=True)
    return torch.from_numpy(np.abs(spectrum.T.numpy()))


@cache
def _mel(rate, frame, bands, **limits):
    return torch.from_numpy(mel(sr=rate, n_fft=frame, n_mels=bands, **limits).T)


def musicnn_patches(samples, starts):
    """Return MusiCNN's input for the three seconds after each of `starts`, in seconds."""
    power = _magnitudes(samples, MUSICNN_RATE, 512, MUSICNN_HOP).square()
    levels = torch.log10(10_000 * power @ _mel(MUSICNN_RATE, 512, 96) + 1)
    firsts = (np.asarray(starts) * MUSICNN_RATE / MUSICNN_HOP).astype(int)
    return torch.stack([levels[first : first + MUSICNN_PATCH_FRAMES] for first in firsts])


class Musicnn:
    """MusiCNN as trained on `dataset`, which is MSD or MTT."""

    def __init__(self, dataset):
        reader = tf.compat.v1.train.NewCheckpointReader(
            f"{_installed('musicnn')}/{dataset}_musicnn/"
        )
        self._weights = {
            name.removeprefix("model/"): torch.tensor(reader.get_tensor(name))
            for name in reader.get_variable_to_shape_map()
        }

    def _layer(self, kind, index, *names):
        prefix = f"{kind}_{index}" if index else kind
        return [self._weights[f"{prefix}/{name}"] for name in names]

    def _affine(self, index):
        """Return the scale and the shift of a batch normalisation."""
        names = ("gamma", "beta", "moving_mean", "moving_variance")
        gamma, beta, mean, variance = self._layer("batch_normalization", index, *names)
        scale = gamma / (variance + 1e-3).sqrt()
        return scale, beta - mean * scale

    def _normalise(self, index, values):
        scale, shift = self._affine(index)
        return values * scale + shift

    def _convolve(self, index, values):
        """Apply a convolution to (patches, frames, bands), and take the maximum over the bands."""
        kernel, bias = self._layer("conv2d", index, "kernel", "bias")
        frames, _, _, filters = kernel.shape
        # MusiCNN takes the maximum after a normalisation. Where that has a negative scale, the
        # minimum must be taken before it, which flipping the sign achieves.
        sign = self._affine(index + 1)[0].sign()
        # The filters are padded to a multiple of 32, which makes the maximum several times quicker.
        kernel = functional.pad(kernel * sign, (0, -filters % 32)).permute(3, 2, 0, 1)
        kernel = kernel.to(torch.bfloat16, memory_format=torch.channels_last)
        padded = functional.pad(values.bfloat16(), (0, 0, (frames - 1) // 2, frames // 2))
        maps = (
            functional.conv2d(patch[None, None], kernel)[0].permute(1, 2, 0) for patch in padded
        )
        peaks = torch.stack([patch.amax(1)[:, :filters] for patch in maps])
        return self._normalise(index + 1, (peaks.float() * sign + bias).relu())

    @torch.inference_mode()
    def __call__(self, patches):
        """Return (patches, 200) embeddings and (patches, 50) tag logits."""
        patches = self._normalise(0, patches)
        front = torch.cat([self._convolve(index, patches) for index in range(5)], dim=2)
        first = self._convolve(5, front)
        second = self._convolve(6, first) + first
        third = self._convolve(7, second) + second
        frames = torch.cat([front, first, second, third], dim=2)
        pooled = self._normalise(9, torch.stack([frames.amax(1), frames.mean(1)], dim=2).flatten(1))
        kernel, bias = self._layer("dense", 0, "kernel", "bias")
        embeddings = self._normalise(10, (pooled @ kernel + bias).relu())
        kernel, bias = self._layer("dense", 1, "kernel", "bias")
        return embeddings.numpy(), (embeddings @ kernel + bias).numpy()


class TempoCnn:
    """An ensemble of three Tempo-CNN networks, whose predictions are averaged."""

    def __init__(self):
        folder = _installed("tempocnn") / "models"
        self._networks = [
            tf.function(
                tf.keras.models.load_model(folder / f"{name}.h5", compile=False),
                reduce_retracing=True,
            )
            for name in ("deeptemp_k8", "deepsquare_k8", "fcn")
        ]

    def __call__(self, samples):
        """Return the probability of each whole tempo from 30 to 285 BPM."""
        looped = np.resize(samples, max(len(samples), 13 * SAMPLE_RATE))
        bank = _mel(TEMPO_RATE, 1024, 40, fmin=20, fmax=5000)
        bands = (_magnitudes(looped, TEMPO_RATE, 1024, 512) @ bank).numpy().T
        firsts = np.linspace(0, bands.shape[1] - TEMPO_FRAMES, 3).astype(int)
        windows = np.stack([bands[:, first : first + TEMPO_FRAMES, None] for first in firsts])
        standard = (windows - windows.mean()) / windows.std()
        inputs = (standard, standard, windows / windows.max())
        predictions = [
            network(batch) for network, batch in zip(self._networks, inputs, strict=True)
        ]
        return np.mean(predictions, axis=(0, 1))
