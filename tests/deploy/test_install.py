"""The wheel, and an install from a git URL, serve games and the browser client from outside the checkout."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest

from tests.support.playing import play_out, two_seated
from tests.support.shared_redis import ROOT

PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")


@pytest.fixture(autouse=True)
def no_way_into_the_checkout(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


def new_environment(folder: Path) -> Path:
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    return folder / "bin" / "python"


async def check_that_it_serves(python: Path, start_server) -> None:
    where = subprocess.check_output([python, "-c", "import threerows_web; print(threerows_web.__path__[0])"], text=True)
    static = Path(where.strip(), "static")
    assert static.is_relative_to(python.parents[1])

    server = start_server(program=[python.with_name("threerows")], redis_url=None)
    async with two_seated(server.url, server.url) as seats:
        await play_out(*seats)
    with httpx.Client(base_url=server.url) as http:
        assert "<script" in http.get("/").text
        scripts = [path.relative_to(static) for path in static.rglob("*.js")]
        assert Path("sdk/threerows.js") in scripts
        assert {http.get(f"/static/{script}").status_code for script in scripts} == {200}


async def test_the_wheel_serves(tmp_path, start_server):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    python = new_environment(tmp_path / "venv")
    install = ["install", "--no-deps", "--no-index", "--no-compile", *tmp_path.glob("*.whl")]
    subprocess.run([*PIP, "--python", python, *install], check=True)
    # Borrow our dependencies. The editable install does not come along, since .pth files do not nest.
    borrowed = next(tmp_path.glob("venv/lib/*/site-packages")) / "dependencies.pth"
    borrowed.write_text(sysconfig.get_path("purelib"))
    await check_that_it_serves(python, start_server)


@pytest.mark.slow
@pytest.mark.timeout(900)
async def test_an_install_from_git_serves(tmp_path, start_server):
    python = new_environment(tmp_path / "venv")
    subprocess.run([*PIP, "--python", python, "install", f"git+{ROOT.as_uri()}"], check=True)
    await check_that_it_serves(python, start_server)
