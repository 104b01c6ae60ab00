"""Comparing names, which every system spells in its own way."""

import re
import unicodedata

_MAX_WORDS = 12
# Letters whose stroke or ligature Unicode does not split off, and the apostrophe that phones type.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe", "\u2019": "'"}
)


def words_of(text: str) -> list[str]:
    """The words of a name or heading, without letter case, accents or punctuation."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", re.sub(r"['’]", "", text.casefold()))


def squashed(text: str) -> str:
    return "".join(words_of(text))


def folded(text: str) -> str:
    """Text without letter case or accents, for searching and sorting."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def sort_key(name: str) -> str:
    """Ignores case and accents, and puts `s2` before `s10`."""
    words = " ".join(words_of(folded(name)))
    # A number's length goes before it, as a character that no search will match.
    return re.sub(r"0*(\d{1,30})", lambda number: chr(len(number[1])) + number[1], words)


def spellings(name: str) -> set[str]:
    """Squashed forms with any word first, so that `Quill, Ada` meets `Ada Quill` and `quillada`."""
    words = words_of(name)[:_MAX_WORDS]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}
