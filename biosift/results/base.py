"""What the result of every job offers: a finding, its files, and a way to write them."""

import html
import platform
import re
import shlex
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from biosift import __version__
from biosift.core.cautions import Caution
from biosift.core.naming import FLAGS, current_names
from biosift.core.options import Settings
from biosift.core.parallel import using
from biosift.core.settings import Resources
from biosift.results.folder import write_folder

_LIBRARIES = ("numpy", "pandas", "scipy", "numba", "matplotlib")


@dataclass(frozen=True)
class Call:
    """How a job was asked for. `files` maps each option that names an input to its path."""

    words: Sequence[str]
    settings: Sequence[Settings]
    resources: Resources
    files: Mapping[str, Path] = field(default_factory=dict)

    @property
    def parameters(self) -> dict[str, Any]:
        """Of two groups with one option, the first took it."""
        every = [group.as_dict() for group in self.settings]
        return {
            name: next(own[name] for own in every if name in own)
            for group in every
            for name in group
        }

    @property
    def texts(self) -> dict[str, str]:
        """The parameters as a user would type them."""
        options = {own.name: own for group in self.settings for own in group.options()}
        return {name: options[name].as_text(value) for name, value in self.parameters.items()}

    @property
    def sources(self) -> list[str]:
        name = current_names().source
        return [f"{k.replace('_', ' ').capitalize()}: {name(k, v)}" for k, v in self.files.items()]

    def command_line(self, out: Path) -> str:
        inputs = [
            word for key, path in self.files.items() for word in (FLAGS.option(key), str(path))
        ]
        options = [word for group in self.settings for word in group.as_arguments()]
        return shlex.join(
            ["biosift", *self.words, *inputs, *options, FLAGS.option("out"), str(out)]
        )


@dataclass(frozen=True, repr=False)
class Result(ABC):
    call: Call

    @property
    @abstractmethod
    def finding(self) -> str:
        """The answer in a few plain sentences."""

    @property
    def headline(self) -> str:
        """The answer in one short line."""
        return re.split(r"[.:](?: |$)", self.finding)[0] + "."

    @property
    def checks(self) -> list[Caution]:
        """What a reader of the finding must also know, the gravest first."""
        return []

    @property
    def cautions(self) -> list[str]:
        return list(map(str, self.checks))

    @property
    def main_table(self) -> pd.DataFrame | None:
        return getattr(self, "performance", None)

    def __repr__(self) -> str:
        return "\n\n".join([self.finding, *self.cautions])

    def _repr_html_(self) -> str:
        text = "".join(f"<p>{html.escape(line)}</p>" for line in [self.finding, *self.cautions])
        return text + ("" if self.main_table is None else self.main_table.to_html(max_rows=20))

    @property
    def notes(self) -> list[str]:
        """What was read, excluded and assumed."""
        return []

    @abstractmethod
    def _files(self) -> dict[str, bytes]:
        """Every output but information.txt, by its path in the output folder."""

    def write(self, out: str | Path) -> list[str]:
        """Write all outputs, or none. An earlier run of the same job in `out` is replaced.

        Returns the subfolders into which another job's files of the same names were moved.
        """
        with using(Resources(threads=self.call.resources.threads)):
            files = self._files()
        files["information.txt"] = self._information(Path(out)).encode(errors="replace")
        return write_folder(Path(out), self.call.words[0], files, list(self.call.files.values()))

    def _information(self, out: Path) -> str:
        versions = [f"biosift {__version__}", f"Python {platform.python_version()}"]
        versions += [f"{name} {version(name)}" for name in _LIBRARIES]
        parameters = [f"{name}: {text}".rstrip() for name, text in self.call.texts.items()]
        sections: dict[str, Iterable[str]] = {
            "Finding": [self.finding, *self.cautions],
            "Inputs": self.call.sources,
            "Notes": self.notes,
            "Parameters": parameters,
            "Versions": versions,
            "Equivalent command": [self.call.command_line(out)],
        }
        parts = ("\n".join([t, "-" * len(t), *lines, ""]) for t, lines in sections.items() if lines)
        return "\n".join(parts)
