"""Real browsers, and a real JupyterLab in one. tests/browser/conftest.py makes fixtures of them."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count

import nbformat
import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By

# Only a fault takes this long, however busy the machine is.
PATIENCE = 120
LAB_SETTINGS = {
    # Every cell is in the page, and not only those on the screen.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


def program(*names):
    """The first of these that is on PATH. Without one the test is skipped, except in CI."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    missing = f"{names[0]} is not on PATH"
    return (pytest.fail if os.environ.get("ODDSLIB_REQUIRE_BROWSER") else pytest.skip)(missing)


def start(name, bidi=False):
    """A Selenium driver for "chromium" or "firefox". Only with `bidi` can it set a viewport."""
    # A sanitizer's runtime, which the debug build preloads, would stop the browser.
    environment = {key: value for key, value in os.environ.items() if key != "LD_PRELOAD"}
    if name == "firefox":
        options = webdriver.FirefoxOptions()
        options.binary_location = program("firefox-esr", "firefox")
        options.add_argument("-headless")
        options.enable_bidi = bidi
        service = webdriver.FirefoxService(program("geckodriver"), env=environment)
        return webdriver.Firefox(options, service)
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "chromium-browser", "google-chrome")
    options.enable_bidi = bidi
    flags = "headless disable-gpu disable-dev-shm-usage disable-quic disable-component-update"
    for flag in [*flags.split(), "window-size=1280,1100", *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    service = webdriver.ChromeService(program("chromedriver"), env=environment)
    return webdriver.Chrome(options, service)


@contextmanager
def phone(name):
    """A browser with a screen of 390 by 844 pixels, which is narrower than a window can be."""
    with start(name, bidi=True) as driver:
        size = {"width": 390, "height": 844}
        driver.browsing_context.set_viewport(context=driver.current_window_handle, viewport=size)
        yield driver


def until(condition, failure=str):
    """The first true value of a condition, which may fail while a page is being drawn."""
    deadline, error = time.monotonic() + PATIENCE, None
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except (WebDriverException, json.JSONDecodeError) as raised:
            error = raised
        time.sleep(0.05)
    raise TimeoutError(failure()) from error


@contextmanager
def lab_server(folder):
    """Serves `folder / "files"`, with none of the user's settings. Gives its address and token."""
    for name, settings in LAB_SETTINGS.items():
        path = folder / f"config/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(settings))
    (folder / "files").mkdir()
    places = {f"JUPYTER_{x.upper()}_DIR": str(folder / x) for x in ("config", "data", "runtime")}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--port=0"]
    command += ["--ip=127.0.0.1", "--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    command += ["--ServerApp.jpserver_extensions=jupyter_lsp=False"]
    environment = os.environ | places | {"IPYTHONDIR": str(folder / "ipython")}
    with subprocess.Popen(command, cwd=folder / "files", env=environment) as server:
        try:
            found = folder / f"runtime/jpserver-{server.pid}.json"
            yield until(lambda: found.exists() and json.loads(found.read_text()))
        finally:
            server.terminate()


class Lab:
    """One notebook at a time, in JupyterLab. Selectors are CSS, and look inside the notebook."""

    _numbers = count(1)

    def __init__(self, driver, server, folder):
        self.driver, self.folder = driver, folder
        driver.set_script_timeout(PATIENCE)
        driver.get(f"{server['url']}lab?token={server['token']}")
        until(lambda: driver.execute_script("return !!window.jupyterapp"))
        self._script("await app.restored; app.shell.collapseLeft()")

    def _script(self, body, *arguments):
        start = "const app = window.jupyterapp, panel = app.shell.currentWidget;"
        return self.driver.execute_script(f"{start} return (async () => {{{body}}})()", *arguments)

    def open(self, *sources, notebook=None):
        """Open a new notebook of these code cells, or a copy of a saved one. Nothing is run."""
        if notebook:
            content = nbformat.read(notebook, 4)
        else:
            content = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
            content.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        name = f"{next(self._numbers)}.ipynb"
        nbformat.write(content, self.folder / name)
        self._script(
            """const opened = await app.commands.execute("docmanager:open", {path: arguments[0]});
            await opened.context.ready; await opened.sessionContext.ready;""",
            name,
        )
        idle = "return panel.sessionContext.kernelDisplayStatus == 'idle'"
        until(lambda: self._script(idle))

    def run(self, *sources):
        """Open a new notebook of these code cells, and start running them."""
        self.open(*sources)
        self.command("notebook:run-all-cells")

    def run_cell(self, number, source=None):
        """Start running a cell, after typing this source over its own."""
        self._script(
            """const [number, source] = arguments;
            panel.content.activeCellIndex = number;
            if (source) panel.content.activeCell.model.sharedModel.setSource(source);""",
            number,
            source,
        )
        self.command("notebook:run-cell")

    def command(self, name):
        self._script("app.commands.execute(arguments[0])", name)

    def close(self):
        self._script("await panel.sessionContext?.shutdown(); panel.dispose()")

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, f".jp-Notebook :is({selector})")

    def texts(self, selector):
        """As they are now, without waiting."""
        return self._script(
            "return [...panel.node.querySelectorAll(arguments[0])].map(each => each.innerText)",
            selector,
        )

    def find(self, selector, text=""):
        """Wait for the first element that matches and has this text in it."""
        script = """return [...panel.node.querySelectorAll(arguments[0])]
            .find(each => each.innerText.includes(arguments[1]))"""
        return until(
            lambda: self._script(script, selector, text),
            lambda: f"No {selector} has {text!r}. The outputs: {self.texts('.jp-OutputArea')}",
        )

    def click(self, selector, text=""):
        """Click it with the mouse, and wait until any widget has its answer."""

        def clicked():
            found = self.find(selector, text)
            self._script("arguments[0].scrollIntoView({block: 'nearest'})", found)
            found.click()
            return True

        until(clicked)
        until(lambda: not self.all('.oddslib[aria-busy="true"]'))
