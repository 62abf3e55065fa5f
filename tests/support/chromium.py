"""The machine's Chromium, started so that nothing it asks for can leave the machine."""

import shutil
from os import environ

PLAIN_HOST = "cards.test"
"""Another name for loopback, which Chromium does not count as a secure context."""

NO_CHROMIUM = "Chromium is needed: put `chromium` on PATH or set THREEROWS_CHROMIUM"

# The same engine with no windows around it, and much quicker for that.
_SHELL = "chromium-headless-shell"
_RESOLVER = f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
_RESOLVER += ", EXCLUDE localhost"  # passkeys need a name
# Each window would draw its address bar's menus in a process of their own, which costs as much as the page.
_COSTLY = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"
# Our list of features to turn off replaces Playwright's, so it repeats those of theirs that matter here.
_DISTURBING = "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,LensOverlay,MediaRouter,OptimizationHints"
FLAGS = ["--disable-gpu", "--no-proxy-server", _RESOLVER, f"--disable-features={_COSTLY},{_DISTURBING}"]


def find_chromium() -> str | None:
    return shutil.which(environ.get("THREEROWS_CHROMIUM") or shutil.which(_SHELL) or "chromium")
