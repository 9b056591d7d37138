"""Starting or joining a Ray cluster, and running a step on it."""

import logging
import os
import pickle
import site
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar
from unittest.mock import patch

from ..benchmark.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")


@contextmanager
def cluster(engine: str, address: str | None = None) -> Iterator[None]:
    """Does nothing for the local engine. A Ray that the caller has started is used, and left running."""
    if engine != "ray":
        yield
        return
    if find_spec("ray") is None or (address and address.startswith("ray://") and find_spec("grpc") is None):
        raise InputError("The Ray engine is an extra. In ctxcap's folder, run: pip install '.[ray]'")
    environment = {"RAY_USAGE_STATS_ENABLED": "0"}  # Ray reads these on import
    if not address:
        environment["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # keeps it on loopback, as on Windows and macOS
    with patch.dict(os.environ, environment):
        import ray

        if ray.is_initialized():
            yield
            return
        try:
            _start(address, Path(_home().name))
            yield
        finally:
            ray.shutdown()


def actor_options() -> dict[str, Any]:
    """For a step that holds a network: an actor on each GPU, or else on half of the CPUs."""
    import ray

    cpus, gpus = (int(ray.cluster_resources().get(kind, 0)) for kind in ("CPU", "GPU"))
    if gpus:
        return {"compute": ray.data.ActorPoolStrategy(size=gpus), "num_gpus": 1, "num_cpus": 0}
    cpus_each = 1 if cpus > 1 else 0  # a lone CPU must stay free for the tasks that feed the actor
    return {"compute": ray.data.ActorPoolStrategy(size=max(1, cpus // 2)), "num_cpus": cpus_each}


def ask_worker(question: Callable[[], Result]) -> Result:
    """Call `question` where an actor would run.

    The driver's hardware may be another, and a GPU that Ray counts may be one that the worker's torch cannot use.
    """
    import ray

    needs = {"num_gpus": 1, "num_cpus": 0} if ray.cluster_resources().get("GPU") else {"num_cpus": 1}
    answer: Result = ray.get(ray.remote(**needs)(lambda: question()).remote())
    return answer


def on_cluster(pipeline: Callable[[], Iterator[Result]]) -> Iterator[Result]:
    """What a pipeline of Ray Data yields. Ray Data cannot run over a ray:// connection, so there an actor runs it."""
    import ray

    if not ray.util.client.ray.is_connected():
        yield from pipeline()
        return

    class Driver:
        def __init__(self) -> None:
            self._results = pipeline()

        def take(self) -> list[Result]:
            return list(islice(self._results, 1))

    driver = ray.remote(num_cpus=0)(Driver).remote()
    try:
        while results := ray.get(driver.take.remote()):
            yield from results
    finally:
        ray.kill(driver)


def map_on_ray(work: Callable[[Item], Result], items: list[Item]) -> Iterator[Result]:
    """Like `map`, in any order. An actor lives on, so `work` may cache what it loads."""
    import ray

    class Worker:
        def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
            return {"result": pickle.dumps(work(pickle.loads(row["item"])))}

    def pipeline() -> Iterator[Result]:
        rows = ray.data.from_items([{"item": pickle.dumps(item)} for item in items], override_num_blocks=len(items))
        return (pickle.loads(row["result"]) for row in rows.map(Worker, **actor_options()).iter_rows())

    return on_cluster(pipeline)


@cache
def _home() -> tempfile.TemporaryDirectory[str]:
    """One for the whole process: Ray saves its token there once, and a Ray that starts later must find it."""
    return tempfile.TemporaryDirectory()


def _start(address: str | None, home: Path) -> None:
    import ray
    from huggingface_hub.constants import HF_HOME

    if address:
        try:
            _join(address)
        except (ConnectionError, ValueError) as error:
            raise InputError(f"There is no Ray cluster at {address}: {error} Check it with `ray status`.") from error
        except (RuntimeError, ray.exceptions.RayError) as error:  # for its token, or its version of Python or Ray
            raise InputError(f"The Ray cluster at {address} cannot be joined: {error} Mend that.") from error
    else:
        # Even with usage statistics off, Ray asks the clouds' metadata addresses where it runs, unless this file is
        # in the home folder. So it gets a home of its own, with the way back to the user's models and packages.
        (home / "ray_bootstrap_config.yaml").write_text("{}")
        paths = {"HF_HOME": HF_HOME, "PYTHONUSERBASE": site.getuserbase()}
        with patch.dict(os.environ, paths, HOME=str(home), USERPROFILE=str(home)):
            ray.init("local", include_dashboard=False, logging_level=logging.ERROR, log_to_driver=False)
    ray.data.DataContext.get_current().enable_progress_bars = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)


def _join(address: str, tries: int = 4) -> None:
    """Behind a ray:// address, Ray forks a process for each client, and a race in gRPC sometimes kills it."""
    import ray

    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except ConnectionAbortedError:
        if tries == 1:
            raise
        _join(address, tries - 1)
