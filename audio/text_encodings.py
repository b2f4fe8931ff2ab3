"""Repairing the text of tags that were stored in another encoding than the one that they declare.

ID3 frames that declare Latin-1 often hold UTF-8, or the code page of the Windows that wrote them.
UTF-8 can be recognised and mended. Another alphabet can be recognised too, since it gives runs of
accented letters that no word has, but only the user can say which alphabet it is.
"""

import codecs
import re
from collections.abc import Iterable
from dataclasses import dataclass

# Longer text is not repaired, which would take seconds. It is ten times the longest lyrics kept.
MAX_REPAIRED = 200_000

# These are the bytes above ASCII, without those that are common punctuation in Windows-1252.
_LETTER = r"[^\x00-\x7f\x85\x91-\x97\xa0\xa1\xa9\xab\xae\xb0\xb4\xb7\xbb-\xbf]"
_SHIFT_JIS_PAIR = r"[\x81-\x9f][\x40-\x7e\x80-\xfc]"
# Quotes, dashes and a few letters of Windows-1252 look like Shift-JIS when a letter follows them.
_WESTERN_PAIR = r"[\x85\x8a\x8c\x8e\x91-\x97\x9a\x9c\x9e][A-Za-z\x85\x91-\x97\xc0-\xff]"
# This matches a word of three accented letters, four in a row, or two characters of Shift-JIS.
_OTHER_ALPHABET = re.compile(
    rf"(?<![A-Za-z]){_LETTER}{{3}}(?![A-Za-z])"
    rf"|({_LETTER})(?!\1\1){_LETTER}{{3}}"
    rf"|(?!(?:{_WESTERN_PAIR}){{2}})(?:{_SHIFT_JIS_PAIR}){{2}}"
)
# These Nordic and German spellings are true Latin-1, although they have no unaccented letter.
_LATIN_WORDS = re.compile(r"\b(?:þ[áóúý]ð?|öö|ää|åäö|æøå|äöü)\b", re.IGNORECASE)
# This matches an accented letter or an apostrophe that is part of a word in Latin letters.
_ACCENT_IN_WORD = re.compile(
    r"[A-Za-z][\xc0-\xff]|(?<![\x80-\xff])[\xc0-\xff]{1,2}[A-Za-z]|[A-Za-z]\x92[a-z]\b"
)
_WORD = re.compile(r"[A-Za-z\x80-\xff]+")
# This matches two letters of a code page, or one of an encoding that takes two bytes for each.
_TWO_BYTES = re.compile(r"[\xb1-\xba\xc0-\xff][\xa2-\xba\xbc-\xff]|[\x81-\x84\x86-\x9f][\x80-\xff]")
# Text needs ftfy only if it has a control character of Latin-1, or what may be a lead byte and a
# continuation byte of UTF-8, as Latin-1 or Windows-1252 shows them.
_MAY_BE_MOJIBAKE = re.compile(r"[\x80-\x9f]|[\xc2-\xf4][\xa0-\xbf\u0152-\u02dc\u2013-\u2122]|Ã ")


class Latin1(str):
    """Text that was read as Latin-1, and whose bytes may be in any encoding."""


@dataclass(frozen=True)
class DecodedText:
    """The text of a file. `garbled` says that it is in an encoding that only the user can name."""

    text: str
    garbled: bool = False


def decode_file(content: bytes, legacy_encoding: str | None = None) -> DecodedText:
    """Decode a text file that declares no encoding, such as a cue sheet.

    One that is not Unicode is in `legacy_encoding` if any of its lines looks so, and otherwise in
    Windows-1252.
    """
    if (unicode_text := _as_unicode(content)) is not None:
        return DecodedText(unicode_text)
    content = content.removeprefix(codecs.BOM_UTF8)
    all_lines = (Latin1(line.decode("latin-1")) for line in content.splitlines())
    lines = [line for line in all_lines if _is_eight_bit(line)]
    if legacy_encoding and any(_is_legacy(line, legacy_encoding, False) for line in lines):
        text = content.decode(_codec(legacy_encoding), "replace")
        return DecodedText(text, garbled="\ufffd" in text)
    return DecodedText(content.decode("cp1252", "replace"), garbled=in_other_alphabet(lines))


def is_unicode(content: bytes) -> bool:
    """Say whether a text file is in UTF-8 or UTF-16."""
    return _as_unicode(content) is not None


def _as_unicode(content: bytes) -> str | None:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return None


def in_other_alphabet(texts: Iterable[str]) -> bool:
    """Say whether any text was read as Latin-1, but is clearly neither that nor UTF-8."""
    return any(
        _is_eight_bit(text) and _OTHER_ALPHABET.search(_LATIN_WORDS.sub("", text)) for text in texts
    )


def repair(text: str, legacy_encoding: str | None, *, other_alphabet: bool) -> str:
    """Return the text that a tag's writer meant, or else the text as it is.

    `other_alphabet` says whether any tag of the same file is clearly in another alphabet, which
    decides for a value that is too short to tell.
    """
    if text.isascii() or len(text) > MAX_REPAIRED:
        return text
    # A word of two letters, such as "Её" in Windows-1251, can be valid UTF-8 by chance.
    if _is_eight_bit(text) or (other_alphabet and isinstance(text, Latin1) and len(text) == 2):
        if legacy_encoding and _is_legacy(text, legacy_encoding, other_alphabet):
            return _decoded(text, legacy_encoding) or text
        if other_alphabet and not _ACCENT_IN_WORD.search(text):
            return text  # ftfy would take some of its letters for UTF-8.
    elif isinstance(text, Latin1):
        # ftfy leaves the end of UTF-8 garbled if its last character is cut, so that is dropped.
        text = (_decoded(text, "utf-8") or "").encode().decode("latin-1")
    if not _MAY_BE_MOJIBAKE.search(text):
        return text
    import ftfy  # Few files need it, so most workers never pay for the import.

    return ftfy.fix_encoding(text)


def _is_eight_bit(text: str) -> bool:
    """Say whether text was read as Latin-1, and its bytes are neither ASCII nor UTF-8."""
    if not isinstance(text, Latin1) or text.isascii():
        return False
    as_utf8 = _decoded(text, "utf-8")
    return as_utf8 is None or as_utf8.isascii()


def _is_legacy(text: str, encoding: str, other_alphabet: bool) -> bool:
    """Say whether eight-bit text is in the user's legacy encoding, as opposed to Latin-1."""
    # Text in another Latin code page, such as Windows-1250, cannot be told from Latin-1.
    if _decoded("éö", encoding) == "éö" or in_other_alphabet([text]):
        return True
    if other_alphabet:
        return not _ACCENT_IN_WORD.search(text)
    words = _WORD.findall(_LATIN_WORDS.sub("", text))
    return any(min(word) >= "\x80" and _TWO_BYTES.search(word) for word in words)


def _decoded(text: str, encoding: str) -> str | None:
    """Decode the bytes of Latin-1 text, or return None if they are not valid in the encoding.

    An incomplete last character is dropped, since ID3v1 cuts a value at 30 bytes.
    """
    try:
        return codecs.getincrementaldecoder(_codec(encoding))().decode(text.encode("latin-1"))
    except UnicodeError:
        return None


def _codec(encoding: str) -> str:
    # What Windows calls Shift-JIS is its own superset of it.
    return "cp932" if codecs.lookup(encoding).name == "shift_jis" else encoding
