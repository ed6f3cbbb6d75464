"""The routes to the data, against a miniature NLTK folder, index and conda channel."""

import asyncio
import functools
import hashlib
import io
import json
import os
import pickle
import shutil
import subprocess
import sys
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import nltk.data
import nltk.downloader
import pytest
from nltk.tokenize.punkt import PunktSentenceTokenizer

from pylex import data
from pylex._support import download
from pylex.errors import PylexError

WORDNET = b"WordNet 3.0 Copyright 2006"
TAGGER = "taggers/averaged_perceptron_tagger/averaged_perceptron_tagger.pickle"


def old_punkt():
    tokenizer = PunktSentenceTokenizer()
    tokenizer._params.abbrev_types.update({"dr", "etc"})
    tokenizer._params.collocations.add(("##number##", "may"))
    tokenizer._params.ortho_context["bank"] = 34
    return pickle.dumps(tokenizer, 3)


FILES = {
    "corpora/wordnet/data.adv": WORDNET,
    "corpora/semcor/brown1/tagfiles/br-a01.xml": b"<contextfile/>",
    "corpora/stopwords/german": b"aber",
    "tokenizers/punkt/PY3/english.pickle": old_punkt(),
    TAGGER: pickle.dumps(({"bias": {"NN": 0.5}}, {"the": "DT"}, {"NN", "DT"}), 2),
    "corpora/wordnet31/data.adv": b"not needed",
}


def put(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def world(tmp_path, monkeypatch):
    """An empty cache and NLTK folder, an unreachable index, and an empty channel on this host."""
    world = SimpleNamespace(index={}, requests=[])
    world.cache, world.nltk, world.channel = (tmp_path / name for name in ("c", "nltk", "forge"))

    def urlopen(url, **_):
        if (name := url.rsplit("/", 1)[1]) not in world.index:
            raise OSError("no route to the index")
        return io.BytesIO(world.index[name])

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            world.requests.append(self.path)

    handler = functools.partial(Handler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("PYLEX_CACHE", str(world.cache))
        monkeypatch.setattr(nltk.data, "path", [str(world.nltk)])
        monkeypatch.setattr(nltk.downloader, "urlopen", urlopen)
        monkeypatch.setattr(download, "CHANNEL", f"http://127.0.0.1:{server.server_port}/forge")
        yield world
        server.shutdown()


def publish_on_index(world):
    content = WORDNET + b" from the index"
    package = zipped({"wordnet/data.adv": content})
    world.index["wordnet.zip"] = package
    world.index["index.xml"] = f"""<nltk_data><packages>
        <package id="wordnet" subdir="corpora" url="https://index.invalid/wordnet.zip" unzip="0"
                 size="{len(package)}" unzipped_size="{len(content)}"
                 checksum="{hashlib.md5(package).hexdigest()}"
                 sha256_checksum="{hashlib.sha256(package).hexdigest()}"/>
        </packages><collections/></nltk_data>""".encode()


def publish_on_channel(world):
    archive = world.channel / "linux-64" / "nltk_data-2022.05.27-0.tar.bz2"
    archive.parent.mkdir(parents=True)
    put(world.channel / "lib" / "nltk_data", FILES)
    with tarfile.open(archive, "w:bz2") as tar:
        tar.add(world.channel / "lib", "lib")
    record = {"name": "nltk_data", "version": "2022.05.27", "build": "0", "build_number": 0}
    record["size"] = archive.stat().st_size
    record["sha256"] = hashlib.sha256(archive.read_bytes()).hexdigest()
    archive.with_name("repodata.json").write_text(json.dumps({"packages": {archive.name: record}}))
    return archive


def wordnet_text():
    return (data.locate("wordnet") / "data.adv").read_bytes()


@pytest.mark.parametrize(
    "files", [FILES, {"corpora/wordnet.zip": zipped({"wordnet/data.adv": WORDNET})}]
)
def test_what_nltk_has_comes_first_and_is_kept(world, files):
    put(world.nltk, files)
    publish_on_index(world)
    assert wordnet_text() == WORDNET
    shutil.rmtree(world.nltk)
    assert wordnet_text() == WORDNET


@pytest.mark.parametrize(
    "files",
    [{}, {"corpora/wordnet/data.adv": b"WordNet 3.1"}, {"corpora/wordnet.zip": b"cut short"}],
)
def test_the_index_is_next_if_nltk_has_no_sound_copy(world, files):
    put(world.nltk, files)
    publish_on_index(world)
    assert wordnet_text().endswith(b"from the index")
    assert {path.name for path in data.locate("wordnet").iterdir()} == {"data.adv", "manifest.json"}
    assert not world.requests


@pytest.mark.parametrize(
    "reply",
    [
        b"",
        b"<html><body>Sign in to this network<br></body></html>",
        b"<html><body>Sign in to this network</body></html>",
        b"\xff\xfe\x00",
        b"<nltk_data><packages><package/></packages></nltk_data>",
        b'<nltk_data><packages><package id="wordnet" url="x" size="big"/></packages></nltk_data>',
    ],
)
def test_a_malformed_index_gives_way_to_conda(world, reply):
    world.index["index.xml"] = reply
    publish_on_channel(world)
    assert wordnet_text() == WORDNET


def test_one_conda_download_serves_every_need(world):
    publish_on_channel(world)
    assert wordnet_text() == WORDNET
    world.requests.clear()
    assert (data.locate("semcor") / "brown1/tagfiles/br-a01.xml").read_text() == "<contextfile/>"
    assert (data.locate("stopwords") / "german").read_text() == "aber"
    assert (data.locate("punkt") / "abbrev_types.txt").exists()
    assert len(list(data.locate("tagger").glob("averaged_*.json"))) == 3
    assert not world.requests
    assert not [*world.cache.rglob("*.bz2"), *world.cache.rglob("wordnet31*")]


def test_conda_downloads_inside_a_notebooks_event_loop(world):
    async def cell():
        return wordnet_text()

    publish_on_channel(world)
    assert asyncio.run(cell()) == WORDNET


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda archive: archive.write_bytes(b"something else"), "damaged"),
        (Path.unlink, "404"),
        (lambda archive: shutil.rmtree(archive.parent), "nltk_data"),
    ],
)
def test_one_error_names_every_failure(world, spoil, cause):
    spoil(publish_on_channel(world))
    with pytest.raises(PylexError, match=f"no route to the index.*conda-forge.*{cause}.*NLTK_DATA"):
        data.locate("wordnet")
    assert all(path.suffix == ".lock" for path in (world.cache / "data").iterdir())


