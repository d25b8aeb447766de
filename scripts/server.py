"""A real Galaxy on loopback that serves the Tool Shed archive from a read-only folder."""

import json
import os
import secrets
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from bioblend.galaxy import GalaxyInstance

from scripts import archive, citations, dependencies, forms
from scripts.client import Galaxy
from scripts.toolbox import Repository, tool_conf

_PROGRAMS = Path(sys.executable).parent
_USER = "dev@example.org"
_START_SECONDS = 600
# Root may write anywhere, unless it gives that right up.
_WITHOUT_OVERRIDE = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]


@contextmanager
def temporary_galaxy(conda: bool = False) -> Iterator[Galaxy]:
    """A new server, or the one of `make galaxy` if BIOSIFT_GALAXY names its folder."""
    if state := os.environ.get("BIOSIFT_GALAXY"):
        yield Galaxy(Path(state).resolve())
        return
    with new_galaxy(conda) as galaxy:
        yield galaxy


@contextmanager
def new_galaxy(conda: bool = False, repository: Repository | None = None) -> Iterator[Galaxy]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with (
        tempfile.TemporaryDirectory(prefix="biosift-galaxy-") as folder,
        running_galaxy(Path(folder), port, conda, repository) as galaxy,
    ):
        yield galaxy


@contextmanager
def running_galaxy(
    state: Path, port: int, conda: bool = False, repository: Repository | None = None
) -> Iterator[Galaxy]:
    """`state` keeps the histories between starts. The server stops however the block ends.

    With a `repository`, the tools have the place and the ids of an install from its Tool Shed.
    """
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    socket.create_server(("127.0.0.1", port)).close()  # Fails now if the port is taken.
    galaxy, url = Galaxy(state), f"http://127.0.0.1:{port}"
    with ExitStack() as stack:
        tools = repository.folder(galaxy.tool_folder) if repository else galaxy.tool_folder
        stack.enter_context(archive.unpacked_read_only(archive.build(state), tools))
        resolve = dependencies.from_conda if conda else dependencies.from_virtual_environment
        settings = _settings(galaxy, url, tools) | resolve(state / "deps")
        settings["tool_config_file"] = _write(
            state / "tool_conf.xml", tool_conf(galaxy.tool_folder, repository)
        )
        config = _write(state / "galaxy.yml", json.dumps({"galaxy": settings}, indent=2))
        galaxy.configure_jobs()
        web = ["galaxy-web", "-c", config, "-b", f"127.0.0.1:{port}"]
        _wait_for(url, stack.enter_context(_process(web, state)), state / "galaxy-web.log")
        queues = "celery,galaxy.internal,galaxy.external"
        worker = f"celery --app galaxy.celery worker --pool threads -c 2 --queues {queues}"
        stack.enter_context(_process(worker.split(), state))
        galaxy.remember(url, _user_key(url, settings["bootstrap_admin_api_key"]))
        yield galaxy


def _settings(galaxy: Galaxy, url: str, tools: Path) -> dict[str, Any]:
    state = galaxy.state
    database = state / "galaxy.sqlite"
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA journal_mode=WAL")  # Tests that run together do not lock it.
    if not (secret := state / "id_secret").exists():
        secret.write_text(secrets.token_hex(16))
    jobs = {"runner": "local", "env": [{"file": str(galaxy.job_settings)}]}
    return {
        "data_dir": str(state / "data"),
        "database_connection": f"sqlite:///{database}?isolation_level=IMMEDIATE&timeout=600",
        "static_dir": _static_folder(state / "static", tools),
        "tool_dependency_dir": str(state / "deps"),
        "job_config": {
            "runners": {
                "local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 2}
            },
            "execution": {"default": "local", "environments": {"local": jobs}},
        },
        "enable_celery_tasks": True,
        # A worker reads a job's pictures. Galaxy itself would keep SQLite locked while it did.
        "metadata_strategy": "extended_celery",
        "galaxy_infrastructure_url": url,
        "id_secret": secret.read_text(),
        "bootstrap_admin_api_key": secrets.token_hex(16),
        "single_user": _USER,
        "admin_users": _USER,
        "log_level": "INFO",
        # The defaults of the rest would call out.
        "tool_sheds_config_file": _write(state / "tool_sheds.xml", "<tool_sheds/>"),
        "tool_data_table_config_path": _write(state / "tables.xml", "<tables/>"),
        "conda_auto_init": False,
        "conda_auto_install": False,
        "enable_mulled_containers": False,
        "involucro_auto_init": False,
        "tool_training_recommendations": False,
        "enable_old_display_applications": False,
        **citations.cached(state / "citations"),
    }


def _write(path: Path, text: str) -> str:
    path.write_text(text)
    return str(path)


def _static_folder(folder: Path, tools: Path) -> str:
    """Galaxy serves help pictures by itself only for tools that came from a Tool Shed."""
    for source in (forms.installed("galaxy.webapps.base"), tools):
        shutil.copytree(source / "static", folder, dirs_exist_ok=True)
        archive.make_writable(folder)
    return str(folder)


@contextmanager
def _process(command: list[str], state: Path) -> Iterator["subprocess.Popen[bytes]"]:
    environment = os.environ | {
        "PATH": f"{_PROGRAMS}{os.pathsep}{os.environ['PATH']}",
        "VIRTUAL_ENV": str(_PROGRAMS.parent),
        "GALAXY_CONFIG_FILE": str(state / "galaxy.yml"),
    }
    with (state / f"{command[0]}.log").open("wb") as log:
        process = subprocess.Popen(
            [*(_WITHOUT_OVERRIDE if os.geteuid() == 0 else []), *command],
            cwd=state,
            env=environment,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(15)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _wait_for(url: str, process: "subprocess.Popen[bytes]", log: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), urlopen(f"{url}/api/version", timeout=5):
            return
        time.sleep(1)
    raise RuntimeError(f"Galaxy did not start. Its log ends:\n{log.read_text()[-4000:]}")


def _user_key(url: str, bootstrap_key: str) -> str:
    users = GalaxyInstance(url, bootstrap_key).users
    known = users.get_users(f_email=_USER)
    user = known[0] if known else users.create_local_user("dev", _USER, secrets.token_hex(16))
    return users.get_or_create_user_apikey(user["id"])
