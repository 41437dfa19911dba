import linecache

import pytest

import aivemu

RACY = """\
import aivemu.asc as asc


@asc.jit
def racy(ws: asc.GlobalAddress, synced: asc.ConstExpr):
    slots, core = ws.region(NAME, asc.float32), asc.get_block_idx()
    tile = asc.TPipe().buffer(asc.float32, 8)
    asc.duplicate(tile, 1.0, 8)
    asc.fence(asc.HardEvent.V_MTE3)
    asc.data_copy(slots[core * 8 :], tile, 8)  # </script><img src=x onerror="window.ran=1"> &amp;
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    if synced:
        asc.sync_all()
    asc.data_copy(tile, slots[(core + 1) % 2 * 8 :], 8)  # <!--<script>
"""
REGION = '<b title="x">slots'


@pytest.fixture
def racy(configure, tmp_path):
    """Runs, traced, a kernel that races unless `synced`. Its file name, source and region name all look like markup."""
    device, path = configure(trace=True), tmp_path / "<i>racy&.py"
    path.write_text(RACY)
    linecache.checkcache(str(path))
    names = {"NAME": REGION, "__name__": "__main__"}
    exec(compile(RACY, str(path), "exec"), names)

    def run(synced):
        workspace = device.workspace(128, {REGION: (0, 64, range(2)), "late": (64, 64, 1)})
        if synced:
            names["racy"][2](workspace, True)
        else:
            with pytest.raises(aivemu.KernelError):
                names["racy"][2](workspace, False)
        return device.last_run

    return run
