"""Where a Galaxy finds the tools: in a plain folder, or as a Tool Shed would leave them."""

from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from scripts import forms


@dataclass(frozen=True)
class Repository:
    """The tools' repository on a Tool Shed."""

    shed: str
    owner: str
    revision: str = ""
    name: str = "biosift"

    @property
    def address(self) -> str:
        return f"{self.shed}/repos/{self.owner}/{self.name}"

    def full_id(self, tool_id: str) -> str:
        return f"{self.address}/{tool_id}/{forms.version(tool_id)}"

    def folder(self, under: Path) -> Path:
        return under / self.address / self.revision / self.name


def tool_conf(folder: Path, repository: Repository | None) -> str:
    """Galaxy's own tools that the suite needs, and the suite's, unpacked under `folder`."""
    toolbox = Element("toolbox")
    for tool_id in forms.GALAXY_TOOLS:
        SubElement(toolbox, "tool", file=str(forms.tool_file(tool_id)))
    section = SubElement(toolbox, "section", id="biosift", name="biosift")
    for tool_id in forms.TOOL_IDS:
        home = repository.folder(folder) if repository else folder
        tool = SubElement(section, "tool", file=str(home / f"{tool_id}.xml"))
        if repository:
            _mark_as_installed(tool, tool_id, repository)
    return tostring(toolbox, encoding="unicode")


def _mark_as_installed(tool: Element, tool_id: str, repository: Repository) -> None:
    tool.set("guid", repository.full_id(tool_id))
    record = {
        "tool_shed": repository.shed,
        "repository_name": repository.name,
        "repository_owner": repository.owner,
        "installed_changeset_revision": repository.revision,
        "id": repository.full_id(tool_id),
        "version": forms.version(tool_id),
    }
    for tag, text in record.items():
        SubElement(tool, tag).text = text
