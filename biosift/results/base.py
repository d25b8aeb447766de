"""What the result of every job offers: a finding, its files, and a way to write them."""

import platform
import shlex
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from biosift import __version__
from biosift.core.options import Settings
from biosift.core.parallel import using
from biosift.core.settings import Resources
from biosift.results.folder import write_folder

_LIBRARIES = ("numpy", "pandas", "scipy", "numba", "matplotlib")


@dataclass(frozen=True)
class Call:
    """How a job was asked for. `files` maps each flag that names an input to its path."""

    words: Sequence[str]
    settings: Sequence[Settings]
    resources: Resources
    files: Mapping[str, Path] = field(default_factory=dict)

    @property
    def parameters(self) -> dict[str, Any]:
        return {name: value for group in self.settings for name, value in group.as_dict().items()}

    def command_line(self, out: Path) -> str:
        inputs = [word for flag, path in self.files.items() for word in (flag, str(path))]
        options = [word for group in self.settings for word in group.as_arguments()]
        return shlex.join(["biosift", *self.words, *inputs, *options, "--out", str(out)])


@dataclass(frozen=True)
class Result(ABC):
    call: Call

    @property
    @abstractmethod
    def finding(self) -> str:
        """The answer in a few plain sentences."""

    @property
    def cautions(self) -> list[str]:
        """What a reader of the finding must also know."""
        return []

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
        parameters = [
            f"{declared.name}: {declared.as_text(getattr(group, declared.name))}".rstrip()
            for group in self.call.settings
            for declared in group.options()
        ]
        sections: dict[str, Iterable[str]] = {
            "Finding": [self.finding, *self.cautions],
            "Notes": self.notes,
            "Parameters": parameters,
            "Versions": versions,
            "Equivalent command": [self.call.command_line(out)],
        }
        parts = ("\n".join([t, "-" * len(t), *lines, ""]) for t, lines in sections.items() if lines)
        return "\n".join(parts)
