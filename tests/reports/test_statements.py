import base64
import re
import subprocess
import sys
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.authoring.export.latex import markdown_to_latex
from judge.markup import with_dollar_maths
from judge.model import Convention, Markup, Program, Sample, Statement, Tool
from judge.reports import images
from judge.reports.statements.layout import SAMPLE_LIMIT_BYTES, lay_out
from judge.reports.statements.markdown import markdown_to_html
from judge.reports.statements.text import statement_text
from judge.reports.statements.tree import parse
from judge.reports.statements.view import statement_view
from tests.reports.builders import SAMPLES, problem

MD, TEX, HTML = Markup.MARKDOWN, Markup.LATEX, Markup.HTML
PNG = b"\x89PNG inside"


def html_of(text, markup=MD, **fields):
    parts = statement_view(problem(text, markup, **{"samples": ()} | fields)).parts
    return "".join(part.html or f"[sample {part.sample.number}]" for part in parts)


def text_of(text, markup=MD, width=80, **fields):
    return statement_text(problem(text, markup, **{"samples": ()} | fields), width=width)


@pytest.mark.parametrize(
    ("markup", "text", "order"),
    [
        (MD, "A\n\nB", "A B 1 2"),
        (MD, "A\n\n{{samples}}\n\nB", "A 1 2 B"),
        (MD, "A\r\n{{samples}}\r\nB", "A 1 2 B"),
        (MD, "A\n\n{{nextsample}}\n\nB", "A 1 B 2"),
        (MD, "{{nextsample}}\n\nA\n\n{{remainingsamples}}\n\nB\n\n{{nextsample}}", "1 A 2 B"),
        (MD, "`{{samples}}`", "{{samples}} 1 2"),
        (HTML, "<p>A</p>{{nextsample}}<p>B</p>", "A 1 B 2"),
        (HTML, '<div class="sample-tests">A</div>', "A"),
        (TEX, r"A \nextsample B \remainingsamples C", "A 1 B 2 C"),
        (TEX, r"A \Examples \begin{example}\exmpfile{a}{b}\exmp{1}{2}\end{example} B", "A 1 2 B"),
        (Markup.TEXT, "A", "A 1 2"),
    ],
)
def test_each_sample_comes_once_where_it_is_asked_for(markup, text, order):
    shown = "".join(parse(html_of(text, markup, samples=SAMPLES)).itertext())
    assert shown.replace("[sample", " ").replace("]", " ").split() == order.split()


def test_a_terminal_shows_a_sample_that_is_asked_for_in_a_table():
    assert "1 2\n" in text_of("|a|\n|-|\n|{{nextsample}}|", samples=SAMPLES)


def test_a_sample_cannot_be_placed_inside_an_attribute():
    html = html_of("""<img alt='{{samples}} <hr class="next-sample">'>""", HTML, samples=SAMPLES)
    assert html.endswith(">[sample 1][sample 2]")


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"1 \le a_i \le 10^9", "1 ≤ aᵢ ≤ 10⁹"),
        (r"-10^{18} < x", "−10¹⁸ < x"),
        (r"\frac{a+b}{2}", "(a + b)/2"),
        (r"x_{y+1}^{2k}", "x_(y+1)²ᵏ"),
        (r"O(n \log n)", "O(n log n)"),
        (r"\max(a, -b)", "max(a, −b)"),
        (r"200\,000", "200 000"),
        (r"1{,}000", "1,000"),
        (r"\sqrt{n}", "√n"),
        (r"\frac{1}{2}n + \frac{a}{b}", "(1/2)n + a/b"),
        (r"2\frac{1}{2} - x/\frac{1}{2}", "2(1/2) − x/(1/2)"),
        (r"\frac{a}{b}^2 + \sqrt{2}n + 2\sqrt{n}", "(a/b)² + (√2)n + 2√n"),
        (r"a \not= b \not\in c", "a ≠ b ∉ c"),
        (r"\texttt{YES}", "YES"),
        (r"\text{if \$1}", "if $1"),
        (r"\frac{1}", r"\frac{1}"),
    ],
)
def test_maths_reads_in_a_terminal(tex, text):
    assert text_of(f"${tex}$") == text


