"""Markdown as the LaTeX that a legacy package's statement must be."""

import html
import re
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode

from judge.markup import parse_markdown

_SPECIAL = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "°": r"$^\circ$",
    "×": r"$\times$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "≠": r"$\ne$",
}
_AROUND = {
    "paragraph": ("", "\n\n"),
    "em": (r"\emph{", "}"),
    "strong": (r"\textbf{", "}"),
    "bullet_list": ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
    "ordered_list": ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
    "blockquote": ("\\begin{quote}\n", "\\end{quote}\n\n"),
    "softbreak": ("\n", ""),
    "hardbreak": ("\\newline\n", ""),
    "s": (r"\sout{", "}"),
    "hr": ("\\noindent\\hrulefill\n\n", ""),
}
# Other tags are dropped. Without these, 10<sup>9</sup> would read as 109.
_TAGS = {
    "sup": r"\textsuperscript{",
    "/sup": "}",
    "sub": r"\textsubscript{",
    "/sub": "}",
    "br": " \\leavevmode\\newline\n",
    "/p": "\n\n",
    "/li": "\n\n",
    "/tr": "\n\n",
    "/td": r"\quad{}",
    "/th": r"\quad{}",
}
_MARKUP = re.compile(r"(<!--.*?(?:-->|\Z)|<[^<>]*>)", re.DOTALL)
_PICTURE = re.compile(r"[^:%#{}\\]+\.(png|jpe?g|pdf)", re.IGNORECASE)  # a file that LaTeX can include
_COLUMNS = {"text-align:center": "c", "text-align:right": "r"}


def escape(text: str) -> str:
    return "".join(_SPECIAL.get(character, character) for character in text)


def verbatim(text: str) -> str:
    inert = text.rstrip("\n").replace(r"\end{verbatim}", r"\end {verbatim}")
    return f"\\begin{{verbatim}}\n{inert}\n\\end{{verbatim}}\n\n"


def markdown_to_latex(source: str) -> str:
    return _latex(SyntaxTreeNode(parse_markdown(source)))


def _latex(node: SyntaxTreeNode) -> str:
    if node.type == "table":
        return _table(node)
    inner = "".join(map(_latex, node.children))
    match node.type:
        case "text":
            return escape(node.content)
        case "code_inline":
            return f"\\texttt{{{escape(node.content)}}}"
        case "fence" | "code_block":
            return verbatim(node.content)
        case "math_inline":
            return f"${_formula(node.content)}$"
        case "math_block" | "math_inline_double":
            return f"\\[{_formula(node.content)}\\]" + "\n\n" * node.block
        case "footnote_ref" | "footnote":
            return f"\\textsuperscript{{{node.meta['id'] + 1}}}{inner}"
        case "heading":
            return f"\\{'section' if node.tag in ('h1', 'h2') else 'subsection'}*{{{inner}}}\n\n"
        case "ordered_list" if "start" in node.attrs:
            inner = f"\\setcounter{{enumi}}{{{int(node.attrs['start']) - 1}}}\n{inner}"
        case "list_item":
            return f"\\item{{}} {inner.strip()}\n"
        case "link":
            url = re.sub("[%#&]", r"\\\g<0>", str(node.attrs["href"]))
            return f"\\href{{{url}}}{{{inner}}}"
        case "image":
            return _picture(str(node.attrs["src"])) or inner
        case "html_block" | "html_inline":
            return "".join(map(_from_html, _MARKUP.split(node.content))) + "\n" * node.block
    before, after = _AROUND.get(node.type, ("", ""))
    return before + inner + after


def _formula(tex: str) -> str:
    """The formula without what only browsers accept: empty lines, `\\lt`, and nested displays."""
    tex = re.sub(r"\\([lg])t(?![A-Za-z])", lambda found: "<" if found[1] == "l" else ">", tex)
    tex = re.sub(r"(\\(?:begin|end)\{(?:align|gather))\*?\}", r"\1ed}", tex)
    return re.sub(r"\n\s*\n", "\n", tex)


def _picture(url: str) -> str:
    name = unquote(url)
    return f"\\includegraphics[width=0.6\\textwidth]{{{name}}}" if _PICTURE.fullmatch(name) else ""


def _from_html(piece: str) -> str:
    """The LaTeX for one HTML tag, or for the text between two tags."""
    if not _MARKUP.fullmatch(piece):
        return escape(html.unescape(piece))
    if source := re.match(r"""<img\b.*?\bsrc=["']([^"']*)""", piece, re.IGNORECASE | re.DOTALL):
        return _picture(source[1])
    name = re.match(r"<(/?\w+)", piece)
    return _TAGS.get(name[1].lower(), "") if name else ""


def _table(node: SyntaxTreeNode) -> str:
    rows = [row for part in node.children for row in part.children]
    columns = "|".join(_COLUMNS.get(str(cell.attrs.get("style")), "l") for cell in rows[0].children)
    lines = "".join(" & ".join(map(_latex, row.children)) + " \\\\ \\hline\n" for row in rows)
    return f"\\begin{{tabular}}{{|{columns}|}}\n\\hline\n{lines}\\end{{tabular}}\n\n"
