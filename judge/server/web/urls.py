"""The addresses of the pages."""

from django.urls import path, register_converter
from django.urls.converters import IntConverter, StringConverter
from django.views.generic import RedirectView

from judge.server.web.assets import asset
from judge.server.web.views import (
    accounts,
    contest,
    conversations,
    hacks,
    organise,
    organise_problems,
    organise_rejudges,
    organise_users,
    problems,
    submissions,
)


class _Key(IntConverter):
    regex = "[0-9]{1,18}"


class _Name(StringConverter):
    regex = "[A-Za-z0-9_.-]{1,36}"


register_converter(_Key, "key")
register_converter(_Name, "name")

urlpatterns = [
    path("", contest.home, name="home"),
    path("scoreboard", contest.scoreboard, name="scoreboard"),
    path("static/<name:name>", asset, name="asset"),
    path("language/<name:code>", accounts.set_language, name="language"),
    path("login", accounts.login, name="login"),
    path("logout", accounts.logout, name="logout"),
    path("register", accounts.register, name="register"),
    path("account", accounts.account, name="account"),
    path("problems", RedirectView.as_view(url="/"), name="problems"),
    path("problems/<name:name>", problems.statement, name="problem"),
    path("problems/<name:name>/statement.pdf", problems.statement_pdf, name="statement-pdf"),
    path("problems/<name:name>/submit", problems.submit, name="submit"),
    path("problems/<name:name>/discussion", conversations.discussion, name="discussion"),
    path("problems/<name:name>/issues", conversations.issues, name="issues"),
    path("problems/<name:name>/hacks", hacks.index, name="hacks"),
    path("comments/<key:pk>/delete", conversations.delete_comment, name="delete-comment"),
    path("submissions", submissions.index, name="submissions"),
    path("submissions/<key:pk>", submissions.detail, name="submission"),
    path("submissions/<key:pk>/source", submissions.download, name="source"),
    path("submissions/<key:pk>/hack", hacks.challenge, name="challenge"),
    # The address that DOMjudge's submit client prints.
    path("team/submission/<key:pk>", RedirectView.as_view(pattern_name="submission"), name="team-submission"),
    path("hacks/<key:pk>", hacks.detail, name="hack"),
    path("clarifications", conversations.clarifications, name="clarifications"),
    path("news", conversations.news, name="news"),
    path("organise", organise.overview, name="organise"),
    path("organise/contest", organise.settings, name="organise-contest"),
    path("organise/unfreeze", organise.unfreeze, name="organise-unfreeze"),
    path("organise/results", organise.results, name="organise-results"),
    path("organise/results/<name:file>", organise.export, name="organise-export"),
    path("organise/problems", organise_problems.index, name="organise-problems"),
    path("organise/problems/<name:name>", organise_problems.edit, name="organise-problem"),
    path("organise/users", organise_users.index, name="organise-users"),
    path("organise/users/<name:username>", organise_users.edit, name="organise-user"),
    path("organise/rejudges", organise_rejudges.index, name="organise-rejudges"),
    path("organise/rejudges/<key:pk>", organise_rejudges.detail, name="organise-rejudge"),
    path("organise/clarifications/<key:pk>", conversations.answer, name="organise-answer"),
    path("organise/issues", conversations.all_issues, name="organise-issues"),
    path("organise/issues/<key:pk>", conversations.reply, name="organise-reply"),
]
