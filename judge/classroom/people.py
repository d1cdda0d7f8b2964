"""Tells which student a name or an id refers to, and never chooses between two."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher

from judge.model import Frozen
from judge.naming import fold, unaccented

_LEAST_LIKENESS = 0.65  # two of a Korean name's three syllables are enough


class Person(Frozen):
    id: str  # unique in the class
    name: str
    ids: tuple[str, ...] = ()  # student numbers, logins and mail addresses
    platform_id: str = ""  # a number that means something only inside one course platform
    group: str = ""

    @property
    def label(self) -> str:
        return self.name if self.name == self.id else f"{self.name} ({self.id})"


class Directory:
    """Each look-up gives everyone who fits equally well."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.people = {person.id: person for person in people}
        self._by_id = self._index(lambda person: map(_id_key, (*person.ids, person.id)))
        self._by_platform_id = self._index(lambda person: [person.platform_id])
        self._by_group = self._index(lambda person: [_name_key(person.group)])
        self._by_name = self._index(lambda person: map(_name_key, _spellings(person)))
        self._by_plain_name = self._index(lambda person: map(_plain_key, _spellings(person)))

    def with_ids(self, ids: Iterable[str]) -> list[Person]:
        hits = Counter(person for id in ids for person in self._by_id.get(_id_key(id), ()))
        return [person for person, count in hits.items() if count == max(hits.values())]

    def with_platform_id(self, id: str) -> list[Person]:
        return self._by_platform_id.get(id, [])

    def in_group(self, group: str) -> list[Person]:
        return self._by_group.get(_name_key(group), [])

    def named(self, name: str) -> list[Person]:
        """Case, punctuation and the order of given and family name do not matter. Accents break a tie."""
        return self._by_name.get(_name_key(name)) or self._by_plain_name.get(_plain_key(name), [])

    def find(self, text: str) -> list[Person]:
        """For what a person typed, which may be an id or a name."""
        return [self.people[text]] if text in self.people else self.with_ids([text]) or self.named(text)

    def _index(self, keys: Callable[[Person], Iterable[str]]) -> dict[str, list[Person]]:
        index = defaultdict(list)
        for person in self.people.values():
            for key in set(keys(person)) - {""}:
                index[key].append(person)
        return dict(index)


def unique_names(people: Sequence[Person]) -> dict[str, str]:
    """Each person's name by their id. Namesakes have the id after it."""
    counts = Counter(fold(person.name) for person in people)
    return {person.id: person.label if counts[fold(person.name)] > 1 else person.name for person in people}


def with_similar_names(name: str, people: Iterable[Person]) -> list[Person]:
    """Those whose name shares a word with this one, or is spelled nearly like it."""
    words, matcher = _words(name), SequenceMatcher(b=_plain_key(name))

    def is_similar(person: Person) -> bool:
        matcher.set_seq1(_plain_key(person.name))
        return bool(words & _words(person.name)) or (
            matcher.quick_ratio() >= _LEAST_LIKENESS and matcher.ratio() >= _LEAST_LIKENESS
        )

    return list(filter(is_similar, people))


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]{2,}", fold(unaccented(name))))


def _spellings(person: Person) -> list[str]:
    """The name starting from each of its words, both alone and with an id before or after it."""
    words = re.split(r"[\s,]+", person.name)[:8]
    names = [" ".join(words[start:] + words[:start]) for start in range(len(words))]
    with_ids = [f"{a} {b}" for name in names for id in person.ids for a, b in ((id, name), (name, id))]
    return [person.name, *names, *with_ids]


def _id_key(id: str) -> str:
    return re.sub(r"^0+(?=\d+$)", "", fold(id))  # a spreadsheet drops the zeros before a number


def _name_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", fold(name))


def _plain_key(name: str) -> str:
    return _name_key(unaccented(name))
