"""Time Galaxy jobs on a study, and print one JSON line for each.

`job_seconds` is the job's script, from start to end. `wall_seconds` adds Galaxy's queueing and
its collecting of the outputs. The tool folder is read-only throughout.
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
    start = time.monotonic()
    job = galaxy.run(history, tool, inputs)
    wall = time.monotonic() - start
    if job["state"] != "ok":
        raise SystemExit(f"{tool} failed: {job['tool_stderr']}")
    return {"job_seconds": round(galaxy.last_job_seconds, 2), "wall_seconds": round(wall, 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path, help="A folder of W4M tables, with any model.json.")
    parser.add_argument("--response", default="class")
    parser.add_argument("--tool", nargs="+", default=["biosift_biosigner"], metavar="ID[:METHOD]")
    parser.add_argument("--slots", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--caches", nargs="+", choices=["cold", "warm"], default=["cold", "warm"])
    parser.add_argument("--set", nargs="+", default=[], metavar="SECTION|FIELD=VALUE")
    given = parser.parse_args()
    with temporary_galaxy() as galaxy:
        history = galaxy.new_history("Timing")
        inputs = galaxy.upload_study(history, given.study) | by_name(given.response)
        inputs |= dict(field.split("=", 1) for field in given.set)
        if (model := given.study / "model.json").exists():
            inputs["model"] = galaxy.upload(history, model, "json")
        for name in given.tool:
            tool, _, method = name.partition(":")
            own = inputs | ({"selector|method": method} if method else {})
            time_job(galaxy, history, tool, own, max(given.slots), cold=False)  # Fills caches.
            for slots, caches in product(given.slots, given.caches):
                times = time_job(galaxy, history, tool, own, slots, caches == "cold")
                case = {"tool": name, "slots": slots, "caches": caches}
                print(json.dumps(case | times), flush=True)


if __name__ == "__main__":
    main()
