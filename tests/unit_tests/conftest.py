import pytest


@pytest.fixture
def run_tests(grade):
    """Grades `source`, as the module `bank`, with the test file `tests`."""

    def run(tests, source, *, keys="", settings="", files=None, **options):
        yaml = f"{settings}\nunit_tests: {{file: test_bank.py, module: bank, {keys}}}\n"
        submission = source if isinstance(source, dict) else {"handed-in.py": source}
        return grade({"problem.yaml": yaml, "test_bank.py": tests, **(files or {})}, submission, **options)

    return run
