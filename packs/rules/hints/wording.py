"""Likeness by wording: the same telling words, in any order, give or take a few letters."""

import re
from bisect import bisect, insort
from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from functools import lru_cache

from rapidfuzz import fuzz, process

from closer_cms.core.canonical import sha256
from packs.rules.hints.prompts import CHARACTERS_READ
from packs.rules.hints.words import words_in

ALIKE = 0.88
SHORT_GIST = 15  # in so few letters, one or two make another word: “otter” and “pottery”

# These frame a question without saying what it is about, and would make every two questions look alike.
FRAMING = frozenset(
    words_in(
        """a an the of to in on at for with from as by and or vs versus but so if
        is are was be do does did have has would could can should will must
        i i'd i'm me my you you'd you're your we we'd we're us our it it's its this that these
        what what's which who whom how rather pick choose one only"""
    )
)
ENDING = re.compile(r"(?<=[^\W\d]{3})(ing|ed|es|'s|s|e)$")

# A text is compared only with those that share one of its rarest words, and where even such a word is
# common, with its neighbours in alphabetical order. So the work for one text does not grow with the library.
RARE_WORDS = 3
NEIGHBOURS = 100


HASH_LENGTH = 32

TextPair = tuple[str, str]
"""The hashes of two texts, in order."""


def text_hash(text: str) -> str:
    return sha256(text[:CHARACTERS_READ].strip().encode())[:HASH_LENGTH]


def pair_of(one: str, other: str) -> TextPair:
    return (one, other) if one <= other else (other, one)


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    return ENDING.sub("", word)


@lru_cache(maxsize=65_536)  # a whole library's, since several indexes hold the same texts
def gist(text: str) -> str:
    """A text's telling words, sorted: “Tea or coffee?” and “Coffee or tea?” have one gist."""
    words = words_in(text[:CHARACTERS_READ])
    return " ".join(sorted({stem(word) for word in words if word not in FRAMING} or words))


def likeness(one: str, other: str) -> float:
    """From 0, nothing in common, to 1."""
    return fuzz.ratio(gist(one), gist(other)) / 100


class WordingIndex:
    def __init__(self, texts: Iterable[str]) -> None:
        self._texts_by_gist: dict[str, list[str]] = defaultdict(list)
        for text in dict.fromkeys(texts):
            self._texts_by_gist[gist(text)].append(text)
        self._gists_by_word: dict[str, list[str]] = defaultdict(list)
        for known in sorted(self._texts_by_gist):
            for word in known.split():
                self._gists_by_word[word].append(known)

    def changed(self, *, added: Iterable[str], removed: Iterable[str]) -> "WordingIndex":
        """A copy with those texts added and removed. It shares the untouched lists with this one."""
        new = copy(self)
        texts = new._texts_by_gist = self._texts_by_gist.copy()
        gists = new._gists_by_word = self._gists_by_word.copy()
        for text, stays in (dict.fromkeys(removed, False) | dict.fromkeys(added, True)).items():
            known = gist(text)
            texts[known] = [other for other in texts[known] if other != text] + [text] * stays
            for word in known.split():
                gists[word] = [other for other in gists[word] if other != known]
                if texts[known]:
                    insort(gists[word], known)
            if not texts[known]:
                del texts[known]
        return new

    def near(self, text: str, limit: int) -> list[tuple[str, float]]:
        """The indexed texts that are most like this one, itself included, best first, with their likeness."""
        wanted = gist(text)
        sharing = (self._gists_by_word.get(word, []) for word in wanted.split())
        candidates = [wanted] if wanted and wanted in self._texts_by_gist else []
        for gists in sorted((gists for gists in sharing if gists and gists != [wanted]), key=len)[
            :RARE_WORDS
        ]:
            middle = bisect(gists, wanted)
            candidates += gists[max(0, middle - NEIGHBOURS) : middle + NEIGHBOURS]
        cutoff = 100 if len(wanted) < SHORT_GIST else ALIKE * 100
        best = process.extract(
            wanted, list(dict.fromkeys(candidates)), scorer=fuzz.ratio, score_cutoff=cutoff, limit=limit
        )
        found = [(other, score / 100) for key, score, _ in best for other in self._texts_by_gist[key][:limit]]
        return found[:limit]
