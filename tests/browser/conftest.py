"""A real browser, on sites served under a sub-path of this machine's loopback address."""

import json
import os
import shutil
import threading
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.explorers import address, find

SUB_PATH = "/course/"
NO_INDEX = {"config": {"lang": ["en"], "separator": " ", "pipeline": [], "fields": {}}, "docs": []}
FLAGS = [
    # No request leaves this machine. Refusing them by route would turn off the browser's cache.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    # A site's tabs share a process, and so its compiled scripts and its fonts.
    "--process-per-site",
    # A page is closed before optimising its scripts, or collecting their garbage, would pay.
    "--js-flags=--no-opt --min-semi-space-size=64",
]
# A wait ends as soon as its condition holds, so only a failure takes this long.
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


class SubPathHandler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        inside = path.startswith(SUB_PATH)
        return super().translate_path(path.removeprefix(SUB_PATH) if inside else "outside")

    def log_message(self, *_):
        pass


class QuickHandler(SubPathHandler):
    """Spares each page loading the assets again, and indexing the whole site for its search."""

    def do_GET(self):
        if self.path.endswith("/search_index.json"):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(NO_INDEX).encode())
        else:
            super().do_GET()

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()


@contextmanager
def serving(folder, handler=SubPathHandler):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()


@pytest.fixture(scope="package")
def course_url(browser, built_course):
    with serving(built_course, QuickHandler) as url:
        yield url


@pytest.fixture(scope="package")
def sample_url(browser, sample_site):
    """The address of the lesson that uses every kind of syntax."""
    with serving(sample_site.output, QuickHandler) as url:
        yield url + "lessons/sample/"


def chromium(otherwise):
    """The browser on the PATH. Without one, `otherwise` is told why."""
    # The shell draws no window round a page, and so needs a third of the time to open one.
    names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    executable = next(filter(None, map(shutil.which, names)), None)
    return executable or otherwise(f"no browser: put one of {', '.join(names)} on the PATH")


@pytest.fixture(scope="package")
def browser():
    executable = chromium(pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=FLAGS)


@pytest.fixture(scope="package")
def window(browser):
    """Gives the window that has some options. Tests share it, and so its cache."""
    windows = {}

    def with_options(options, site):
        if repr(options) not in windows:
            windows[repr(options)] = context = browser.new_context(**options)
            context.set_default_timeout(PATIENCE_MS)
            context.new_page()
        # This tab stays, since a window and a site's process would end with their last.
        first_tab = windows[repr(options)].pages[0]
        if not first_tab.url.startswith(site):
            first_tab.goto(f"{site}no-such-page")
        return windows[repr(options)]

    return with_options


@pytest.fixture(scope="package")
def idle_tabs():
    """For each window, the tabs that earlier tests have finished with."""
    return defaultdict(list)


@pytest.fixture
def visit(window, idle_tabs):
    """Opens a page. A console error, or a request that fails or leaves the site, is a fault.

    Tests hand their tabs on, since a page loads faster in a used one. A test that gives its tab
    a route, a listener or a script to start with must ask for `own_tab`.
    """
    faults = []

    def open_page(
        url, *, theme="light", width=1280, reduced_motion="null", own_tab=False, **options
    ):
        origin = url[: url.index(SUB_PATH)]
        context = window(options, origin + SUB_PATH)
        idle = idle_tabs[context]
        page = idle.pop() if idle and not own_tab else context.new_page()
        if own_tab:
            afterwards.callback(page.close)
        else:
            afterwards.callback(hand_on, page, idle)
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(media="null", color_scheme=theme, reduced_motion=reduced_motion)
        # Material remembers the theme of the test before.
        stored = {"origin": origin, "storageTypes": "local_storage"}
        session = context.new_cdp_session(page)
        session.send("Storage.clearDataForOrigin", stored)
        session.detach()

        def check_address(request):
            if not request.url.startswith((origin + SUB_PATH, "blob:", "data:")):
                faults.append(f"outside request: {request.url}")

        listeners = {
            "request": check_address,
            "console": lambda note: note.type == "error" and faults.append(note.text),
            "pageerror": lambda error: faults.append(str(error)),
            "response": lambda reply: reply.status >= 400 and faults.append(reply.url),
        }
        for event, listener in listeners.items():
            page.on(event, listener)
            afterwards.callback(page.remove_listener, event, listener)
        page.goto(url)
        return page

    with ExitStack() as afterwards:
        yield open_page
    assert faults == []


def hand_on(page, idle):
    """Leave a tab for the next test, with no script running and no pointer over anything."""
    page.goto("about:blank")
    page.mouse.move(-1, -1)
    idle.append(page)


@pytest.fixture
def explore(visit, course_url):
    """Opens an explorer in its lesson. Unless asked to, nothing slides, so places can be read."""

    def open_explorer(kind, reduced_motion="reduce", **options):
        page = visit(address(course_url, kind), reduced_motion=reduced_motion, **options)
        return find(page, kind)

    return open_explorer
