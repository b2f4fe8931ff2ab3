"""Reading the raw tags of any tag format into one set of field names."""

# mutagen has few annotations, and makes the attributes of its frames at run time.
# mypy: disable-error-code="no-untyped-call, attr-defined"

import contextlib
import math
import re
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import av
import mutagen
from mutagen import (
    aac,
    aiff,
    apev2,
    asf,
    dsdiff,
    dsf,
    flac,
    id3,
    monkeysaudio,
    mp3,
    mp4,
    musepack,
    oggflac,
    oggopus,
    oggspeex,
    oggvorbis,
    tak,
    trueaudio,
    wave,
    wavpack,
)

from ..container import (
    ASF_MAGIC,
    MATROSKA_MAGIC,
    ByteLayout,
    demuxer_behind_id3,
    read_layout,
    song_and_album_tags,
)
from ..ogg_chain import read_chain
from ..stream_duration import aac_duration, mp3_duration
from ..text_encodings import Latin1

# Larger tags are not read, because mutagen holds a whole tag in memory. The limit is many times the
# largest cover art.
MAX_TAG_BYTES = 64 << 20

# These are each field's names in ID3, MP4, Vorbis comments, APEv2, ASF and FFmpeg. They are in
# lower case, without spaces or underscores, and without the prefix of a user-defined frame.
_TAG_NAMES = {
    "title": "tit2 ©nam title",
    "artist": "tpe1 ©art artist author",
    "artists": "artists",
    "artist_ids": "musicbrainzartistid musicbrainz/artistid",
    "album_artist": "tpe2 aart albumartist album/artist",
    "album_artists": "albumartists",
    "album_artist_ids": "musicbrainzalbumartistid musicbrainz/albumartistid",
    "album": "talb ©alb album albumtitle album/title",
    "compilation": "tcmp cpil compilation iscompilation",
    "disc": "tpos disk discnumber disc partofset album/partnumber",
    "number": "trck trkn tracknumber track partnumber",
    "date": "tdrc tyer ©day date year tdor tory originaldate originalyear "
    "datereleased daterecorded album/datereleased",
    "genre": "tcon ©gen genre album/genre",
    "personnel": "tcom ©wrt composer text lyricist writer tipl tmcl ipls producer "
    "arranger tpe3 conductor tpe4 remixer tpub label publisher organization",
    "performer": "performer",
    "lyrics": "uslt sylt ©lyr lyrics unsyncedlyrics",
    "bpm": "bpm tbpm tmpo beatsperminute",
    "key": "tkey initialkey key",
    "rating": "rating rate",
    "rating_fraction": "fmpsrating userrating",
    "rating_popm": "popm",
    "rating_windows": "shareduserrating",
    "cue_sheet": "cuesheet",
}
_FIELDS = {name: field for field, names in _TAG_NAMES.items() for name in names.split()}
_PREFIX = re.compile(r"^(txxx:|----:[^:]*:|wm/)")


class TDRC(id3.TextFrame):
    """An ID3 date frame that keeps its text as written.

    mutagen's drops any date not in ISO form.
    """


_ID3_OPTIONS = {"known_frames": {**id3.Frames, **id3.Frames_2_2, "TDRC": TDRC}, "translate": False}
_OGG = (oggvorbis.OggVorbis, oggopus.OggOpus, oggflac.OggFLAC, oggspeex.OggSpeex)

# The reader is chosen by a pattern for the file's first bytes, since mutagen's guess trusts the
# suffix. MP3 has no signature, so it comes last.
_READERS: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"fLaC": flac.FLAC,
    b"OggS": lambda file: mutagen.File(file, options=_OGG),
    b"....ftyp": mp4.MP4,
    b"RIFF": lambda file: wave.WAVE(file, **_ID3_OPTIONS),
    b"FORM": lambda file: aiff.AIFF(file, **_ID3_OPTIONS),
    b"DSD ": lambda file: dsf.DSF(file, **_ID3_OPTIONS),
    b"FRM8": lambda file: dsdiff.DSDIFF(file, **_ID3_OPTIONS),
    b"wvpk": wavpack.WavPack,
    b"MAC ": monkeysaudio.MonkeysAudio,
    rb"MP\+|MPCK": musepack.Musepack,
    b"tBaK": tak.TAK,
    b"TTA1": trueaudio.TrueAudio,
    re.escape(ASF_MAGIC): asf.ASF,
    b"\xff[\xf0\xf1\xf8\xf9]": aac.AAC,
    b"(?!\x1aE|caff|riff|RF64)": lambda file: mp3.MP3(file, **_ID3_OPTIONS),
}
_LOSSLESS = re.compile(
    "flac|alac|wavpack|monkeys|^(ape|tak|tta)$|trueaudio|aiff|dsd|dsf|^pcm(?!.*law)|lossless"
)
_WAVPACK_HYBRID_FLAG = 0x08


