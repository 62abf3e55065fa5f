"""The SDK installed alone, and beside the server."""

import subprocess
import sys
import zipfile
from importlib.metadata import distribution

import pytest

from tests.deploy.test_install import PIP, new_environment
from tests.support.shared_redis import ROOT

SDK = ROOT / "clients/python"
DEPENDENCIES = ["httpx", "httpcore", "anyio", "certifi", "h11", "idna", "msgspec", "typing-extensions", "websockets"]


def build(kind, project, folder):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", kind, "-d", folder], cwd=project, check=True)
    (built,) = folder.iterdir()
    return built


def contents(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist() if ".dist-info/" not in name}


def check_that_it_plays(python, server):
    played = subprocess.check_output([python, SDK / "examples/play.py", server.url, "open-face"], text=True, cwd="/")
    assert played.startswith("Scores")
    subprocess.run([python, "-c", "import threerows_client.sync, threerows_client.messages"], check=True, cwd="/")


def test_the_wheel_plays_with_nothing_of_the_server(tmp_path, server):
    wheel = build("wheel", SDK, tmp_path / "wheel")
    files = contents(wheel)
    assert {name.partition("/")[0] for name in files} == {"threerows_client", "threerows_domain", "threerows_protocol"}
    # Where both are installed, neither may change a file of the other.
    assert files.items() <= contents(build("wheel", ROOT, tmp_path / "server")).items()
    subprocess.run(["tar", "xf", build("sdist", SDK, tmp_path / "sdist"), "-C", tmp_path], check=True)
    assert contents(build("wheel", next(tmp_path.glob("threerows_client-*")), tmp_path / "again")) == files

    python = new_environment(tmp_path / "venv")
    packages = next(tmp_path.glob("venv/lib/*/site-packages"))
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(packages)
    for dependency in map(distribution, DEPENDENCIES):
        for top in {file.parts[0] for file in dependency.files} - {"..", "__pycache__"}:
            (packages / top).symlink_to(dependency.locate_file(top))
    check_that_it_plays(python, server)


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_an_install_from_git_is_under_15_mb_and_can_be_joined_by_the_server(tmp_path, server):
    python = new_environment(tmp_path / "venv")
    install = [*PIP, "--python", python, "install"]
    subprocess.run([*install, f"git+{ROOT.as_uri()}#subdirectory=clients/python"], check=True)
    size = sum(file.stat().st_size for file in tmp_path.glob("venv/lib/**/*") if file.is_file())
    print(f"{size / 1e6:.1f} MB")
    assert size < 15e6
    check_that_it_plays(python, server)
    subprocess.run([*install, f"git+{ROOT.as_uri()}"], check=True)
    check_that_it_plays(python, server)
    subprocess.run([python.with_name("threerows"), "bot", "--help"], check=True)
