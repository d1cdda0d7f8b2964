"""`judge booklet`, read back from the PDF."""

import io
import random

import pypdf
import pytest
import typst

from judge.booklet import Chapter, Typesetter, make_pdf
from judge.config import load_config
from judge.errors import UsageError
from judge.packages import load_problem
from tests.conftest import write_files

pytestmark = pytest.mark.slow

SAMPLE = {"problem.yaml": "title: {en: Sum, ko: 합}\n", "samples/1.in": "31 11\n", "samples/1.ans": "42\n"}
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30">{}</svg>'
MATHS = r"""
    x 10 ^ _ { } { } \frac{a}{b} \sqrt[3]{x} \sum_{i=1}^n \left( \right) \not= \not \hat{x} \overline{ab}
    \binom{n}{k} \text{"#} \mathbb{R} \, \quad ' & \\ \begin{cases}1&a\\2\end{cases} \underbrace{x}_{y} ( |
    \begin{align*}a&=b\\&=c\end{align*} \log \pmod{7} \begin{pmatrix}\end{pmatrix} \hspace{3em} " é
"""
HTML = """
    <table> </table> <tr> <td> <td/rowspan=3> <td/colspan=2> <th/colspan=0> <ul> </ul> <ol/start=x> <li>
    <h1> </h1> <pre> </pre> <b> <br> <hr> <math> </math> <mfrac> <msup> <mtable> <mo> word {{nextsample}}
"""


@pytest.fixture(scope="module")
def typesetter():
    return Typesetter()


def pages(pdf):
    return pypdf.PdfReader(io.BytesIO(pdf)).pages


def words(page):
    return " ".join(page.extract_text().split())


@pytest.fixture
def printed(typesetter, tmp_path):
    def printed(files):
        write_files(tmp_path / "sum", {**SAMPLE, **files})
        warnings, problem = [], load_problem(tmp_path / "sum", load_config())
        return pages(make_pdf(typesetter, None, [Chapter("A", problem)], "en", warnings.append)), warnings

    return printed


def test_a_contest_has_a_cover_and_a_page_for_each_problem(cli, tmp_path):
    texts = {"statement.en.md": "Add.", "statement.ko.md": "더하시오.", "editorial.en.md": "Use plus."}
    write_files(tmp_path / "sum", {**SAMPLE, **texts})
    write_files(tmp_path / "other", {**SAMPLE, "statement.en.tex": r"Add \emph{again}."})
    write_files(tmp_path, {"contest.yaml": "name: Cup\nproblems: [sum, {path: other, label: X}]\n"})
    done = cli("booklet", "contest.yaml", "--out", "cup.pdf", "--language", "ko")
    assert "other is printed in 'en'" in done.stderr
    cover, first, second = map(words, pages((tmp_path / "cup.pdf").read_bytes()))
    assert "Cup" in cover and "X. 합" in cover
    assert all(each in first for each in ("A. 합", "더하시오", "예제 입력 1", "31 11 42", "2 / 3"))
    assert "Add again." in second and "plus" not in cover + first + second

    done = cli("booklet", ".", "--out", "cup.pdf", "--editorials")
    assert "other is left out" in done.stderr
    _, editorial = map(words, pages((tmp_path / "cup.pdf").read_bytes()))
    assert "Use plus." in editorial and "31 11" not in editorial

    (tmp_path / "mine.pdf").write_text("notes")
    assert cli("booklet", "sum", "--out", "mine.pdf").returncode == 2
    assert (tmp_path / "mine.pdf").read_text() == "notes"


@pytest.mark.parametrize("name", ["statement.md", "statement.html", "statement.txt"])
def test_text_that_looks_like_typst_stays_text(printed, name):
    code = '#read("main.typ") ") + panic(1) + (" ] @label = x // y'
    [page], _ = printed({name: code, "problem.yaml": f"title: '{code}'", "samples/1.in": code + " \\"})
    assert words(page).replace(" ", "").count(code.replace(" ", "")) >= 3


def test_only_pictures_of_the_package_are_read(printed, typesetter, tmp_path):
    png = typst.compile(b"#set page(width: 9pt, height: 9pt, margin: 0pt)", format="png")
    (tmp_path / "outside.png").write_bytes(png)
    files = {
        "statement.md": "![](own.jpg) ![far](../outside.png) ![broken](cut.png) ![link](link.svg)",
        "own.jpg": png,
        "cut.png": png[:30],
        "link.svg": SVG.format(f'<image href="{tmp_path}/outside.png" width="9" height="9"/>'),
    }
    [page], warnings = printed(files)
    assert len(page.images) == 1
    assert "far broken link" in words(page)
    assert len(warnings) == 3


def test_a_statement_that_is_a_pdf_keeps_its_pages(printed):
    first, second = printed({"statement.pdf": typst.compile(b"First #pagebreak() Second")})[0]
    assert "First" in words(first) and "Second" in words(second)


def test_korean_without_a_font_is_refused(printed, typesetter, monkeypatch):
    monkeypatch.setattr(typesetter, "_fonts", typst.Fonts(include_system_fonts=False))
    assert "Add" in words(printed({"statement.md": "Add."})[0][0])
    with pytest.raises(UsageError, match="no font on this machine has Korean letters"):
        printed({"statement.md": "더하시오."})


def test_any_formula_or_table_can_be_typeset(printed):
    rng = random.Random(17)
    maths, html = MATHS.split(), HTML.split()
    formulas = (f"\\({' '.join(rng.choices(maths, k=4))}\\) " for _ in range(300))
    soups = (f"<div>{''.join(rng.choices(html, k=14))}</div>" for _ in range(40))
    for body in ("".join(formulas), "".join(soups)):
        assert "Start" in words(printed({"statement.html": f"<p>Start</p>{body}"})[0][0])
