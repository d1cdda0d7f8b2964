"""Decides which students get the credit for each hand-in. Where two could be meant, nobody does."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from judge.classroom.download import HandIn, Sender
from judge.classroom.people import Directory, Person, with_similar_names
from judge.model import Frozen
from judge.naming import fold


class Credit(Frozen):
    """Who a sender is. With a `doubt`, the people are only those who might be meant."""

    people: Sequence[Person]
    doubt: str = ""


def people_from(hand_ins: Iterable[HandIn]) -> dict[Sender, Person]:
    """Without a roster, the class is whoever handed something in."""
    by_id: dict[str, Person] = {}
    people = {}
    for sender in (sender for hand_in in hand_ins for sender in hand_in.senders):
        id = sender.platform_id or next(iter(sender.ids), sender.name)
        people[sender] = by_id.setdefault(fold(id), Person(id, sender.name, sender.ids, sender.platform_id))
    return people


def match_senders(
    senders: Iterable[Sender],
    directory: Directory,
    aliases: Mapping[str, Sequence[Person]],
    *,
    is_own_roster: bool,
) -> dict[Sender, Credit]:
    """`aliases` are by folded name or id. `is_own_roster` says that roster and download share a platform."""
    has_platform_ids = is_own_roster and any(person.platform_id for person in directory.people.values())
    credits: dict[Sender, Credit] = {}
    by_name: dict[Person, list[Sender]] = defaultdict(list)
    strangers = []  # those who were looked for by name, and not found
    for sender in dict.fromkeys(senders):
        keys = map(fold, (sender.platform_id, *sender.ids, sender.name))
        if given := next(filter(None, map(aliases.get, keys)), None):
            credits[sender] = Credit(given)
            continue
        group = directory.in_group(sender.name)
        if has_platform_ids:  # a group's id is counted apart, so it may equal that of some student
            found = [] if group else directory.with_platform_id(sender.platform_id)
        else:
            found = directory.with_ids(sender.ids)
        # Someone who is missing from the platform's own roster has left, and must not pass for a namesake.
        if not found and not has_platform_ids and not (is_own_roster and sender.ids):
            found = directory.named(sender.name)
            if len(found) == 1:
                by_name[found[0]].append(sender)
            elif not found and not group:
                strangers.append(sender)
        if len(found) > 1:
            credits[sender] = Credit(found, f"'{_label(sender)}' could be any of {_labels(found)}")
        elif found or group:
            credits[sender] = Credit(found or group)
        else:
            credits[sender] = Credit((), f"'{_label(sender)}' is not on the roster")
    for person, namesakes in by_name.items():
        if _are_several_people(namesakes):
            for sender in namesakes:
                doubt = f"'{_label(sender)}' is one of several senders of that name"
                credits[sender] = Credit([person], doubt)
    # A nickname or a slip of the pen must not turn a student's work into a zero.
    credited = {person for credit in credits.values() for person in credit.people}
    sent_nothing = [person for person in directory.people.values() if person not in credited]
    for sender in strangers if credited else ():
        if similar := with_similar_names(sender.name, sent_nothing):
            doubt = f"'{_label(sender)}' is not on the roster, but could be {_labels(similar)}"
            credits[sender] = Credit(similar, doubt)
    return credits


def _are_several_people(namesakes: Sequence[Sender]) -> bool:
    platform_ids = {each.platform_id for each in namesakes if each.platform_id}
    ids = {each.ids for each in namesakes if each.ids not in ((), (each.name,))}
    return len(platform_ids) > 1 or len(ids) > 1


def _labels(people: Iterable[Person]) -> str:
    return ", ".join(person.label for person in people)


def _label(sender: Sender) -> str:
    id = sender.platform_id or next(iter(sender.ids), sender.name)
    return Person(id, sender.name).label
