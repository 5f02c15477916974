"""A real browser, and a real server for it."""

import shutil
import socket
import threading

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright
from support import unavailable

from resolver.web.app import create_app


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        unavailable("the pages are tested in Chromium, which is not on the PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    page, failures = browser.new_page(), []
    page.on("pageerror", lambda error: failures.append(error))
    yield page
    page.context.close()
    assert failures == []


@pytest.fixture
def serve():
    """Start the explorer, and return its address."""
    running = []

    def start(db, **options):
        listener = socket.create_server(("127.0.0.1", 0))
        config = uvicorn.Config(create_app(db, **options), log_level="error", ws="none")
        server = uvicorn.Server(config)
        running.append((server, threading.Thread(target=server.run, args=[[listener]])))
        running[-1][1].start()
        return f"http://127.0.0.1:{listener.getsockname()[1]}/"

    yield start
    for server, thread in running:
        server.should_exit = True
        thread.join()