@pytest.mark.parametrize(
    ("markup", "text", "display"),
    [
        (MD, "$x^2$", "inline"),
        (MD, "$$\nx^2\n$$", "block"),
        (HTML, "<p>$$$x^2$$$</p>", "inline"),
        (HTML, r"<p>\(x^2\)</p>", "inline"),
        (HTML, "<p>$$x^2$$</p>", "block"),
        (TEX, r"\(x^2\)", "inline"),
        (TEX, r"\[x^2\]", "block"),
        (TEX, r"\begin{equation*}x^2\label{a}\end{equation*}", "block"),
    ],
)
def test_formulas_become_mathml(markup, text, display):
    (formula,) = parse(html_of(text, markup)).iter("math")
    assert formula.get("display") == display
    assert list(formula.find(".//msup").itertext()) == ["x", "2"]


@pytest.mark.parametrize("markup", [MD, HTML])
def test_prices_are_not_formulas(markup):
    assert text_of("It costs $5 or $6.", markup) == "It costs $5 or $6."


def test_markup_inside_a_formula_stays_text():
    assert text_of(r"$\text{<b>x</b>}$") == "<b>x</b>"


def test_markdown_has_tables_footnotes_and_headings_below_the_title():
    html = html_of("# Input\n\n## More\n\n|a|\n|-:|\n|1|\n\nSee[^x].\n\n[^x]: Here.")
    for expected in ("<h2>Input</h2>", "<h3>More</h3>", '<td align="right">1', 'href="#fn1"', 'id="fn1"'):
        assert expected in html


KATTIS = r"""
\problemname{Hidden title}
\newcommand{\maxn}{10^5}
\newcommand{\word}[1]{``\texttt{#1}''}
% a comment
Caf\'e costs 5\% more---or \emph{less}.\footnote{Rarely.}

\begin{Input}
\begin{itemize}
  \item $n \le \maxn$
  \item \word{a--b} or \verb|%x|
\end{itemize}
\end{Input}
\subsection*{Scoring}
\begin{tabular}{|l|l|} \hline
  Group & Points \\ \hline
  $1$ & {\bf 30} \\ \hline
\end{tabular}
\unheard{Kept} words.
"""


def test_kattis_latex():
    assert text_of(KATTIS, TEX) == (
        "Café costs 5% more—or less.[1]\n\nInput\n-----\n\n  - n ≤ 10⁵\n  - “a--b” or %x\n\n"
        "Scoring\n-------\n\n  Group   Points\n  1       30\n\nKept words.\n\n  1. Rarely."
    )


def test_macros_leave_verbatim_text_alone():
    source = r"\def\n{100}\n: \verb|\n| \begin{verbatim}a\n\end{verbatim}"
    assert text_of(source, TEX).split() == ["100:", r"\n", r"a\n"]


def test_latex_refers_to_figures_by_number():
    figures = "".join(rf"\begin{{figure}}[h]\caption{{{n}}}\label{{f:{n}}}\end{{figure}}" for n in "AB")
    assert text_of(rf"See Figure~\ref{{f:B}}. {figures}", TEX) == "See Figure 2.\n\n1. A\n\n2. B"


def test_maths_within_text_within_maths():
    assert text_of(r"\[1 \text{ if $a_{i}$ is odd}\]", TEX).strip() == "1 if aᵢ is odd"


