import browsers
import pytest


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def phone(request):
    with browsers.phone(request.param) as driver:
        yield driver


@pytest.fixture(scope="session")
def running_lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with browsers.start("chromium") as driver, browsers.lab_server(folder) as server:
        yield browsers.Lab(driver, server, folder / "files")


@pytest.fixture
def lab(running_lab):
    yield running_lab
    running_lab.close()
