"""The hints between one question and the rest of its pack, at a cost that does not grow with the pack."""

from collections.abc import Callable, Container, Hashable, Iterator, Mapping
from copy import copy
from operator import attrgetter

from closer_cms.core.findings import Finding
from packs.rules.hints import together
from packs.rules.hints.groups import Groups
from packs.rules.hints.prompts import Prompt
from packs.rules.hints.wording import TextPair, WordingIndex

Trait = Callable[[Prompt], Hashable]

TEXT: Trait = attrgetter("text")
DAY: Trait = attrgetter("day")
TRAITS: tuple[Trait, ...] = (TEXT, DAY, together.offer_of, together.opener_of)


class PackIndex:
    """A pack's questions, each under a number, grouped by what the hints compare. It never changes."""

    def __init__(self, prompts: Mapping[int, Prompt]) -> None:
        self._prompts = dict(prompts)
        self._groups = {
            trait: Groups({number: trait(prompt) for number, prompt in prompts.items()}) for trait in TRAITS
        }
        self._wording = WordingIndex(prompt.text for prompt in prompts.values())

    def changed(self, numbers: set[int], prompts: Mapping[int, Prompt]) -> "PackIndex":
        """A copy in which those numbers have these prompts. A number with no prompt has left the pack."""
        new = copy(self)
        new._prompts = self._prompts.copy()
        old_texts = [new._prompts.pop(number).text for number in numbers if number in self._prompts]
        new._prompts |= prompts
        new._groups = {
            trait: groups.changed(numbers, {number: trait(prompt) for number, prompt in prompts.items()})
            for trait, groups in self._groups.items()
        }
        new._wording = self._wording.changed(
            added=[prompt.text for prompt in prompts.values()],
            removed=[text for text in old_texts if text not in new._groups[TEXT]],
        )
        return new

    def hints_on(self, prompt: Prompt, own: int | None, dismissed: Container[TextPair]) -> Iterator[Finding]:
        """As if the question came last in the pack, and its stored version, numbered `own`, were gone."""

        def count(trait: Trait) -> int:
            """How many questions share the trait, this one included."""
            groups, value = self._groups[trait], trait(prompt)
            return len(groups.get(value, ())) + (groups.key_of(own) != value)

        def first(trait: Trait, value: Hashable) -> Prompt | None:
            return next(
                (self._prompts[each] for each in self._groups[trait].get(value, ()) if each != own), None
            )

        if (offer := together.offer_of(prompt)) and (other := first(together.offer_of, offer)):
            yield together.same_options(other, count(together.offer_of))
        day, opener = together.opener_of(prompt)
        if opener and (uses := count(together.opener_of)) > together.fair_share(count(DAY)):
            yield together.repeated_opener(day, opener, uses, count(DAY))
        alike = (first(TEXT, text) for text in together.worded_like(prompt.text, self._wording))
        yield from together.near_duplicate(prompt, filter(None, alike), dismissed)
