import asyncio
import shutil
import signal
from pathlib import Path

import pytest

# A shell starts a background job with Ctrl-C ignored. Children inherit that, and some of these tests interrupt theirs.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def node():
    """`await node(script, *arguments)` gives what the script printed. It must exit cleanly, with no timer left."""
    program = shutil.which("node")
    if not program:
        pytest.skip("The JavaScript SDK's tests need Node 20.10 or later")

    async def run(script, *arguments):
        pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
        command = [
            program,
            "--experimental-websocket",
            "--no-warnings",
            Path(__file__).parent / "javascript" / script,
            *arguments,
        ]
        process = await asyncio.create_subprocess_exec(*command, **pipes)
        try:
            printed, complaints = await asyncio.wait_for(process.communicate(), 90)
        finally:
            if process.returncode is None:
                process.kill()
        assert (process.returncode, complaints.decode()) == (0, ""), printed.decode()
        return printed.decode()

    return run
