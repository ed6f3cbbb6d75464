"""Runs each plunit file in plain swipl, which shows that the Prolog needs no Python."""

import subprocess
from pathlib import Path

import pytest

SUITES = sorted((Path(__file__).parent / "prolog").glob("*.plt"))


@pytest.mark.parametrize("suite", SUITES, ids=lambda path: path.stem)
def test_plunit(suite, tmp_path):
    strict = ["--on-error=status", "--on-warning=status", "-f", "none"]
    done = subprocess.run(
        ["swipl", *strict, "-g", "run_tests", "-t", "halt", "-l", suite],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
        timeout=120,
    )
    report = done.stdout + done.stderr
    assert done.returncode == 0, report
    assert "passed" in report, report
