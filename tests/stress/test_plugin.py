import os
import subprocess
import sys

import pytest

RACY = """
import numpy as np, pytest
import aivemu, aivemu.asc as asc

@asc.jit
def all_write(out):
    word = asc.LocalTensorAuto(asc.int32, 8)
    asc.duplicate(word, 1, 8)
    asc.store(asc.GlobalTensor(out), word, 8)

def test_options(aivemu_device):
    assert aivemu.current_device() is aivemu_device
    assert (aivemu_device.cores, aivemu_device.soc, aivemu_device.schedule) == (2, "910B", "serial")
    aivemu_device.close()

@pytest.mark.aivemu(soc="950", cores=1)
def test_mark(aivemu_device):
    assert (aivemu_device.cores, aivemu_device.soc) == (1, "950")

def test_race(aivemu_device):
    all_write[2](np.zeros(8, np.int32))

def test_plain_failure(aivemu_device):
    assert aivemu_device.seed == -1
"""


def run_pytest(folder, source, *arguments):
    (folder / "test_it.py").write_text(source)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "pytest_aivemu", *arguments]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120)
    return done.returncode, done.stdout + done.stderr


def test_findings_are_readable_failures_with_the_seed_under_xdist(tmp_path):
    pytest.importorskip("xdist")
    (tmp_path / "pytest.ini").write_text("[pytest]\naivemu_soc = 910b\naivemu_cores = 7\n")
    options = "--aivemu-cores", "2", "--aivemu-schedule", "serial", "--aivemu-seed", "41"
    status, screen = run_pytest(tmp_path, RACY, "-p", "xdist.plugin", "-n", "2", *options)
    assert status == 1 and "2 failed, 2 passed" in screen, screen
    assert "error[gm-race]" in screen and "test_it.py:9" in screen and "device.py" not in screen
    assert screen.count("--aivemu-soc=910B --aivemu-cores=2 --aivemu-schedule=serial --aivemu-seed=41") == 2


def test_other_projects_import_nothing_of_ours(tmp_path):
    source = "import sys\ndef test_light(): assert not {'aivemu', 'numpy', 'zmq'} & set(sys.modules)"
    assert run_pytest(tmp_path, source)[0] == 0


def test_asc_means_aivemu_on_request(tmp_path):
    (tmp_path / "conftest.py").write_text("import asc\n")
    source = "import asc, aivemu\ndef test_it(backend):\n assert asc.jit is aivemu.asc.jit\n"
    source += " assert aivemu.current_device().soc == '910B'"
    status, screen = run_pytest(tmp_path, source, "--aivemu-asc", "--aivemu-cores=1")
    assert status == 0, screen


def test_a_bad_option_is_a_usage_error(tmp_path):
    status, screen = run_pytest(tmp_path, "", "--aivemu-soc=999")
    assert status == pytest.ExitCode.USAGE_ERROR and "unknown soc '999'" in screen


def test_the_plugin_is_installed(request):
    assert request.config.pluginmanager.get_plugin("aivemu").__name__ == "pytest_aivemu"
