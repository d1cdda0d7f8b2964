"""The addresses of the pages.

Each page of a contest is below /contests/ID, and is also at the top level for the featured contest. A page of
a problem in the archive is below /archive too. Links always use the address that names the contest.
"""

from django.urls import URLPattern, path, register_converter
from django.urls.converters import IntConverter, StringConverter
from django.views.generic import RedirectView

from judge.server.models import ARCHIVE
from judge.server.web.assets import asset
from judge.server.web.pages import View
from judge.server.web.views import (
    accounts,
    archive,
    contest,
    conversations,
    entering,
    hacks,
    inbox,
    mail_links,
    organise,
    organise_entrants,
    organise_problems,
    organise_rejudges,
    organise_site,
    organise_users,
    people,
    problem_files,
    problem_lists,
    problems,
    setting,
    submissions,
    teams,
)


class _Key(IntConverter):
    regex = "[0-9]{1,18}"


class _Name(StringConverter):
    regex = "[A-Za-z0-9_.-]{1,36}"


register_converter(_Key, "key")
register_converter(_Name, "name")

Page = tuple[str, View, str]  # the end of its address, its view and its name

PROBLEM_PAGES: list[Page] = [
    ("", problems.statement, "problem"),
    ("/statement.pdf", problems.statement_pdf, "statement-pdf"),
    ("/editorial", problem_files.editorial, "editorial"),
    ("/editorial.pdf", problem_files.editorial_pdf, "editorial-pdf"),
    ("/attachments/<path:file>", problem_files.attachment, "attachment"),
    ("/submit", problems.submit, "submit"),
    ("/discussion", conversations.discussion, "discussion"),
    ("/issues", conversations.issues, "issues"),
    ("/hacks", hacks.index, "hacks"),
]
CONTEST_PAGES: list[Page] = [
    ("", contest.home, "contest"),
    ("/problems", contest.problems, "problems"),
    *((f"/problems/<name:name>{end}", view, name) for end, view, name in PROBLEM_PAGES),
    ("/scoreboard", contest.scoreboard, "scoreboard"),
    ("/rating-changes", contest.ratings, "ratings"),
    ("/enter", entering.enter, "enter"),
    ("/start", entering.start, "start"),
    ("/virtual", entering.virtual, "virtual"),
    ("/leave", entering.leave, "leave"),
    ("/submissions", submissions.index, "submissions"),
    ("/clarifications", conversations.clarifications, "clarifications"),
    ("/news", conversations.news, "news"),
    ("/organise", organise.overview, "organise"),
    ("/organise/contest", organise.settings, "organise-contest"),
    ("/organise/unfreeze", organise.unfreeze, "organise-unfreeze"),
    ("/organise/results", organise.results, "organise-results"),
    ("/organise/results/<name:file>", organise.export, "organise-export"),
    ("/organise/problems", organise_problems.index, "organise-problems"),
    ("/organise/problems/<name:name>", organise_problems.edit, "organise-problem"),
    ("/organise/entrants", organise_entrants.index, "organise-entrants"),
    ("/organise/entrants/<key:pk>", organise_entrants.edit, "organise-entrant"),
    ("/organise/announcements/<key:pk>", conversations.edit_announcement, "organise-announcement"),
    ("/organise/rejudges", organise_rejudges.index, "organise-rejudges"),
    ("/organise/rejudges/<key:pk>", organise_rejudges.detail, "organise-rejudge"),
    ("/organise/clarifications/<key:pk>", conversations.answer, "organise-answer"),
    ("/organise/issues", conversations.all_issues, "organise-issues"),
    ("/organise/issues/<key:pk>", conversations.reply, "organise-reply"),
]
SITE_PAGES: list[URLPattern] = [
    path("static/<name:name>", asset, name="asset"),
    # A submission, a hack or a comment has one address, whichever contest it belongs to.
    path("submissions/<key:pk>", submissions.detail, name="submission"),
    path("submissions/<key:pk>/source", submissions.download, name="source"),
    path("submissions/<key:pk>/hack", hacks.challenge, name="challenge"),
    path("hacks/<key:pk>", hacks.detail, name="hack"),
    path("comments/<key:pk>/delete", conversations.delete_comment, name="delete-comment"),
    # The address that DOMjudge's submit client prints.
    path("team/submission/<key:pk>", RedirectView.as_view(pattern_name="submission"), name="team-submission"),
    path("archive", archive.index, {"contest_id": ARCHIVE}, name="archive"),
    path("archive/<name:name>/solvers", archive.solvers, {"contest_id": ARCHIVE}, name="solvers"),
    path("archive/<name:name>/manage", setting.manage, {"contest_id": ARCHIVE}, name="manage"),
    path("archive/<name:name>/list", problem_lists.add, {"contest_id": ARCHIVE}, name="list-add"),
    path("p/<key:pk>", archive.by_number, name="numbered"),
    path("setting", setting.index, {"contest_id": ARCHIVE}, name="setting"),
    path("status", submissions.site_wide, {"contest_id": ARCHIVE}, name="status"),
    path("lists", problem_lists.index, {"contest_id": ARCHIVE}, name="lists"),
    path("lists/<key:pk>", problem_lists.detail, {"contest_id": ARCHIVE}, name="list"),
    path("lists/<key:pk>/edit", problem_lists.edit, {"contest_id": ARCHIVE}, name="list-edit"),
    path("contests", contest.index, name="contests"),
    path("organise/new-contest", organise.new_contest, name="organise-new-contest"),
    path("teams", teams.index, name="teams"),
    path("teams/<key:pk>", teams.detail, name="team"),
    path("teams/<key:pk>/accept", teams.accept, name="team-accept"),
    path("teams/<key:pk>/leave", teams.leave, name="team-leave"),
    path("ranking", people.ranking, name="ranking"),
    path("users/<name:username>", people.profile, name="profile"),
    path("inbox", inbox.index, name="inbox"),
    path("language/<name:code>", accounts.set_language, name="language"),
    path("login", accounts.login, name="login"),
    path("logout", accounts.logout, name="logout"),
    path("register", accounts.register, name="register"),
    path("account", accounts.account, name="account"),
    path("account/confirm-mail", mail_links.confirm_mail, name="confirm-mail"),
    path("lost-password", mail_links.lost_password, name="lost-password"),
    path("lost-password/<key:pk>", mail_links.new_password, name="new-password"),
    path("organise/site", organise_site.settings, name="organise-site"),
    path("organise/users", organise_users.index, name="organise-users"),
    path("organise/users/<name:username>", organise_users.edit, name="organise-user"),
]

urlpatterns = [
    *(path(f"contests/<name:contest_id>{end}", view, name=name) for end, view, name in CONTEST_PAGES),
    *(
        path(end[1:], view, {"contest_id": None}, name=f"featured-{name}")
        for end, view, name in CONTEST_PAGES
    ),
    *SITE_PAGES,
    *(
        path(f"archive/<name:name>{end}", view, {"contest_id": ARCHIVE}, name=f"archive-{name}")
        for end, view, name in PROBLEM_PAGES
    ),
]
