import logging
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from ctxcap.benchmark.files import cache_folder
from ctxcap.benchmark.metrics.meteor.index import INDEX_FOLDER
from hypothesis import settings

pytest_plugins = ["browsing"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

# METEOR's index takes many seconds to compile and never changes, so test runs share the user's.
_METEOR_INDEX = cache_folder() / INDEX_FOLDER
_METEOR_INDEX.mkdir(parents=True, exist_ok=True)

# Set before `datasets` is imported, and inherited by the commands that tests run.
_CACHE = tempfile.TemporaryDirectory()
for _name in ("CTXCAP_CACHE", "HF_DATASETS_CACHE", "HF_METRICS_CACHE", "HF_MODULES_CACHE"):
    os.environ[_name] = f"{_CACHE.name}/{_name}"
os.environ["NO_PROXY"] = "127.0.0.1"
cache_folder().mkdir()
(cache_folder() / INDEX_FOLDER).symlink_to(_METEOR_INDEX.resolve())


def pytest_collection_modifyitems(items):
    for item in items:
        if {"hub", "cli"} & set(item.fixturenames):  # a download, or a process of its own
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Tasks list metrics with models by default. A test without `hub` finds none of them, and so downloads none."""
    with pytest.MonkeyPatch.context() as patch:
        if "hub" not in item.fixturenames:
            for variable in (
                "CTXCAP_FACT_MODELS",
                "CTXCAP_ENCODER",
                "CTXCAP_EVENT_ENCODER",
                "CTXCAP_BERT_SCORE_MODEL",
                "CTXCAP_COREF_MODEL",
            ):
                patch.setenv(variable, f"{_CACHE.name}/no-models")
        return (yield)


@pytest.fixture(scope="session")
def hub():
    """Asking for this lets a test download a model."""


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch, request):
    if "hub" in request.fixturenames:
        return
    resolve = socket.getaddrinfo

    def guarded(host, *args, **kwargs):
        assert host == "127.0.0.1", f"a test tried to reach {host}"
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture(scope="session")
def cli():
    """Run the command line in a process of its own."""

    def run(*arguments, ok=True, **options):
        command = [sys.executable, "-m", "ctxcap", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert (done.returncode == 0) == ok, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo's folder, not to be changed."""
    from ctxcap import run_demo

    folder = tmp_path_factory.mktemp("demo")
    run_demo(folder, offline=True)
    return folder


@pytest.fixture(scope="session")
def whole_demo(tmp_path_factory, hub):
    """The folder of the demo with features, knowledge and trained runs, not to be changed."""
    from ctxcap import run_demo

    folder = tmp_path_factory.mktemp("whole-demo")
    handler = logging.FileHandler(tmp_path_factory.getbasetemp() / "whole-demo-warnings.txt")
    handler.setLevel(logging.WARNING)
    logging.getLogger("ctxcap").addHandler(handler)
    try:
        run_demo(folder)
    finally:
        logging.getLogger("ctxcap").removeHandler(handler)
        handler.close()
    return folder


class Site(ThreadingHTTPServer):
    """`pages` maps a path to a body, or to a list of (status, headers, body) that are given in turn."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), SiteHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.requests = {}, []


class SiteHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, time.monotonic(), self.headers["User-Agent"]))
        page = self.server.pages.get(self.path, [(404, {}, b"")])
        status, headers, body = (200, {}, page) if isinstance(page, bytes) else page.pop(0) if page[1:] else page[0]
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def site():
    yield from serving(Site())


@pytest.fixture
def mirror(site, tmp_path, monkeypatch):
    """The folder of invented files that `site` serves as the published sets', to an empty cache."""
    import published

    source = published.write_cmd_ad(tmp_path / "source")
    published.write_mad_eval(source)
    published.write_tv_ad(source)
    site.pages |= published.pin(source, monkeypatch.setitem)
    monkeypatch.setattr("ctxcap.builders.download.pinned.PINNED_FILE_PAUSE", 0)
    monkeypatch.setenv("CTXCAP_GITHUB_URL", site.url)
    monkeypatch.setenv("CTXCAP_CACHE", str(tmp_path / "ctxcap-cache"))
    cache_folder().mkdir()
    (cache_folder() / INDEX_FOLDER).symlink_to(_METEOR_INDEX.resolve())
    return source


@pytest.fixture
def local_hub(monkeypatch):
    from huggingface_hub import constants
    from local_hub import TOKEN, LocalHub

    server = LocalHub()
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
    yield from serving(server)


@pytest.fixture(scope="session")
def command():
    """Run the command line in this process, which is quicker and under the loopback guard. Gives what it printed."""
    from click.testing import CliRunner

    from ctxcap.cli import cli

    def run(*arguments):
        result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run