def test_polygon_latex_has_headings_in_its_own_language():
    source = (
        "\\begin{problem}{합}{standard input}{standard output}{1 second}{256 megabytes}\n"
        "더하세요~--- <<빨리>>.\n\n\\InputFile\n두 수.\n\n\\OutputFile\n\\t{YES}\n\\end{problem}"
    )
    assert html_of(source, TEX, language="ko") == (
        "<p>더하세요&nbsp;— «빨리».</p><h2>입력</h2><p>두 수.</p><h2>출력</h2><p><code>YES</code></p>"
    )


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (TEX, r"\def\a{\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a\a}\a end"),
        (TEX, "{" * 5000 + "end"),
        (TEX, r"\begin{itemize} \textbf $ \item \end{center} } end"),
        (MD, r"$\def\a{\a\a}\a$ end"),
        (MD, "$" + "{" * 3000 + "$ end"),
        (HTML, "<div>" * 3000 + "end"),
    ],
    ids=["macro bomb", "deep groups", "unbalanced", "formula bomb", "deep formula", "deep elements"],
)
def test_bottomless_or_broken_markup_still_shows_its_words(markup, text):
    assert "end" in text_of(text, markup)


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "package"
    (folder / "statement").mkdir(parents=True)
    (folder / "statement" / "a b.png").write_bytes(PNG)
    (folder / "statement" / "part.tex").write_text("Included.")
    (folder / "secret.tex").write_text("CANARY")
    (folder / "secret.ans").write_text("CANARY")
    (tmp_path / "outside.png").write_text("CANARY")
    (folder / "statement" / "link.png").symlink_to(tmp_path / "outside.png")
    (folder / "statement" / "answer.png").symlink_to(folder / "secret.ans")
    return folder


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (MD, "![x](<a b.png>)"),
        (HTML, '<img src="a%20b.png">'),
        (TEX, r"\includegraphics[width=3cm]{a b}"),
        (TEX, r"\illustration{0.3}{a b.png}{By me}"),
    ],
)
def test_images_of_the_package_are_embedded(package, markup, text):
    assert base64.b64encode(PNG).decode() in html_of(text, markup, folder=package)


@pytest.mark.parametrize(
    "name", ["../../outside.png", "{root}/outside.png", "link.png", "answer.png", "../secret.ans", "%00.png"]
)
def test_no_other_file_is_embedded(package, name):
    html = html_of(f"![described]({name.format(root=package.parent)})", folder=package)
    assert html.strip() == '<p><img alt="described"></p>'


def test_images_stop_at_their_total_size(package, monkeypatch):
    monkeypatch.setattr(images, "IMAGES_LIMIT_BYTES", 2 * len(PNG))
    assert html_of("![x](<a b.png>)" * 3, folder=package).count("src=") == 2


def test_tex_reads_only_its_own_folder(package):
    text = text_of(r"\input{part} \input{../secret} \input{../secret.ans}", TEX, folder=package)
    assert text == "Included."


FRAGMENTS = [
    "<script>", "</script>", "<svg>", "<math>", "<mtext>", "</math>", "<style>", "<table>", "<img src=x ",
    "onerror=alert(1)", "style=color:red", "<a href='javascript:x'>", "<a href='data:text/html,x'>", ">", '"',
    "<p id=main ", "<form>", "<!--", "$", "$$", r"\text{", r"\href{javascript:x}{y}", r"\style{color:red}",
    "}", "{", "\n\n", "[a](javascript:x)", "{{samples}}", r"\begin{tabular}", r"\item", "&", "\\", "\x1b[2J",
    "&#27;", " ", r"\multicolumn", r"\verb", r"\footnote",
]  # fmt: skip


@settings(max_examples=200)
@given(st.sampled_from([MD, HTML, TEX]), st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join))
def test_nothing_active_survives(markup, text):
    for element in parse(html_of(text, markup)).iter():
        assert element.tag not in ("script", "style", "svg", "form")
        for name in element.attrib.keys() & {"onerror", "style", "href", "src", "id"}:
            assert name in ("href", "id") and element.attrib[name].startswith(("#fn", "fn"))
    assert "\x1b" not in text_of(text, markup)


def test_text_wraps_hangul_by_columns():
    assert text_of("가나다 라마바 사아자", width=13) == "가나다 라마바\n사아자"


def test_kinds_of_sample_in_a_terminal():
    samples = (
        Sample("1", b"\xef\xbb\xbf1\r\n\xfe\r\n", b"", judged=False),
        Sample("2", b"the hidden number", b"", interaction=b"<5\n>6\n"),
        Sample("3", b"9" * (SAMPLE_LIMIT_BYTES + 1)),
    )
    text = text_of("", samples=samples)
    assert "-\n1\n\ufffd\n\nSample output 1\n---------------\n(empty)\n\nThis sample is not judged." in text
    assert "<5\n>6" in text
    assert "hidden" not in text
    assert text.endswith("9\n…")


