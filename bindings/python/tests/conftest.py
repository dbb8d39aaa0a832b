import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """What the `rps` that came with the package prints."""
    program = Path(sys.executable).with_name("rps")
    return lambda line: subprocess.run([program, *line.split()], capture_output=True, text=True).stdout


@pytest.fixture
def agent():
    def write(name, body):
        Path(name).write_text("import os, sys, time\ndef agent(obs, conf):\n    " + body.replace("\n", "\n    "))
        return name

    return write
