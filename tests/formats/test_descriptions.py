"""What a package says about its problem: summary, tags, difficulty, editorials and attachments."""

import pytest

from judge.config import load_config
from judge.errors import PackageError
from judge.packages import load_problem


def load(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return load_problem(folder, load_config())


NATIVE = {"samples/1.in": "1\n", "samples/1.ans": "1\n"}


@pytest.mark.parametrize("tags", ["[DP, prefix  sums, dp]", "DP, prefix sums"])
def test_a_native_package_describes_itself(tmp_path, tags):
    settings = f"summary: |\n  Add\n  up.\ntags: {tags}\ndifficulty: 3\nconstraints: {{N: [1, 9]}}\n"
    texts = {"editorial.ko.md": "{{N.max}}번", "editorial.md": "Loop.", "attachments/tools/try.py": ""}
    problem = load(tmp_path, {**NATIVE, "problem.yaml": settings, **texts})
    assert (problem.summary(), problem.tags, problem.difficulty) == ("Add up.", ("dp", "prefix sums"), 3)
    assert [problem.editorial(each).content.decode() for each in ("ko", "fr")] == ["9번", "Loop."]
    assert problem.statements == ()
    assert list(problem.attachments) == ["tools/try.py"]


def test_a_difficulty_out_of_range_is_refused(tmp_path):
    with pytest.raises(PackageError, match=r"problem.yaml:1: difficulty: .*<= 10"):
        load(tmp_path, {**NATIVE, "problem.yaml": "difficulty: 1500\n"})


def test_an_attachment_that_links_to_a_solution_is_withheld(tmp_path):
    (tmp_path / "attachments").mkdir()
    (tmp_path / "attachments/start.py").symlink_to("../solutions/accepted/main.py")
    problem = load(tmp_path, {**NATIVE, "problem.yaml": "title: T\n", "solutions/accepted/main.py": ""})
    assert problem.attachments == {}
    assert "start.py: is not shown" in problem.warnings[0]


def test_an_icpc_package_has_keywords_a_solution_and_attachments(tmp_path):
    files = {
        "problem.yaml": "name: T\nkeywords: Graphs bfs\nlimits: {time_limit: 1}\n",
        "data/secret/1.in": "",
        "data/secret/1.ans": "",
        "solution/solution.en.tex": "Search.",
        "attachments/tool.py": "",
    }
    problem = load(tmp_path, files)
    assert (problem.tags, list(problem.attachments)) == (("graphs", "bfs"), ["tool.py"])
    assert (problem.editorial().content, problem.statement()) == (b"Search.", None)
