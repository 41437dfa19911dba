"""Pass the examples that use no extension through the real pyasc's front end and IR passes.

pyasc pins an old NumPy, so run this in an environment of its own:

    python -m venv pyasc-env && pyasc-env/bin/pip install pyasc
    pyasc-env/bin/python scripts/check_pyasc_frontend.py

The C++ compiler and the launch need the vendor's toolkit, and are left out.
"""

import os
import runpy
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

EXAMPLES = Path(__file__).parent.parent / "examples" / "sync"


def compiles(example: Path) -> bool:
    with (
        patch("asc.runtime.compiler.Compiler.run_compilation", return_value=None) as compilation,
        patch("asc.runtime.launcher.Launcher.run"),
    ):
        try:
            runpy.run_path(str(example))["launch"]()
        except Exception as error:
            print(f"FAILED   {example.name}: {error}")
            return False
    lines = compilation.call_args.args[0].count("\n")
    print(f"ok       {example.name}: {lines} lines of Ascend C")
    return True


def main() -> int:
    with tempfile.TemporaryDirectory() as cache:
        # pyasc looks for a compiler and a linker before it starts; with compilation patched out it runs neither.
        os.environ.update(PYASC_CACHE_DIR=cache, PYASC_COMPILER=sys.executable, PYASC_LINKER=sys.executable)
        try:
            from asc.runtime import config
        except ImportError:
            print(__doc__, file=sys.stderr)
            return 2
        config.set_platform(config.Backend.Model, check=False)
        passed = []
        for example in map(Path, sys.argv[1:] or sorted(EXAMPLES.glob("*.py"))):
            if "import aivemu" in example.read_text():
                print(f"skipped  {example.name}: it uses an extension")
            else:
                passed.append(compiles(example))
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
