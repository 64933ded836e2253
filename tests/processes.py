"""The installed command, as a real process."""

import shlex
import subprocess
import sys
import time

COMMAND = [sys.executable, "-m", "gopredict"]


def start(line, **options):
    return subprocess.Popen(
        [*COMMAND, *shlex.split(line)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def finish(process):
    """The exit status and the messages, which must hold no traceback."""
    messages = process.communicate(timeout=300)[1]
    assert "Traceback" not in messages and "Exception ignored" not in messages, messages
    return process.returncode, messages


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.002)
