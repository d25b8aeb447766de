"""Time Galaxy jobs on a study, and print one JSON line for each.

`job_seconds` is the job's script, from start to end. `to_green_seconds` is Galaxy's collecting of
the outputs after that, and `wall_seconds` also has its queueing. The tool folder is read-only.
"""

import argparse
import json
import time
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

from scripts.client import Galaxy, by_name
from scripts.server import temporary_galaxy


def time_job(
    galaxy: Galaxy, history: str, tool: str, inputs: Mapping[str, Any], slots: int, cold: bool
) -> dict[str, float]:
    galaxy.configure_jobs(slots, cold)
    asked = time.time()
    job = galaxy.run(history, tool, inputs)
    green = time.time()
    if job["state"] != "ok":
        raise SystemExit(f"{tool} failed: {job['tool_stderr']}")
    start, end = galaxy.last_job_span
    times = {"job": end - start, "to_green": green - end, "wall": green - asked}
    return {f"{name}_seconds": round(own, 2) for name, own in times.items()}


def study_inputs(galaxy: Galaxy, history: str, study: Path) -> dict[str, Any]:
    inputs = galaxy.upload_study(history, study)
    if (model := study / "model.json").exists():
        inputs["model"] = galaxy.upload(history, model, "json")
    if (fields := study / "fields.json").exists():
        inputs |= json.loads(fields.read_text())
    return inputs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "studies",
        nargs="+",
        type=Path,
        help="Folders of W4M tables, with any model.json, and any form fields in fields.json.",
    )
    parser.add_argument("--response", default="class")
    parser.add_argument("--tool", nargs="+", default=["biosift_biosigner"], metavar="ID[:METHOD]")
    parser.add_argument("--slots", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--caches", nargs="+", choices=["cold", "warm"], default=["cold", "warm"])
    parser.add_argument("--set", nargs="+", default=[], metavar="SECTION|FIELD=VALUE")
    given = parser.parse_args()
    with temporary_galaxy() as galaxy:
        for study in given.studies:
            history = galaxy.new_history("Timing")
            inputs = by_name(given.response) | dict(field.split("=", 1) for field in given.set)
            inputs |= study_inputs(galaxy, history, study)
            for name in given.tool:
                tool, _, method = name.partition(":")
                own = inputs | ({"selector|method": method} if method else {})
                time_job(galaxy, history, tool, own, max(given.slots), cold=False)  # Fills caches.
                for slots, caches in product(given.slots, given.caches):
                    times = time_job(galaxy, history, tool, own, slots, caches == "cold")
                    case = {"study": str(study), "tool": name, "slots": slots, "caches": caches}
                    print(json.dumps(case | times), flush=True)


if __name__ == "__main__":
    main()
