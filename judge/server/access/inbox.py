"""What is in a user's inbox: their own notices, and the messages of the contests that they follow.

A user follows the contests that they entered, the featured one and the archive. Those messages are found when
they are read, so an announcement costs one row however many people it reaches. Every page counts the unread
entries, so this is one statement of SQL. It shows nothing that `Viewer` would hide.
"""

from datetime import UTC, datetime

from django.db import connection

from judge.server.models import ARCHIVE, Announcement, Clarification, Notice, User
from judge.server.models.rows import fetch

Entry = Announcement | Clarification | Notice
MOST_COUNTED = 99
_TABLES: tuple[type[Entry], ...] = (Announcement, Clarification, Notice)
_BEGINNING = datetime(1970, 1, 1, tzinfo=UTC)

# `is_open` tells whether they see the contest's problems. Only then do messages about a problem reach them.
_ENTRIES = """
WITH followed AS (
    SELECT c.id, p.id AS participation_id, c.created AS since,
        CASE WHEN c."window" IS NULL THEN COALESCE(p.own_start, c.start, c.created) ELSE p.own_start END
            <= %(now)s AS is_open
    FROM server_member m
    JOIN server_participation p ON p.id = m.participation_id JOIN server_contest c ON c.id = m.contest_id
    WHERE m.user_id = %(user)s AND NOT m.is_virtual
    UNION ALL
    SELECT c.id, NULL, u.joined,
        c.slug <> %(archive)s AND c.entry = 'open' AND c."window" IS NULL
            AND COALESCE(c.start, c.created) <= %(now)s
    FROM server_contest c, server_user u
    WHERE u.id = %(user)s AND u.role = 'contestant' AND c.id IN (
        SELECT id FROM server_contest WHERE slug = %(archive)s
        UNION ALL SELECT id FROM server_contest WHERE featured AND public
    ) AND NOT EXISTS (
        SELECT 1 FROM server_member WHERE user_id = u.id AND contest_id = c.id AND NOT is_virtual
    )
)
SELECT 0 AS kind, a.id AS id, COALESCE(a.edited, a.created) AS moment
FROM followed f CROSS JOIN server_announcement a
WHERE a.contest_id = f.id AND (a.task_id IS NULL OR f.is_open)
    AND COALESCE(a.edited, a.created) > %(after)s AND COALESCE(a.edited, a.created) >= f.since
UNION ALL
SELECT 1, q.id, q.answered FROM followed f CROSS JOIN server_clarification q
WHERE q.contest_id = f.id AND (q.task_id IS NULL OR f.is_open) AND q.author_id <> %(user)s
    AND q.answered > %(after)s AND q.answered >= f.since AND (
        q.public
        OR q.author_id IN (SELECT user_id FROM server_member WHERE participation_id = f.participation_id)
    )
UNION ALL
SELECT 1, q.id, q.answered FROM server_clarification q JOIN server_contest c ON c.id = q.contest_id
WHERE q.author_id = %(user)s AND q.answered > %(after)s
    AND (c.public OR c.id IN (SELECT id FROM followed))
UNION ALL
SELECT 2, id, created FROM server_notice WHERE user_id = %(user)s AND created > %(after)s
"""


def unread_count(user: User, now: datetime) -> int:
    """It stops at one more than MOST_COUNTED."""
    return len(_rows(user, now, user.inbox_read, f"LIMIT {MOST_COUNTED + 1}"))


def entries(user: User, now: datetime, skip: int, size: int) -> list[Entry]:
    """The newest first."""
    keys = _rows(user, now, None, f"ORDER BY moment DESC, kind, id DESC LIMIT {size:d} OFFSET {skip:d}")
    found = [table.objects.in_bulk([pk for kind, pk in keys if _TABLES[kind] is table]) for table in _TABLES]
    return [found[kind][pk] for kind, pk in keys if pk in found[kind]]


def time_of(entry: Entry) -> datetime:
    if isinstance(entry, Clarification):
        return entry.answered or entry.asked
    return (isinstance(entry, Announcement) and entry.edited) or entry.created


def _rows(user: User, now: datetime, after: datetime | None, ending: str) -> list[tuple[int, int]]:
    adapt = connection.ops.adapt_datetimefield_value
    times = {"now": adapt(now), "after": adapt(after or _BEGINNING)}
    rows = fetch(_ENTRIES + ending, {"user": user.pk, "archive": ARCHIVE, **times})
    return [(kind, pk) for kind, pk, _moment in rows]
