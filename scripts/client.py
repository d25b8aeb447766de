"""Running jobs on the local Galaxy."""

import io
import json
import shlex
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from bioblend.galaxy import GalaxyInstance
from pypdf import PdfReader

TABLES = ("dataMatrix", "sampleMetadata", "variableMetadata")
_JOB_SECONDS = 3600


@dataclass(frozen=True)
class Galaxy:
    """`state` is the folder with the server's settings, data and logs."""

    state: Path

    @property
    def tool_folder(self) -> Path:
        return self.state / "tools"

    @property
    def job_settings(self) -> Path:
        """A shell file that each job reads first, so that it can change between jobs."""
        return self.state / "job_settings.sh"

    @cached_property
    def api(self) -> GalaxyInstance:
        return GalaxyInstance(**json.loads((self.state / "access.json").read_text()))

    def remember(self, url: str, key: str) -> None:
        (self.state / "access.json").write_text(json.dumps({"url": url, "key": key}))

    def configure_jobs(self, slots: int = 1, cold: bool = False) -> None:
        """Warm jobs share their caches, as on a tuned server. Cold ones have only a new HOME."""
        caches = {
            name: shlex.quote(str(self.state / "caches" / name))
            for name in ("NUMBA_CACHE_DIR", "MPLCONFIGDIR")
        }
        lines = [
            f"export GALAXY_SLOTS={slots}",
            *(f"unset {name}" if cold else f"export {name}={at}" for name, at in caches.items()),
            # Galaxy's own job metrics count whole seconds.
            f"job_times={shlex.quote(str(self.state / 'job_times'))}",
            ': "${job_start:=$EPOCHREALTIME}"',
            "trap 'echo $job_start $EPOCHREALTIME > \"$job_times\"' EXIT",
        ]
        self.job_settings.write_text("\n".join([*lines, ""]))

    @property
    def last_job_span(self) -> tuple[float, float]:
        start, end = (self.state / "job_times").read_text().replace(",", ".").split()
        return float(start), float(end)

    def new_history(self, name: str) -> str:
        return str(self.api.histories.create_history(name)["id"])

    def upload(self, history: str, path: Path, kind: str = "tabular") -> dict[str, str]:
        """The dataset, as a tool's input."""
        upload = self.api.tools.upload_file(str(path), history, file_type=kind)
        self.finished(upload["jobs"][0]["id"])
        return {"src": "hda", "id": upload["outputs"][0]["id"]}

    def upload_study(self, history: str, folder: Path) -> dict[str, Any]:
        """The folder's W4M tables, as a tool's inputs."""
        return {
            f"{table}_in": self.upload(history, path)
            for table in TABLES
            if (path := folder / f"{table}.tsv").exists()
        }

    def example(self, history: str, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """A simulated study, as a tool's inputs."""
        outputs = self.run(history, "biosift_example", inputs)["outputs"]
        return {
            f"{table}_in": {"src": "hda", "id": outputs[f"{table}_out"]["id"]} for table in TABLES
        }

    def new_list(self, history: str, name: str, elements: Mapping[str, Any]) -> dict[str, str]:
        named = [{"name": element, **dataset} for element, dataset in elements.items()]
        wanted = {"name": name, "collection_type": "list", "element_identifiers": named}
        return {
            "src": "hdca",
            "id": self.api.histories.create_dataset_collection(history, wanted)["id"],
        }

    def run(self, history: str, tool: str, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """`inputs` are by their paths in the form, such as `columns|response`."""
        return self.finished(self.api.tools.run_tool(history, tool, dict(inputs))["jobs"][0]["id"])

    def finished(self, job: str) -> dict[str, Any]:
        deadline = time.monotonic() + _JOB_SECONDS
        while self.api.jobs.get_state(job) not in ("ok", "error", "paused", "deleted"):
            if time.monotonic() > deadline:
                raise TimeoutError(f"The job {job} did not finish.")
            time.sleep(0.5)
        return self.api.jobs.show_job(job, full_details=True)

    def invoked(self, history: str, workflow: str) -> list[dict[str, Any]]:
        """The jobs of the workflow's one run in this history, once they have finished."""
        (run,) = self.api.invocations.get_invocations(workflow_id=workflow, history_id=history)
        self.api.invocations.wait_for_invocation(run["id"], maxwait=_JOB_SECONDS, interval=1)
        return [self.finished(job["id"]) for job in self.api.jobs.get_jobs(invocation_id=run["id"])]

    def in_sight(self, history: str) -> list[str]:
        """The names in the history, oldest first, without the hidden ones."""
        items = self.api.histories.show_history(history, contents=True, visible=True)
        return [item["name"] for item in items]

    def report(self, job: Mapping[str, Any]) -> dict[str, Any]:
        return self.api.datasets.show_dataset(job["outputs"]["report"]["id"])

    def info(self, job: Mapping[str, Any]) -> str:
        """What the history keeps of the job's message."""
        return str(self.report(job)["misc_info"]).strip()

    def text(self, dataset: Mapping[str, Any]) -> str:
        return self._content(dataset).decode()

    def first_page(self, job: Mapping[str, Any]) -> str:
        """The words of the report's first page, on one line."""
        page = PdfReader(io.BytesIO(self._content(job["outputs"]["report"]))).pages[0]
        return " ".join(page.extract_text().split())

    def _content(self, dataset: Mapping[str, Any]) -> bytes:
        return self.api.datasets.download_dataset(dataset["id"])


def by_name(response: str) -> dict[str, str]:
    """The inputs that name the class column."""
    return {"columns|choose_by": "name", "columns|response": response}
