import sys
from pathlib import Path

import pytest

from aivemu.stress.kernels import load_kernels


@pytest.fixture(scope="session")
def files():
    return Path(__file__).parent / "files"


@pytest.fixture(scope="session")
def user(files):
    """The module of a user's kernels, loaded as the command line loads it."""
    load_kernels(str(files / "user_kernels.py"))
    return sys.modules["user_kernels"]


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    """Failing cases are saved under the current folder."""
    monkeypatch.chdir(tmp_path)