def test_a_download_that_cannot_fit_is_not_begun(world, monkeypatch):
    archive = publish_on_channel(world)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10))
    with pytest.raises(PylexError, match="the download needs"):
        data.locate("wordnet")
    assert not any(path.endswith(archive.name) for path in world.requests)


def test_old_pickles_become_nltks_present_layout(world):
    put(world.nltk, FILES)
    tagger = {
        path.name.split(".")[1]: json.loads(path.read_text())
        for path in data.locate("tagger").glob("averaged_perceptron_tagger_eng.*.json")
    }
    assert tagger == {
        "weights": {"bias": {"NN": 0.5}},
        "tagdict": {"the": "DT"},
        "classes": ["DT", "NN"],
    }
    punkt = data.locate("punkt")
    assert (punkt / "abbrev_types.txt").read_text() == "dr\netc"
    assert (punkt / "collocations.tab").read_text() == "##number##\tmay"
    assert (punkt / "ortho_context.tab").read_text() == "bank\t34"


def test_a_pickle_that_holds_more_than_tables_is_not_loaded(world):
    put(world.nltk, {TAGGER: pickle.dumps(({}, {}, [Path("NN")]))})
    with pytest.raises(PylexError, match="Cannot download"):
        data.locate("tagger")


def test_copies_are_private_regular_files_whatever_the_umask(world):
    put(world.nltk, FILES)
    (world.nltk / "link").hardlink_to(world.nltk / "corpora/semcor/brown1/tagfiles/br-a01.xml")
    umask = os.umask(0o002)
    try:
        folder = data.locate("semcor")
    finally:
        os.umask(umask)
    file = folder / "brown1/tagfiles/br-a01.xml"
    assert file.stat().st_nlink == 1
    assert not any(path.stat().st_mode & 0o022 for path in (file, *file.parents[:3]))


def test_cached_data_needs_no_nltk(world):
    put(world.nltk, FILES)
    data.locate("wordnet")
    script = "import sys, pylex.data; pylex.data.locate('wordnet'); print('nltk' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_threads_may_share_the_real_wordnet():
    wordnet = data.wordnet()
    assert wordnet.get_version() == "3.0"
    keys = (data.locate("wordnet") / "index.sense").read_text().splitlines()[::500]
    keys = [line.split()[0] for line in keys]
    with ThreadPoolExecutor(4) as threads:
        assert [lemma.key() for lemma in threads.map(wordnet.lemma_from_key, keys)] == keys
