"""Comparing names, which every system spells in its own way."""

import re
import unicodedata

_MAX_WORDS = 12


def words_of(text: str) -> list[str]:
    """The words of a name or heading, without letter case, accents or punctuation."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", re.sub(r"['’]", "", text.casefold()))


def squashed(text: str) -> str:
    return "".join(words_of(text))


def sort_key(name: str) -> str:
    """Ignores case and accents, and puts `s2` before `s10`."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), " ".join(words_of(name)))


def spellings(name: str) -> set[str]:
    """Squashed forms with any word first, so that `Quill, Ada` meets `Ada Quill` and `quillada`."""
    words = words_of(name)[:_MAX_WORDS]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}
