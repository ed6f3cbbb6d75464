import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

import pylex

ROOT = Path(__file__).parent.parent


def build(folder, version):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=[version])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build(tmp_path_factory.mktemp("wheel"), "standard")


def test_the_wheel_holds_one_package(site):
    assert {path.name for path in site.iterdir()} == {
        "pylex",
        f"pylex-{pylex.__version__}.dist-info",
    }
    assert (site / "pylex" / "py.typed").exists()


@pytest.mark.parametrize("folder", ["prolog", "lexicon"])
def test_the_wheel_holds_the_shipped_folders(site, folder):
    def listing(root):
        return {path.relative_to(root) for path in root.rglob("*.*")}

    generated = {Path("wordnet.pl"), Path(".DS_Store")}
    shipped = {path for path in listing(ROOT / folder) - generated if path.suffix != ".qlf"}
    assert shipped
    assert listing(site / "pylex" / folder) == shipped


def test_the_wheel_tags_outside_the_checkout(site):
    script = (
        "import pylex, pylex._support.files; print(pylex._support.files.PROLOG);"
        "print(*(word.lemma for word in pylex.disambiguate('Geese flew south.').words))"
    )
    environment = os.environ | {"PYTHONPATH": str(site)}
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=site.parent, env=environment, text=True
    )
    assert output.splitlines() == [str(site.resolve() / "pylex" / "prolog"), "goose fly south"]


def test_an_editable_install_holds_no_copies(tmp_path):
    site = build(tmp_path, "editable")
    assert not (site / "pylex").exists()
    assert [Path(file.read_text().strip()) for file in site.glob("*.pth")] == [ROOT.resolve()]