@dataclass
class Metadata:
    """The raw values of each tag field of a file, and the properties of its audio stream.

    `duration` is in seconds, or 0 if unknown, and `sound_size` is in bytes.
    `decoded_bitrate` is the sample rate times the bits and the channels, or 0 if unknown.
    `joins_with_slashes` is true for ID3 before version 2.4, which has one value in a frame.
    `hybrid` is true for a WavPack file that is lossless only together with its correction file.
    """

    fields: dict[str, list[str]] = field(default_factory=dict)
    duration: float = 0.0
    codec: str = ""
    sound_size: int = 0
    decoded_bitrate: int = 0
    joins_with_slashes: bool = False
    hybrid: bool = False

    @property
    def lossless(self) -> bool:
        return bool(_LOSSLESS.search(self.codec))

    def fill(self, tags: Any) -> None:
        """Fill the fields that are still empty, from a mutagen tag or an FFmpeg dictionary."""
        new_fields: dict[str, list[str]] = {}
        known: dict[str, list[Any]] = {}
        for name, value in (tags or {}).items():
            known.setdefault(_normalised_tag_name(name), []).append(value)
        self.joins_with_slashes |= isinstance(tags, id3.ID3) and tags.version < (2, 4)
        for name in filter(known.__contains__, _FIELDS):
            texts = (text for text in _texts(known[name]) if text.strip(string.whitespace))
            new_fields.setdefault(_FIELDS[name], []).extend(texts)
        self.fields = new_fields | {name: values for name, values in self.fields.items() if values}


def read_metadata(file: BinaryIO) -> Metadata:
    """Try each reader until the title, the artist and the duration are known.

    A broken file gives empty metadata instead of an error.
    """
    layout = read_layout(file)
    metadata = Metadata(sound_size=layout.sound_size, hybrid=_is_hybrid_wavpack(layout.magic))
    if layout.size - layout.sound_size > MAX_TAG_BYTES:
        return metadata
    # Parsers raise nearly anything on a damaged file, and a later reader may still succeed.
    for reader in (_read_native, _read_matroska, _read_id3, _read_ape, _read_ffmpeg):
        with contextlib.suppress(Exception):
            file.seek(0)
            reader(file, layout, metadata)
        if metadata.duration and metadata.fields.get("title") and metadata.fields.get("artist"):
            break
    if layout.magic.startswith(b"OggS") and (links := read_chain(file)):
        metadata.duration = sum(link.duration for link in links)
    return metadata


def _is_hybrid_wavpack(magic: bytes) -> bool:
    flags = int.from_bytes(magic[24:28], "little")
    return magic.startswith(b"wvpk") and bool(flags & _WAVPACK_HYBRID_FLAG)


def _read_native(file: BinaryIO, layout: ByteLayout, metadata: Metadata) -> None:
    """Read the tags and stream properties with mutagen's class for the file's format."""
    reader = next(read for magic, read in _READERS.items() if re.match(magic, layout.magic, re.S))
    audio = reader(file)
    info = audio.info
    metadata.fill(audio.tags)
    metadata.duration = info.length
    codec = getattr(info, "codec", "") or getattr(info, "codec_type", "") or type(audio).__name__
    metadata.codec = "pcm" if getattr(info, "audio_format", 0) in (1, 3, 0xFFFE) else codec.lower()
    metadata.decoded_bitrate = math.prod(
        getattr(info, name, 0) for name in ("sample_rate", "bits_per_sample", "channels")
    )
    if metadata.codec == "wave" or layout.magic[8:12] == b"AIFC":
        metadata.duration = 0.0  # mutagen takes a compressed WAV or AIFF for PCM.
    elif metadata.codec == "pcm":
        # A WAV that was written to a pipe claims the greatest possible length.
        metadata.duration = min(info.length, 8 * layout.sound_size / metadata.decoded_bitrate)
    elif isinstance(audio, aac.AAC):
        metadata.duration = aac_duration(file, layout, info)
    elif isinstance(audio, mp3.MP3):
        metadata.duration = mp3_duration(file, layout, info)


