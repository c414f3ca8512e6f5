from collections.abc import Iterable, Mapping
from dataclasses import asdict

from closer_cms.accounts.roles import Actor, Role
from closer_cms.core.canonical import digest
from closer_cms.core.refusals import Refused, Stale
from closer_cms.core.values import quoted
from closer_cms.storage.lock import library_lock
from packs.hints.models import WordList, current_words
from packs.rules.hints import DEFAULT_WORDS, WordLists
from packs.rules.hints.words import words_in

MOST_PHRASES = 1_000
LONGEST_PHRASE = 100


def stamp_of(words: WordLists) -> str:
    return digest(asdict(words))


def set_words(actor: Actor, lists: Mapping[str, Iterable[str]], stamp: str) -> None:
    """Replace the named lists. One that equals the built-in list follows it again, through upgrades."""
    actor.require(Role.LEAD, "change the word lists")
    tidied = {name: _tidy(phrases) for name, phrases in lists.items()}
    with library_lock():
        if stamp != stamp_of(current_words()):
            raise Stale(
                "Someone changed the lists after you opened them. Save again to replace their version."
            )
        WordList.objects.filter(name__in=tidied).delete()
        WordList.objects.bulk_create(
            WordList(name=name, phrases=phrases)
            for name, phrases in tidied.items()
            if phrases != getattr(DEFAULT_WORDS, name)
        )


def _tidy(phrases: Iterable[str]) -> tuple[str, ...]:
    tidied = sorted({" ".join(phrase.lower().split()) for phrase in phrases} - {""})
    if len(tidied) > MOST_PHRASES:
        raise Refused(f"A list holds at most {MOST_PHRASES:,} phrases, not {len(tidied):,}. Remove some.")
    for phrase in tidied:
        if len(phrase) > LONGEST_PHRASE:
            raise Refused(f"{quoted(phrase)} is over {LONGEST_PHRASE} characters. Give each phrase a line.")
        if not words_in(phrase):
            raise Refused(f"{quoted(phrase)} has no word in it, so it would never match. Remove it.")
    return tuple(tidied)
