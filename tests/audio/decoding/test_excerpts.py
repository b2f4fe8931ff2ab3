"""Decoding the right excerpts of real files, however they were saved."""

import io
import os
import shutil
import struct
from types import SimpleNamespace

import av
import numpy as np
import psutil
import pytest
import soundfile
from mutagen.id3 import ID3, TIT2
from mutagen.ogg import OggPage

from benchmarks.inputs.music import Encoding, transcode
from tunetree.audio.decoding.excerpts import decode_excerpts
from tunetree.audio.errors import UnreadableError
from tunetree.audio.sampling import SAMPLE_RATE
from tunetree.audio.synthesis import write_audio
from tunetree.audio.tags import read_tags

LENGTH = 48
MAX_BYTES_READ = 6_000_000


def sweep(seconds, rate=SAMPLE_RATE):
    """Return a rising tone whose pitch shows the time: 200 Hz, plus 50 Hz for each second."""
    time = np.arange(int(seconds * rate)) / rate
    return 0.5 * np.sin(2 * np.pi * (200 * time + 25 * time**2)).astype(np.float32)


def sweep_time(excerpt):
    """Return the second of the sweep at which `excerpt` starts."""
    second = excerpt.samples[SAMPLE_RATE : 2 * SAMPLE_RATE]
    power = np.abs(np.fft.rfft(second * np.hanning(SAMPLE_RATE))) ** 4
    return (power @ np.arange(len(power)) / power.sum() - 200) / 50 - 1.5


def read_counting_bytes(path):
    before = psutil.Process().io_counters().read_chars
    return decode_excerpts(path), psutil.Process().io_counters().read_chars - before


