import pytest

from scripts.server import temporary_galaxy


def pytest_addoption(parser):
    parser.addoption("--conda", action="store_true", help="Resolve requirements from conda-forge.")


@pytest.fixture(scope="session")
def galaxy(request):
    with temporary_galaxy(conda=request.config.getoption("--conda")) as server:
        yield server


@pytest.fixture(scope="session")
def study(galaxy):
    """A history, and the test study in it as a tool's inputs."""
    history = galaxy.new_history("Test study")
    return history, galaxy.upload_study(history, galaxy.tool_folder / "test-data")


@pytest.fixture
def new_study(galaxy, study):
    """The same in a history of its own, as datasets 1 to 3."""
    history = galaxy.new_history("Own study")
    return history, {
        field: {"src": "hda", "id": galaxy.api.histories.copy_dataset(history, table["id"])["id"]}
        for field, table in study[1].items()
    }
