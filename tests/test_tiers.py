"""The two tiers hold every test between them, and a test of the samples cannot skip unnoticed in CI."""

import re
from pathlib import Path

import pytest

from support import samples
from support.tiers import LONG_FILES, LONG_TESTS, SWEEPS, SWEPT_FILES

TESTS = Path(__file__).resolve().parent


@pytest.fixture
def suite(pytester):
    """Returns a folder for a small suite that runs under the real `conftest.py`."""
    pytester.makeconftest((TESTS / "conftest.py").read_text("utf-8"))
    pytester.makeini("[pytest]\nmarkers = sweep\naddopts = -p no:pytest-qt -p no:hypothesispytest")
    return pytester


def test_each_name_in_the_table_of_sweeps_is_that_of_one_test():
    source = "\n".join(path.read_text("utf-8") for path in TESTS.rglob("test_*.py"))
    defined = re.findall(r"(?m)^def (test_\w+)", source)
    assert [name for name in (*SWEEPS, *LONG_TESTS) if defined.count(name) != 1] == []
    assert [name for name in (*LONG_FILES, *SWEPT_FILES) if not (TESTS / "gui" / name).exists()] == []


def test_the_first_case_of_a_sweep_is_in_the_first_tier_and_the_others_in_the_second(suite):
    cases = "@pytest.mark.parametrize('number', [1, 2, 3])"
    others = f"def test_quick(): pass\ndef {LONG_TESTS[0]}(): pass"
    suite.makepyfile(f"import pytest\n{cases}\ndef {SWEEPS[0]}(number): pass\n{others}")

    def names(tier):
        passed, _skipped, _failed = suite.inline_run("-m", tier).listoutcomes()
        return [report.head_line for report in passed]

    assert names("not sweep") == [f"{SWEEPS[0]}[1]", "test_quick"]
    assert names("sweep") == [f"{SWEEPS[0]}[2]", f"{SWEEPS[0]}[3]", LONG_TESTS[0]]


def test_only_the_first_test_of_a_swept_file_is_in_the_first_tier(suite):
    (suite.mkdir("gui") / SWEPT_FILES[0]).write_text("def test_one(): pass\ndef test_two(): pass")
    passed, _skipped, _failed = suite.inline_run("-m", "not sweep", "--import-mode=importlib").listoutcomes()
    assert [report.head_line for report in passed] == ["test_one"]


@pytest.mark.parametrize(
    ("present", "options", "fails"),
    [(True, ["--strict-samples"], True), (False, ["--strict-samples"], False), (True, [], False)],
)
def test_a_skipped_test_of_the_samples_fails_ci_if_they_are_there(
    suite, monkeypatch, present, options, fails
):
    monkeypatch.setattr(samples, "SAMPLES", suite.path if present else suite.path / "absent")
    suite.makepyfile(
        """
        import pytest
        from support.samples import sample

        @pytest.mark.skip(reason="a program is missing")
        def test_a_sample(): sample(".")
        """
    )
    assert bool(suite.inline_run(*options).ret) is fails
