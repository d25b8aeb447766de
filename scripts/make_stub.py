"""Write biosift/__init__.pyi, from which editors complete the jobs' options."""

import inspect
import re
import subprocess
import sys
from textwrap import indent

import biosift
from scripts import ROOT

TARGET = ROOT / "biosift" / "__init__.pyi"
_HEAD = """\
# Written by `python -m scripts.make_stub` from the settings dataclasses. Do not edit.
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, Optional, Union

from biosift.results.comparison import ComparisonResult
from biosift.results.example import ExampleResult
from biosift.results.imported import ImportResult
from biosift.results.prediction import PredictionResult
from biosift.results.selection import SelectionResult
from biosift.results.simulation import SimulationResult
from biosift.selectors.base import Selector
"""
_MODULE = re.compile(r"\b(typing|collections\.abc|pathlib|biosift)(\.[a-z_]+)*\.(?=[A-Z])")


def stub() -> str:
    imports, jobs = [_HEAD], ["__version__: str"]
    for name in sorted(biosift.__all__):
        value = getattr(biosift, name)
        if value.__module__ == "biosift.api":
            signature = _MODULE.sub("", str(inspect.signature(value))).replace("NoneType", "None")
            body = indent(f'"""{value.__doc__}\n"""', "    ")
            jobs.append(f"def {name}{signature}:\n{body}")
        else:
            imports.append(f"from {value.__module__} import {name} as {name}")
    text = "\n".join([*imports, *jobs, f"__all__ = {sorted(biosift.__all__)}"])
    for tidy in (["check", "--fix-only", "--unsafe-fixes"], ["format"]):
        command = [sys.executable, "-m", "ruff", *tidy, "--quiet", "--stdin-filename", str(TARGET)]
        text = subprocess.check_output(command, input=text, text=True)
    return text


if __name__ == "__main__":
    TARGET.write_text(stub())
