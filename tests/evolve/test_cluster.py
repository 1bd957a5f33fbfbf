"""A real Dask cluster on loopback, with one worker process that has one thread."""

import pytest
from distributed import Client, LocalCluster

import plytune
from evolve.play import cluster as cluster_module

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workspace")]

HOST = "127.0.0.1"
SMALL = {"size": 6, "depth": 1, "games": 2000}


@pytest.fixture(scope="module")
def client():
    options = {"host": HOST, "dashboard_address": f"{HOST}:0", "memory_limit": None}
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def match(client, **options):
    address = client.scheduler.address
    return plytune.match("konane", "baseline", "random", cluster=address, **SMALL, **options)


def test_a_cluster_of_one_thread_plays_the_games(client, monkeypatch):
    here = plytune.match("konane", "baseline", "random", **SMALL)
    monkeypatch.setattr("evolve.play.arena.Batch.play", None)  # so none can be played here
    there = match(client)
    assert (there.pentanomial, there.nodes) == (here.pentanomial, here.nodes)


def test_tables_learn_the_same_from_a_clusters_games(client):
    options = {"features": "corner_2x6", "size": 6, "depth": 1, "games": 16, "confirm_games": 2}
    here, there = (
        plytune.fit("konane", cluster=c, **options) for c in (None, client.scheduler.address)
    )
    assert (
        plytune.Weights.load(here.weights).checksum == plytune.Weights.load(there.weights).checksum
    )


def test_an_argument_that_will_not_unpickle_on_the_worker_is_an_error(client, monkeypatch):
    monkeypatch.setattr("search.engine.Engine.__reduce__", lambda _: (__import__, ("only_here",)))
    with pytest.raises(plytune.InputError, match=r"could not play: .*No module named 'only_here'"):
        match(client)


def test_a_cluster_that_loses_its_last_worker_is_an_error(client, monkeypatch):
    monkeypatch.setattr(cluster_module, "RESTART_SECONDS", 0.1)
    arena = cluster_module.ClusterArena

    def lose_worker(self, batches):
        client.retire_workers(list(client.nthreads()), close_workers=True)

    monkeypatch.setattr(arena, "warm_up", lose_worker)
    with pytest.raises(plytune.InputError, match=r"could not play: .*workers"):
        match(client)
