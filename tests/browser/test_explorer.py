"""The explorer, in JupyterLab on loopback and headless Chromium. Run by `make test-browser`."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
PATIENCE = 300_000  # milliseconds, enough to compile on a slow machine


@pytest.fixture
def address(tmp_path):
    shutil.copy(ROOT / "notebooks/explorer.ipynb", tmp_path)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += [f"--port={port}", "--IdentityProvider.token=test", "--LabApp.news_url="]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += ["--LabApp.extension_manager=readonly"]
    private = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA")}
    environment = os.environ | private | {"PYTHONPATH": str(ROOT / "lib")}
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/lab/tree/explorer.ipynb?token=test"
        finally:
            server.terminate()


def settled(canvas, unlike=None):
    """Return the picture once it differs from another, and has stopped changing."""
    last = None
    for _ in range(120):
        picture = canvas.evaluate("canvas => canvas.toDataURL()")
        if picture == last != unlike and len(picture) > 20_000:
            return picture
        last = picture
        time.sleep(0.5)
    pytest.fail("the picture did not change")


def test_a_control_redraws_the_picture_in_which_one_can_point_and_zoom(address):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "put Chromium on the PATH"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_viewport_size({"width": 1500, "height": 3000})
        page.set_default_timeout(PATIENCE)
        page.goto(address)
        page.get_by_text(re.compile(r"\| Idle")).wait_for()
        page.get_by_role("menuitem", name="Run").click()
        page.get_by_text("Run All Cells", exact=True).click()
        page.get_by_text("CGP at rate 0.10").wait_for()
        canvas = page.locator(".jupyter-matplotlib-figure canvas").first
        before = settled(canvas)

        page.locator(".noUi-handle").first.press("ArrowRight")
        page.get_by_text("CGP at rate 0.12").wait_for()
        after = settled(canvas, unlike=before)

        canvas.scroll_into_view_if_needed()
        box = canvas.bounding_box()
        page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + 0.45 * box["height"])
        page.mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 0.5 * box["height"], steps=40)
        expect(page.get_by_text(re.compile(r"^Error \S+: [-+*/x1]+$"))).to_be_visible(
            timeout=60_000
        )
        page.mouse.wheel(0, -300)
        settled(canvas, unlike=after)
        if path := os.environ.get("SCREENSHOT"):
            page.screenshot(path=path)
