"""Many texts: processes, threads and Dask all give what one loop gives."""

import os
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import joblib
import pytest

import pylex
from pylex._support.parallel import spread


@pytest.fixture(scope="module")
def tagger():
    return pylex.Tagger()


@pytest.fixture(scope="module")
def texts():
    rng = random.Random(1)
    nouns, verbs = (
        ["bank", "river", "interest", "plant", "key", "court"],
        ["ran", "held", "struck", "saw"],
    )
    return [
        f"The {rng.choice(nouns)} {rng.choice(verbs)} a {rng.choice(nouns)}." for _ in range(40)
    ] + [""]


def everything(results):
    return [(r, [(word.reasons, word.alternatives) for word in r.words]) for r in results]


@pytest.fixture(scope="module")
def expected(tagger, texts):
    return everything(map(tagger.tag, texts))


def test_a_tagger_pickles_as_its_settings(tagger, texts, expected):
    pickled = pickle.dumps(tagger)
    assert len(pickled) < 10_000
    assert everything(map(pickle.loads(pickled).tag, texts)) == expected


def test_threads_can_share_a_new_tagger(texts, expected):
    with ThreadPoolExecutor(8) as pool:
        assert everything(pool.map(pylex.Tagger().tag, texts)) == expected


def test_two_jobs_give_the_same_results_in_order(tagger, texts, expected):
    assert everything(tagger.tag_many(iter(texts), jobs=2)) == expected


def test_a_dask_cluster_gives_the_same_results(tagger, texts, expected):
    from distributed import Client

    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        Client(n_workers=2, threads_per_worker=1, **local) as client,
        joblib.parallel_config(backend="dask"),
    ):
        assert everything(tagger.tag_many(texts, jobs=-1)) == expected
        used = set(spread(lambda _: os.getpid(), range(9), jobs=-1))
        assert used <= set(client.run(os.getpid).values())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("jobs", [1, 2])
def test_work_is_lazy_and_can_be_abandoned(jobs):
    numbers = count()
    results = spread(str, numbers, jobs)
    assert list(islice(results, 3)) == ["0", "1", "2"]
    del results
    assert next(numbers) <= 16


def test_a_dead_worker_is_one_clear_error_and_the_next_run_works():
    with pytest.raises(pylex.PylexError, match="worker process died"):
        list(spread(os._exit, [1, 1], jobs=2))
    assert list(spread(abs, [-1, -2], jobs=2)) == [1, 2]


def test_an_error_in_a_worker_arrives_as_itself(tagger):
    with pytest.raises(pylex.PylexError, match="Expected text"):
        list(tagger.tag_many(["A bank.", None], jobs=2))
