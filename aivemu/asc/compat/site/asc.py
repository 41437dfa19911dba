"""aivemu under pyasc's name. This directory is on the path only after `aivemu.asc.compat.install`."""

from aivemu.asc import compat as _compat
from aivemu.asc.compat.modules import populate as _populate
from aivemu.base.current import default_options as _default_options

_populate()
if not _default_options():
    # A process that the program started, such as a pytest-xdist worker.
    _compat.apply_options()