def test_a_missing_or_pdf_statement_still_has_samples(tmp_path):
    assert text_of("", statements=(), samples=SAMPLES).startswith("This problem has no statement.\n\nSample")
    pdf = Statement("en", Markup.PDF, tmp_path / "a.pdf")
    assert f"PDF file.\n{tmp_path}/a.pdf\n\nSample" in text_of("", statements=(pdf,), samples=SAMPLES)


def test_samples_are_drawn_with_their_own_output():
    visualiser = Tool(Program("visualiser.py", {}), Convention.PYTHON)
    view = statement_view(problem(visualiser=visualiser), picture=lambda _, *files: repr(files))
    assert view.parts[1].picture == repr((b"1 2\n", b"3\n", b"3\n"))


def test_terminal_text_loads_no_template_engine():
    heavy = {"jinja2", "pygments", "pylatexenc"}
    code = f"import sys, judge.reports.statements.text; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("written", "dollars"),
    [
        (r"is \( a \le b \), so", r"is $a \le b$, so"),
        (r"is \[a \le b\] so", r"is $$a \le b$$ so"),
        ("is\n\n\\[\na\n- b\n\\]\n", "is\n\n$$\na\n- b\n$$\n"),
        ("$$$a_1$$$ and $$$b_1$$$", "$a_1$ and $b_1$"),
        ("$$$$$$a$$$$$$", "$$a$$"),
        (r"정수\(n\)이", "정수$n$이"),
        (r"$5 for \(n\)", r"\$5 for $n$"),
        ("| a |\n|---|\n| \\(x\\) |\n", "| a |\n|---|\n| $x$ |\n"),
    ],
)
def test_other_judges_formulas_are_read_in_markdown(written, dollars):
    assert with_dollar_maths(written) == dollars
    assert "<math" in markdown_to_html(written)
    assert markdown_to_html(written) == markdown_to_html(dollars)
    assert markdown_to_latex(written) == markdown_to_latex(dollars)


@pytest.mark.parametrize(
    "text",
    [
        r"`\(a\)` and ``$$$a$$$``",
        "```\n\\(a\\)\n```\n\n    \\[a^2\\]\n",
        r"a\[i+1\] is in \[1, n\] \(see the notes\)",
        r"\\(a\\) and [this](a_\(b\).html)",
        r"$$a \\[2pt] b$$ and $\$$",
    ],
)
def test_code_and_escaped_brackets_are_not_formulas(text):
    assert with_dollar_maths(text) == text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (Markup.HTML, "<div>" * 100_000),
        (Markup.HTML, "<div></span>" * 5000),
        (Markup.HTML, "<p>" + "".join(f"<b id={n}>" for n in range(500)) + "<p>x" * 50_000),
        (Markup.HTML, "<a " + " ".join(f"a{n}" for n in range(5000)) + ">"),
        (Markup.HTML, "$a$ " * 20_000),
        (Markup.LATEX, "a b " * 100_000),
        (Markup.MARKDOWN, "<div>" * 5000),
        (Markup.MARKDOWN, "![" * 100_000),
        (Markup.MARKDOWN, "$$a\n\n" * 3000),
        (Markup.LATEX, r"\begin{minted}" * 50_000),
    ],
    ids=lambda each: str(each)[:15],
)
def test_a_statement_too_intricate_to_format_is_shown_as_its_source(markup, text):
    [html, *_] = lay_out(problem(text, markup), problem(text, markup).statement(), lambda name: None)
    assert unescape(re.sub("</?(pre|code)>", "", html)).strip() == text.strip()


def test_long_and_careless_html_is_still_formatted():
    text = "<div><p>a<ul><li>b<li><i>c</i></ul><table><tr><td>d<td>e<br></table></div>" * 1000
    assert "<div>" not in statement_text(problem(text, Markup.HTML))
