"""Make docs/report.png: the report of a Unique with one barrier dropped."""

import subprocess
import sys
import tempfile
from pathlib import Path

from browser import chromium

ROOT = Path(__file__).resolve().parent.parent
RUN = "run unique --shape 2^17 --cores 6 --schedule serial"


def main():
    kernel = ROOT / "aivemu/ops/shared/scan.py"
    line = 1 + next(at for at, text in enumerate(kernel.read_text().splitlines()) if "asc.sync_all()" in text)
    with tempfile.TemporaryDirectory() as folder:
        page_file = Path(folder) / "report.html"
        options = [*RUN.split(), "--inject", f"barrier:shared/scan.py:{line}", "--report", page_file]
        subprocess.run([sys.executable, "-m", "aivemu", *options], check=False)
        with chromium() as browser:
            page = browser.new_page(viewport={"width": 1200, "height": 600})
            page.goto(page_file.as_uri())
            page.screenshot(path=ROOT / "docs/report.png", full_page=True)


if __name__ == "__main__":
    main()