def write_dsf(path, samples, rate):
    """Write mono one-bit sound, in which the density of ones follows `samples`."""
    ones = np.diff(np.floor(np.cumsum((samples + 1) / 2, dtype=float)), prepend=0) > 0
    data = np.packbits(ones[: len(ones) // 32768 * 32768], bitorder="little").tobytes()
    path.write_bytes(
        struct.pack("<4sQQQ", b"DSD ", 28, 92 + len(data), 0)
        + struct.pack("<4sQ6IQII", b"fmt ", 52, 1, 0, 1, 1, rate, 1, 8 * len(data), 4096, 0)
        + struct.pack("<4sQ", b"data", 12 + len(data))
        + data
    )


@pytest.fixture(scope="module")
def headerless_mp3(tmp_path_factory):
    """The bytes of 20 s of variable bit rate with no header: a quiet half, then a busy one."""
    folder = tmp_path_factory.mktemp("vbr")
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, 10 * SAMPLE_RATE)
    for name, kbps, part in (("low", 32, sweep(10)), ("high", 160, noise)):
        write_audio(folder / "in.wav", part)
        bare = {"write_xing": "0", "id3v2_version": "0"}
        transcode(
            folder / "in.wav",
            folder / f"{name}.mp3",
            Encoding(".mp3", "libmp3lame", kbps, SAMPLE_RATE, "mono", container_options=bare),
        )
    return (folder / "low.mp3").read_bytes() + (folder / "high.mp3").read_bytes()


@pytest.mark.parametrize(
    "suffix", ["wav", "aiff", "flac", "wv", "mp3", "ogg", "opus", "m4a", "aac", "wma", "dsf"]
)
def test_every_format_is_decoded_at_the_stated_moments_whatever_its_extension(tmp_path, suffix):
    path = tmp_path / f"sweep.{suffix}"
    if suffix == "dsf":
        write_dsf(path, sweep(LENGTH, 8 * SAMPLE_RATE), 8 * SAMPLE_RATE)
    else:
        write_audio(path, sweep(LENGTH))
    decoded = decode_excerpts(
        path.rename(tmp_path / ("wrong.FLAC" if suffix == "mp3" else "wrong.MP3"))
    )
    assert decoded.duration == pytest.approx(LENGTH, abs=0.3)
    assert len(decoded.samples) / SAMPLE_RATE == pytest.approx(30, abs=0.01)
    # WavPack is sought by byte offset, and the sweep compresses less well as it rises.
    tolerance = 6 if suffix == "wv" else 0.5
    starts = [excerpt.start for excerpt in decoded.excerpts]
    assert list(map(sweep_time, decoded.excerpts)) == pytest.approx(starts, abs=tolerance)
    assert starts == pytest.approx([0, 10.5, 23, 35.5], abs=0.3)


@pytest.mark.parametrize(
    ("rate", "channels", "subtype"),
    [(8_000, 1, "PCM_U8"), (44_100, 2, "PCM_24"), (96_000, 6, "FLOAT"), (48_000, 8, "DOUBLE")],
)
def test_any_rate_depth_and_channel_count_gives_the_same_samples(tmp_path, rate, channels, subtype):
    soundfile.write(tmp_path / "a.wav", np.tile(sweep(2, rate)[:, None], channels), rate, subtype)
    samples = decode_excerpts(tmp_path / "a.wav").samples
    assert samples[100:SAMPLE_RATE] == pytest.approx(sweep(2)[100:SAMPLE_RATE], abs=0.05)


@pytest.mark.parametrize(
    ("repeats", "error"), [(3, 0.001), (1800, 0.15)], ids=["counted", "ten hours"]
)
def test_an_mp3_without_a_header_gets_its_true_duration(tmp_path, headerless_mp3, repeats, error):
    (tmp_path / "one.mp3").write_bytes(headerless_mp3)
    with av.open(tmp_path / "one.mp3") as container:
        once = sum(frame.samples for frame in container.decode(audio=0)) / SAMPLE_RATE
    with (tmp_path / "many.mp3").open("wb") as file:
        file.writelines([headerless_mp3] * repeats)
    decoded, read = read_counting_bytes(tmp_path / "many.mp3")
    (tmp_path / "many.mp3").unlink()
    assert decoded.duration == pytest.approx(repeats * once, rel=error)
    assert read < MAX_BYTES_READ


@pytest.mark.parametrize(
    ("muxer", "codec"), [("flac", "flac"), ("matroska", "flac"), ("wv", "wavpack")]
)
def test_a_file_that_was_written_to_a_pipe_gets_its_true_duration(tmp_path, muxer, codec):
    frame = av.AudioFrame.from_ndarray(sweep(LENGTH)[None], format="flt", layout="mono")
    frame.sample_rate, frame.pts = SAMPLE_RATE, 0
    with (
        (tmp_path / "a").open("wb") as file,
        av.open(SimpleNamespace(write=file.write), "w", format=muxer) as pipe,
    ):
        stream = pipe.add_stream(codec, SAMPLE_RATE, layout="mono")
        pipe.start_encoding()  # The header is written before the length is known.
        pipe.mux(stream.encode(frame) + stream.encode(None))
    decoded = decode_excerpts(tmp_path / "a")
    assert decoded.duration == pytest.approx(LENGTH, abs=0.3)
    assert len(decoded.excerpts) == 4
    assert sweep_time(decoded.excerpts[0]) == pytest.approx(0, abs=0.1)


def write_joined(path, cuts):
    """Write the sweep in parts that are cut at these seconds, and join their bytes."""
    parts = []
    for samples in np.split(sweep(LENGTH), [second * SAMPLE_RATE for second in cuts]):
        write_audio(path, samples)
        parts.append(path.read_bytes())
    path.write_bytes(b"".join(parts))


@pytest.mark.parametrize("suffix", ["ogg", "opus", "mp3"])
@pytest.mark.parametrize("cuts", [[3, 14, 15], [45]], ids=["short first", "short last"])
def test_files_that_were_joined_are_heard_as_a_whole(tmp_path, suffix, cuts):
    path = tmp_path / os.fsdecode(b"caf\xe9, live: 1999." + suffix.encode())
    write_joined(path, cuts)
    decoded = decode_excerpts(path)
    assert decoded.duration == pytest.approx(LENGTH, abs=0.5)
    assert len(decoded.samples) / SAMPLE_RATE == pytest.approx(30, abs=0.1)
    starts = [excerpt.start for excerpt in decoded.excerpts]
    assert list(map(sweep_time, decoded.excerpts)) == pytest.approx(starts, abs=0.5)
    # An MP3's header is trusted as long as it covers all but a sixteenth.
    assert read_tags(path).duration == pytest.approx(LENGTH, rel=0.07 if suffix == "mp3" else 0.01)


@pytest.mark.parametrize("suffix", ["ogg", "opus"])
@pytest.mark.parametrize("cuts", [[], [20]], ids=["one link", "two links"])
def test_a_broken_link_or_padding_adds_nothing_to_an_ogg_file(tmp_path, suffix, cuts):
    path = tmp_path / f"a.{suffix}"
    write_audio(path, sweep(2))
    headers = path.read_bytes()[:70]
    write_joined(path, cuts)
    path.write_bytes(path.read_bytes() + (headers if cuts else b"") + bytes(200_000))
    lengths = [read_tags(path).duration, decode_excerpts(path).duration]
    assert lengths == pytest.approx([LENGTH, LENGTH], abs=0.1)


def test_an_ogg_file_is_decoded_although_another_stream_begins_inside_it(tmp_path):
    write_audio(tmp_path / "a.ogg", sweep(20))
    whole = (tmp_path / "a.ogg").read_bytes()
    middle = whole.index(b"OggS", len(whole) // 2)
    other_start = OggPage(io.BytesIO(whole))
    other_start.serial ^= 1
    (tmp_path / "a.ogg").write_bytes(whole[:middle] + other_start.write() + whole[middle:])
    assert sweep_time(decode_excerpts(tmp_path / "a.ogg").excerpts[0]) == pytest.approx(0, abs=0.1)


def test_padding_after_an_mp3_adds_nothing_to_its_length(tmp_path):
    write_audio(tmp_path / "a.mp3", sweep(10))
    with (tmp_path / "a.mp3").open("ab") as file:
        file.write(bytes(100_000))
    assert read_tags(tmp_path / "a.mp3").duration == pytest.approx(10, abs=0.1)


def test_a_wav_of_64_bit_integers_is_decoded(tmp_path):
    write_audio(tmp_path / "a.wav", sweep(2))
    encoding = Encoding(".wav", "pcm_s64le", rate=SAMPLE_RATE, layout="mono")
    transcode(tmp_path / "a.wav", tmp_path / "b.wav", encoding)
    samples = decode_excerpts(tmp_path / "b.wav").samples
    assert samples[:SAMPLE_RATE] == pytest.approx(sweep(2)[:SAMPLE_RATE], abs=0.05)


def test_a_hidden_track_is_found_after_ten_minutes_of_silence(tmp_path):
    soundfile.write(
        tmp_path / "a.wav", np.concatenate([np.zeros(600 * 8000), sweep(60, 8000)]), 8000
    )
    decoded, read = read_counting_bytes(tmp_path / "a.wav")
    assert len(decoded.samples) >= 16 * SAMPLE_RATE
    assert all(excerpt.start >= 599 for excerpt in decoded.excerpts)
    assert read < MAX_BYTES_READ


def test_hours_of_silence_at_cd_quality_cost_few_bytes(tmp_path):
    size = 6 * 3600 * 44_100 * 4
    with (tmp_path / "a.wav").open("wb") as file:
        file.write(
            struct.pack(
                "<4sI4s4sIHHIIHH4sI",
                b"RIFF",
                size + 36,
                b"WAVE",
                b"fmt ",
                16,
                1,
                2,
                44_100,
                176_400,
                4,
                16,
                b"data",
                size,
            )
        )
        file.truncate(44 + size)
    decoded, read = read_counting_bytes(tmp_path / "a.wav")
    assert (decoded.duration, decoded.excerpts) == (6 * 3600, ())
    assert read < MAX_BYTES_READ


@pytest.mark.parametrize("suffix", ["mp3", "flac", "ogg", "aac"])
def test_a_few_damaged_frames_do_not_fail_a_track(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    write_audio(path, sweep(12) + np.random.default_rng(0).normal(0, 0.1, 12 * SAMPLE_RATE))
    data = bytearray(path.read_bytes())
    for offset in (len(data) // 2, len(data) * 3 // 4):
        data[offset : offset + 300] = np.random.default_rng(0).bytes(300)
    path.write_bytes(data)
    assert len(decode_excerpts(path).samples) > 7 * SAMPLE_RATE


@pytest.mark.parametrize("suffix", ["wav", "flac", "wv"])
def test_channels_in_opposite_phase_sound_as_they_would_in_phase(tmp_path, suffix):
    width = np.random.default_rng(0).normal(0, 0.05, 2 * SAMPLE_RATE)
    left, right = sweep(2) + width, sweep(2) - width
    write_audio(tmp_path / f"a.{suffix}", np.column_stack([left, -right]))
    samples = decode_excerpts(tmp_path / f"a.{suffix}").samples
    assert np.abs(samples).mean() == pytest.approx(np.abs(sweep(2)).mean(), rel=0.01)


def test_a_passage_in_opposite_phase_does_not_change_how_a_normal_recording_is_mixed(tmp_path):
    left = sweep(3)
    right = np.where(np.arange(len(left)) // SAMPLE_RATE == 1, -left / 2, left)
    write_audio(tmp_path / "a.wav", np.column_stack([left, right]))
    samples = decode_excerpts(tmp_path / "a.wav").samples
    assert samples == pytest.approx((left + right) / 2, abs=1e-3)


def test_a_flac_that_is_cut_short_gives_what_it_has_and_is_not_read_over_and_over(tmp_path):
    path = tmp_path / "a.flac"
    write_audio(path, sweep(120) + np.random.default_rng(0).normal(0, 0.01, 120 * SAMPLE_RATE))
    os.truncate(path, path.stat().st_size // 3)
    decoded, read = read_counting_bytes(path)
    starts = [excerpt.start for excerpt in decoded.excerpts]
    assert len(starts) > 2
    assert list(map(sweep_time, decoded.excerpts[:2])) == pytest.approx(starts[:2], abs=0.05)
    assert read < MAX_BYTES_READ


def test_samples_that_are_no_numbers_are_passed_over(tmp_path):
    samples = sweep(2)
    samples[[6000, 7000, 9000]] = np.nan, np.inf, 1e30
    soundfile.write(tmp_path / "a.wav", samples, SAMPLE_RATE, "FLOAT")
    decoded_samples = decode_excerpts(tmp_path / "a.wav").samples
    assert len(decoded_samples) == pytest.approx(2 * SAMPLE_RATE, abs=10)
    assert np.abs(decoded_samples).max() <= 1


@pytest.mark.parametrize("name", [b"caf\xe9.mp3", b"Live: 1999.mp3", b"-a\nb %d.mp3"])
def test_any_name_opens(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    write_audio(tmp_path / "a.mp3", sweep(2))
    path = (tmp_path / "a.mp3").rename(os.fsdecode(name))
    assert decode_excerpts(path).duration == pytest.approx(2, abs=0.1)


def test_an_ogg_that_repeats_its_headers_is_decoded(tmp_path):
    path = tmp_path / "a.ogg"
    write_audio(path, sweep(LENGTH))
    with path.open("rb") as file:
        pages = [OggPage(file) for _ in range(3)]
        rest = file.read()
    pages[2].packets[:0] = OggPage.to_packets(pages[:2])
    path.write_bytes(b"".join(page.write() for page in pages) + rest)
    with pytest.raises(av.FFmpegError):
        av.open(path)
    last = decode_excerpts(path).excerpts[-1]
    assert sweep_time(last) == pytest.approx(last.start, abs=0.5)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "No such file"),
        (b"", "empty"),
        (b"<html>Not found</html>" * 99, "not audio|can be decoded"),
        (b"ffconcat version 1.0\nfile other.wav\n", "not audio|can be decoded"),
    ],
    ids=["missing", "empty", "web page", "playlist"],
)
def test_what_is_not_audio_is_refused_with_the_reason(tmp_path, content, reason):
    write_audio(tmp_path / "other.wav", sweep(2))
    if content is not None:
        (tmp_path / "a.mp3").write_bytes(content)
    with pytest.raises(UnreadableError, match=reason):
        decode_excerpts(tmp_path / "a.mp3")


@pytest.mark.parametrize("suffix", ["mp3", "alac.m4a", "ape", "mpc", "wv", "aiff", "opus"])
def test_files_from_other_encoders_open(shared, suffix):
    assert decode_excerpts(shared / "formats" / f"full.{suffix}").duration == pytest.approx(
        1, abs=0.1
    )


@pytest.mark.parametrize("suffix", ["ape", "mpc", "wv", "wav", "aiff"])
def test_a_file_is_read_behind_an_id3_tag_that_its_format_forbids(shared, tmp_path, suffix):
    path = shutil.copyfile(shared / f"formats/full.{suffix}", tmp_path / f"a.{suffix}")
    tag = ID3()
    tag.add(TIT2(text="In front"))
    tag.save(path)
    tags = read_tags(path)
    assert tags.lossless == (suffix != "mpc")
    assert [tags.duration, decode_excerpts(path).duration] == pytest.approx([1, 1], abs=0.1)
