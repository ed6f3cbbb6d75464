"""A fixture for tests that must compile their dictionaries anew."""

import pytest

from pylex import open_lexicon
from pylex._support import cache


@pytest.fixture(scope="module", autouse=True)
def scratch_cache(tmp_path_factory):
    """Use a cache that shares only the data and the compiled WordNet with the real one."""
    open_lexicon("wordnet").stem("words")
    scratch = tmp_path_factory.mktemp("cache")
    for pattern in ("data", "english-*", "wordnet-*"):
        for folder in cache.root().glob(pattern):
            if folder.is_dir():
                (scratch / folder.name).symlink_to(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYLEX_CACHE", str(scratch))
        yield
