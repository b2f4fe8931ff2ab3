"""The synthesiser behind the demo and the tests."""

import av
import numpy as np
import pytest

from tunetree.audio.synthesis import STYLES, synthesise, write_audio, write_flac_tags
from tunetree.audio.tags import read_tags
from tunetree.conventions.file_names import AUDIO_SUFFIXES


@pytest.mark.parametrize("style", STYLES)
def test_a_seed_always_gives_the_same_piece_and_no_other_seed_does(style):
    piece = synthesise(style, 1, seconds=3)
    assert (piece.dtype, piece.shape) == (np.float32, (3 * 22050,))
    assert piece.std() > 0.05
    assert np.abs(piece).max() < 1
    assert np.array_equal(piece, synthesise(style, 1, seconds=3))
    assert np.corrcoef(piece, synthesise(style, 2, seconds=3))[0, 1] < 0.9


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize(
    "suffix", ["wav", "flac", "mp3", "ogg", "opus", "m4a", "aiff", "wv", "aac", "wma"]
)
def test_what_is_written_decodes_to_the_same_length(tmp_path, suffix, channels):
    path = tmp_path / "new" / f"a.{suffix}"
    write_audio(path, np.column_stack([synthesise("piano", 0, seconds=1)] * channels))
    with av.open(path) as container:
        frames = list(container.decode(audio=0))
    assert path.suffix in AUDIO_SUFFIXES
    assert frames[0].layout.nb_channels == channels
    assert sum(frame.samples / frame.rate for frame in frames) == pytest.approx(1, abs=0.1)


def test_the_tags_written_to_a_flac_file_are_read_back(tmp_path):
    write_audio(path := tmp_path / "a.flac", synthesise("piano", 0, seconds=1))
    write_flac_tags(path, title="Jóga", tracknumber=2, date=1997)
    tags = read_tags(path)
    assert (tags.title, tags.number, tags.year) == ("Jóga", 2, 1997)
