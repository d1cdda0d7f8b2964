"""Java's class name is found from the source."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.config import load_config
from judge.languages import CompileError
from judge.languages.classes import read_declarations
from judge.languages.layout import lay_out
from judge.model import Program

MAIN = "public static void main(String[] args) {}"


def layout(files, entry=None):
    sources = {name: text.replace("MAIN", MAIN).encode() for name, text in files.items()}
    return lay_out(Program("sol", sources, entry=entry), load_config().languages["java"])


@pytest.mark.parametrize(
    ("source", "file", "main_class"),
    [
        ("class A { MAIN }", "Main.java", "A"),
        ("\ufeffpublic class A { MAIN }", "A.java", "A"),
        ("/* public class B { MAIN } */ final public\nclass\nA<T> extends C { MAIN }", "A.java", "A"),
        ("// package x;\rpackage a.b; public class A { MAIN }", "A.java", "a.b.A"),
        ('class B { String s = "\\" } public class C { MAIN }"; } class A { MAIN }', "Main.java", "A"),
        ("class B { char c = '\"', d = '{', e = '\\''; } public class A { MAIN }", "A.java", "A"),
        ('class B { String s = """\n " } MAIN \\""" """; } class A { MAIN }', "Main.java", "A"),
        ('class B { String s = "//"; } class A { MAIN }', "Main.java", "A"),
        ("public class A { public static class B { MAIN } }", "A.java", "A$B"),
        ("class A { public class B {} MAIN }", "Main.java", "A"),
        ("public class A {} class B { MAIN }", "A.java", "B"),
        ("class B { MAIN } public class A { MAIN }", "A.java", "A"),
        ("class B { MAIN } class Main { MAIN }", "Main.java", "Main"),
        ("class Sol { MAIN } class B { MAIN }", "Main.java", "Sol"),
        ("class Main { void main(int a) {} void main() {} } class A { MAIN }", "Main.java", "A"),
        ('@SuppressWarnings({"a", "b"}) public class A { MAIN }', "A.java", "A"),
        ("class A { Object o = A.class; int[] a = {1}; { f(() -> { g(); }); } MAIN }", "Main.java", "A"),
        ("public record A(int x) { static public void main(final String... a) {} }", "A.java", "A"),
        ("public enum A { X, Y; MAIN }", "A.java", "A"),
        ("public interface A { static void main(java.lang.String[]a) {} }", "A.java", "A"),
        ("class Reader {} void main() {}", "Main.java", "Main"),
    ],
)
def test_one_source(source, file, main_class):
    laid = layout({"Sol.java": source})
    assert (laid.sources, laid.main_class) == ([file], main_class)


def test_a_package_may_name_the_entry_as_a_file_or_a_class():
    files = {"grader.java": "public class grader { MAIN }", "Main.java": "class Main { MAIN }"}
    assert layout(files).main_class == "Main"
    assert layout(files, "grader.java").main_class == layout(files, "grader").main_class == "grader"


def test_two_equal_candidates_are_not_guessed_between():
    with pytest.raises(CompileError, match="which of A, B starts"):
        layout({"x.java": "class A { MAIN } class B { MAIN }"})


def test_the_names_of_deeply_nested_classes_cannot_fill_memory():
    source = "class A { void main() {} " * 3000
    assert sum(len(each.name) for each in read_declarations(source, "Main").mains) < len(source)


@given(st.lists(st.sampled_from([*"{}();\"'\\/*\n.", "class", "A", "public", "void main", MAIN, '"""'])))
def test_any_text_can_be_read(words):
    assert all(each.name for each in read_declarations(" ".join(words), "Main").mains)
