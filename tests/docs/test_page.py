"""`/docs` in a real browser."""

import shutil

import pytest
from playwright.async_api import async_playwright

from tests.protocol.conformance import ASYNCAPI, OPENAPI

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


@pytest.mark.skipif(not CHROMIUM, reason="The test of the API page needs Chromium")
async def test_the_page_shows_both_documents_with_no_other_host_and_no_dead_link(server):
    complaints, fetched = [], []
    async with async_playwright() as playwright, await playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        page = await browser.new_page(viewport={"width": 375, "height": 700})
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("request", lambda request: fetched.append(request.url))
        await page.goto(f"{server.url}/docs")
        await page.wait_for_selector("article, [role=alert]")
        ids, targets, width = await page.evaluate("""[
            [...document.querySelectorAll("[id]")].map((element) => element.id),
            [...document.querySelectorAll("a[href^='#']")].map((link) => link.hash.slice(1)),
            document.documentElement.scrollWidth,
        ]""")
    routes = {operation["operationId"] for methods in OPENAPI["paths"].values() for operation in methods.values()}
    frames = {f"frame-{name}" for name in ASYNCAPI["components"]["messages"]}
    assert routes | frames | set(targets) <= set(ids)
    assert len(ids) == len(set(ids))
    assert all(url.startswith(server.url) for url in fetched)
    assert (complaints, width) == ([], 375)