def _read_matroska(file: BinaryIO, layout: ByteLayout, metadata: Metadata) -> None:
    """Read Matroska's tags for a song and for its album, which FFmpeg would mix up."""
    if layout.magic.startswith(MATROSKA_MAGIC):
        metadata.fill(song_and_album_tags(file, range(layout.size)))


def _read_id3(file: BinaryIO, layout: ByteLayout, metadata: Metadata) -> None:
    """Read an ID3 tag that was put on a format that does not use ID3, such as FLAC or raw AAC."""
    metadata.fill(id3.ID3(file, **_ID3_OPTIONS))


def _read_ape(file: BinaryIO, layout: ByteLayout, metadata: Metadata) -> None:
    metadata.fill(apev2.APEv2(file))


def _read_ffmpeg(file: BinaryIO, layout: ByteLayout, metadata: Metadata) -> None:
    """Read with FFmpeg what mutagen cannot: a WAV's INFO list, Matroska, and damaged files."""
    if metadata.duration and not layout.magic.startswith((b"RIFF", b"FORM")):
        return
    demuxer, skip = demuxer_behind_id3(file)
    options = {"probesize": "32768", "protocol_whitelist": "none"} | skip
    with av.open(
        file, "r", demuxer, metadata_errors="surrogateescape", options=options
    ) as container:
        stream = container.streams.audio[0]
        metadata.fill(stream.metadata | container.metadata)
        metadata.duration = metadata.duration or (container.duration or 0) / av.time_base
        codec = stream.codec_context
        metadata.codec = codec.name
        # FFmpeg decodes samples of 24 bits to 32.
        decoded_bitrate = codec.sample_rate * min(codec.format.bits, 24) * codec.channels
        metadata.decoded_bitrate = metadata.decoded_bitrate or decoded_bitrate


def _normalised_tag_name(name: str) -> str:
    # Picard and Quod Libet write a fraction in a comment such as "RATING:user@example.org".
    if name.lower().startswith("rating:"):
        return "userrating"
    return re.sub("[ _]|:.*", "", _PREFIX.sub("", name.lower()))


def _texts(value: Any) -> Iterator[str]:
    """Yield the texts in a value of any tag format. Those read as Latin-1 have that class."""
    if isinstance(value, id3.Frame):
        is_latin1 = getattr(value, "encoding", None) == id3.Encoding.LATIN1
        yield from map(Latin1 if is_latin1 else str, _frame_texts(value))
    elif isinstance(value, list | apev2.APETextValue):
        for item in value:
            yield from _texts(item)
    # MP4 stores "track 3 of 12" as a pair.
    elif isinstance(value, tuple):
        yield str(value[0])
    else:
        # FFmpeg gives the bytes that are not UTF-8 as surrogates. A WAV's INFO list often has them.
        raw = value if isinstance(value, bytes) else str(value).encode(errors="surrogateescape")
        try:
            yield raw.decode()
        except UnicodeDecodeError:
            yield Latin1(raw.decode("latin-1"))


def _frame_texts(frame: Any) -> list[Any]:
    if isinstance(frame, id3.TCON):
        return list(frame.genres)
    if isinstance(frame, id3.PairedTextFrame):
        return [person for _role, person in frame.people]
    if isinstance(frame, id3.SYLT):
        return ["\n".join(words for words, _time in frame.text)]
    if isinstance(frame, id3.POPM):
        return [frame.rating]
    text = getattr(frame, "text", [])
    return text if isinstance(text, list) else [text]
