"""The docs' examples run, their links lead somewhere, and they name every option."""

import re
import shlex
from pathlib import Path

import pytest

from biosift import __version__
from biosift.api import option_groups
from biosift.frontends.cli import JOBS, main
from biosift.selectors import METHODS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_python_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for code in examples("docs/python.md", "python"):
        exec(code, {})
    printed = capsys.readouterr().out
    assert printed.count("is validated") == printed.count("is confirmed") == 1


def test_the_readmes_commands_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    lines = "".join(examples("README.md", "bash")).splitlines()
    commands = [
        shlex.split(line, comments=True)[1:] for line in lines if line.startswith("biosift")
    ]
    assert [main(words) for words in commands] == [0, 0]
    assert "is validated" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_option_is_documented():
    text = (ROOT / "docs" / "commands.md").read_text()
    jobs = [("select", m) for m in METHODS] + [(job,) for job in JOBS if job != "select"]
    flags = {o.flag for job in jobs for group in option_groups(*job) for o in group.options()}
    assert {flag for flag in flags if not re.search(rf"{flag}\b", text)} == set()


def test_the_citation_and_changelog_name_this_version():
    assert f"\nversion: {__version__}\n" in (ROOT / "CITATION.cff").read_text()
    assert f"## {__version__}\n" in (ROOT / "CHANGELOG.md").read_text()
