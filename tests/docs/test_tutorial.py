import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TUTORIAL = Path(__file__).parents[2] / "docs/tutorial.md"


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```$", TUTORIAL.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.skipif(not all(map(shutil.which, ["bash", "curl", "jq"])), reason="The tutorial needs bash, curl and jq")
def test_the_commands_run_and_print_what_the_page_says(server, tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    run = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", "".join(blocks("sh"))],
        env=os.environ | {"SERVER": server.url, "PATH": path},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    rest = "\n" + run.stdout
    for promised in blocks("text"):
        _, found, after = rest.partition("\n" + promised)
        assert found, f"{promised!r} is not in {rest!r}"
        rest = "\n" + after
    assert rest == "\n"
    assert len(re.findall(r"^hand \d \[", run.stdout, re.MULTILINE)) == 3
