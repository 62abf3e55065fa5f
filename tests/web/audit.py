"""A screen's accessibility and fit, on a light desktop and a dark phone."""

from pathlib import Path

from playwright.async_api import Page, expect

from tests.web.browsers import DESKTOP, PHONE, missing

AXE = Path(__file__).parents[2] / "clients/web/node_modules/axe-core/axe.min.js"
MARKUP = "<img src=x onerror=alert(1)>"
"""A name that would show itself if it were not kept as text."""

# axe cannot judge contrast on a gradient, so the baize is left at its lightest colour.
# Only serious faults fail a test, so rules for lesser ones are not run. Rules on markup alone run once a screen.
_AUDIT = """async (again) => {
    for (const felt of document.querySelectorAll(".felt")) felt.style.backgroundImage = "none";
    const byLayout = /^(color-contrast|link-in-text-block|scrollable-region-focusable|button-name|link-name)$/;
    const rules = axe._audit.rules
        .filter(({ enabled, tags }) => enabled && !tags.includes("experimental") && !tags.includes("deprecated"))
        .filter(({ id, impact }) => (again ? byLayout.test(id) : impact === "serious" || impact === "critical"))
        .map(({ id }) => id);
    if (!rules.includes("color-contrast")) throw new Error("axe no longer lists its rules here");
    const { violations } = await axe.run({ runOnly: rules, preload: false, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""
_STICKING_OUT = """(width) => [document.documentElement, ...document.querySelectorAll(".stage .card, a, button, input")]
    .filter((part) => {
        const { left, right } = part.getBoundingClientRect();
        return left < 0 || right > width + 0.5 || (!part.parentElement && part.scrollWidth > width);
    })
    .map((part) => part.outerHTML.slice(0, 120))"""


async def inspect(page: Page) -> None:
    if not AXE.is_file():
        missing("the accessibility tests need axe-core: run `npm ci` in clients/web")
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(AXE.read_text())
    for size, scheme in (DESKTOP, "light"), (PHONE, "dark"):
        await page.set_viewport_size(size)
        await page.emulate_media(color_scheme=scheme)
        findings = await page.evaluate(_STICKING_OUT, size["width"]) + await page.evaluate(_AUDIT, size == PHONE)
        assert not findings, "\n".join([page.url, scheme, *findings])
    await expect(page.locator("img")).to_have_count(1)  # the logo
