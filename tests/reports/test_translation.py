import pytest
from jinja2 import Environment, FileSystemLoader

from judge.reports.environment import TEMPLATES, install
from judge.reports.translation import LANGUAGES, LOCALE, Translator
from scripts.translate import updated
from tests.conftest import write_files


@pytest.mark.parametrize("language", sorted(set(LANGUAGES) - {"en"}))
def test_the_catalogue_is_complete_and_up_to_date(language):
    path = LOCALE / f"pages.{language}.po"
    content, lacking = updated(path)
    assert content.decode() == path.read_text("utf-8"), "run: .venv/bin/python scripts/translate.py"
    assert lacking == []


def test_updating_adds_new_texts_drops_old_ones_and_finds_a_lost_placeholder(tmp_path):
    files = {
        "page.html": '{{ _("New") }} {{ _("Hello, {name}", name=1) }}',
        "view.py": 'ngettext("{n} try", "{n} tries", 2)',
        "ko.po": """
            msgid ""
            msgstr "Language: ko\\nContent-Type: text/plain; charset=utf-8\\n"

            msgid "Old"
            msgstr "옛"

            msgid "Hello, {name}"
            msgstr "{nmae} 님"

            msgid "{n} try"
            msgid_plural "{n} tries"
            msgstr[0] "{n}회"
        """,
    }
    content, lacking = updated(write_files(tmp_path, files) / "ko.po", tmp_path)
    assert sorted(lacking) == ["Hello, {name}", "New"]
    assert "{n}회" in content.decode()
    assert "Old" not in content.decode()


def test_the_language_is_asked_each_time_and_values_stay_text():
    language = "en-us"
    environment = install(Environment(loader=FileSystemLoader(TEMPLATES)), lambda: language)
    template = environment.from_string(
        '{% from "macros/common.html" import verdict_name %}'
        '{{ _("Copy {what}", what="<b>{x}") }} {{ verdict_name("AC") }} '
        '{{ ngettext("{n} try", "{n} tries", 1) }}'
    )
    assert template.render() == "Copy &lt;b&gt;{x} Accepted 1 try"
    language = "ko-KR"
    assert template.render() == "&lt;b&gt;{x} 복사 정답 1회"
    assert Translator("../ko").gettext("Accepted") == "Accepted"
