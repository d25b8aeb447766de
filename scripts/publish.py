"""Write the tools, workflows and tutorial as IUC, IWC and the training network take them."""

import argparse
import json
import re
import shutil
import tarfile
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import yaml
from gxformat2 import python_to_workflow  # type: ignore[import-untyped]

from scripts import ROOT, archive, forms, make_workflows
from scripts.make_workflows import Json, as_yaml
from scripts.toolbox import Repository

_AUTHOR = re.compile(r"\s*([^@]+?)\s+@([\w-]+)(?:\s+((?:\d{4}-){3}\d{3}[\dX]))?\s*")
_TOPIC = "metabolomics"


@dataclass(frozen=True)
class Author:
    """`handle` is the id in the training network's CONTRIBUTORS.yaml."""

    name: str
    handle: str
    orcid: str | None = None


def authors_in(text: str) -> list[Author]:
    found = [_AUTHOR.fullmatch(part) for part in text.split(";")]
    if not all(found):
        raise argparse.ArgumentTypeError(
            "write each as 'Full Name @handle', with an optional ORCID after it and ; between them"
        )
    return [Author(*author.groups()) for author in found if author]


def publish(out: Path, repository: Repository, authors: Sequence[Author], url: str = "") -> None:
    for part in ("iuc", "iwc", "gtn"):
        shutil.rmtree(out / part, ignore_errors=True)
    _tools(out / "iuc" / "tools" / repository.name, repository, url)
    for source in make_workflows.SOURCES:
        name = f"biosift-{source.parent.name}"
        _workflow(out / "iwc" / "workflows" / _TOPIC / name, source, repository, authors)
    _tutorial(out / "gtn" / "topics" / _TOPIC / "tutorials" / "biosift", repository, authors)


def _tools(folder: Path, repository: Repository, url: str) -> None:
    with (
        tempfile.TemporaryDirectory() as work,
        tarfile.open(archive.build(Path(work))) as tar,
    ):
        tar.extractall(folder, filter="data")
    shed = yaml.safe_load((ROOT / ".shed.yml").read_bytes()) | {"owner": repository.owner}
    del shed["include"]  # The folder holds just what ships.
    if url:
        shed |= {"homepage_url": url, "remote_repository_url": url}
    (folder / ".shed.yml").write_text(as_yaml(shed))


def _workflow(
    folder: Path, source: Path, repository: Repository, authors: Sequence[Author]
) -> None:
    workflow, release = make_workflows.workflow(source), forms.version(forms.TOOL_IDS[0])
    release = release.replace("+galaxy", ".")
    readme = _readme(workflow)
    native = _native(workflow, repository, authors) | {"release": release, "readme": readme}
    tests = source.with_name(f"{source.parent.name}.gxwf-tests.yml").read_text()
    files = {
        f"{folder.name}.ga": json.dumps(native, indent=4) + "\n",
        f"{folder.name}-tests.yml": tests.replace("../../test-data/", "test-data/"),
        ".dockstore.yml": _dockstore(folder.name, authors),
        "README.md": readme,
        "CHANGELOG.md": f"# Changelog\n\n## [{release}] - {date.today()}\n\n- First release.\n",
    }
    (folder / "test-data").mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    for name in set(re.findall(r"test-data/[\w.]+", tests)):
        shutil.copyfile(ROOT / name, folder / name)


def _native(workflow: Json, repository: Repository, authors: Sequence[Author]) -> Json:
    native = python_to_workflow(workflow)
    native["creator"] = [
        {"class": "Person", "name": author.name}
        | ({"identifier": f"https://orcid.org/{author.orcid}"} if author.orcid else {})
        for author in authors
    ]
    for step in native["steps"].values():
        if step.get("tool_id") not in forms.TOOL_IDS:
            continue
        step["tool_id"] = step["content_id"] = repository.full_id(step["tool_id"])
        if repository.revision:
            step["tool_shed_repository"] = {
                "tool_shed": repository.shed,
                "owner": repository.owner,
                "name": repository.name,
                "changeset_revision": repository.revision,
            }
    return native


def _dockstore(name: str, authors: Sequence[Author]) -> str:
    """planemo's `dockstore_init` would look each ORCID up."""
    entry = {
        "name": "main",
        "subclass": "Galaxy",
        "publish": True,
        "primaryDescriptorPath": f"/{name}.ga",
        "testParameterFiles": [f"/{name}-tests.yml"],
        "authors": [
            {"name": author.name} | ({"orcid": author.orcid} if author.orcid else {})
            for author in authors
        ],
    }
    return as_yaml({"version": 1.2, "workflows": [entry]})


def _readme(workflow: Json) -> str:
    def described(part: str) -> str:
        return "\n".join(f"- **{label}**: {item['doc']}" for label, item in workflow[part].items())

    results = "\n".join(f"- {label}" for label in workflow["outputs"])
    return (
        f"# {workflow['label']}\n\n{workflow['doc']}\n\n## Inputs\n\n{described('inputs')}\n\n"
        f"## Steps\n\n{described('steps')}\n\n## Outputs\n\n{results}\n"
    )


def _tutorial(folder: Path, repository: Repository, authors: Sequence[Author]) -> None:
    _, head, text = (ROOT / "docs" / "tutorial" / "tutorial.md").read_text().split("---\n", 2)
    head += as_yaml({"contributions": {"authorship": [author.handle for author in authors]}})
    text = re.sub(r"(?<=\]\()biosift_\w+(?=\) %\})", lambda id: repository.full_id(id[0]), text)
    (folder / "images").mkdir(parents=True)
    for picture in re.findall(r"\(\.\./(images/\S+)", text):
        shutil.copyfile(ROOT / "docs" / picture, folder / picture)
    (folder / "tutorial.md").write_text(
        f"---\n{head}---\n{text.replace('(../images/', '(images/')}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--owner", required=True, help="The Tool Shed account.")
    parser.add_argument("--authors", required=True, type=authors_in)
    parser.add_argument("--revision", default="", help="The Tool Shed's changeset of the upload.")
    parser.add_argument("--url", default="", help="The public address of the source.")
    parser.add_argument("--shed", default="toolshed.g2.bx.psu.edu")
    parser.add_argument("--out", type=Path, default=ROOT / "dist")
    given = parser.parse_args()
    if not re.fullmatch(r"[\w.-]+", given.owner):
        parser.error("--owner must name the Tool Shed account")
    repository = Repository(given.shed, given.owner, given.revision)
    publish(given.out, repository, given.authors, given.url)
    print(f"Written to iuc/, iwc/ and gtn/ in {given.out}")
    if not given.revision:
        print("IWC installs the tools by their changeset: give REVISION once they are uploaded.")
    if not given.url:
        print("IUC asks for the address of the source: give URL once there is one.")


if __name__ == "__main__":
    main()
