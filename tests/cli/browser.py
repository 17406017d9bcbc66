"""Loads a page in headless Chromium, and tells what it drew."""

import html
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import TIMEOUT

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --window-size=1200,4000 --dump-dom""".split()

# `busy` is how dark a timeline's row is, from what a pointer would hit along it.
PROBE = """
<script>
function busy(row) {
    const box = row.querySelector("rect.idle").getBoundingClientRect();
    const steps = Math.min(600, Math.ceil(6000 / document.querySelectorAll("g.row").length));
    let sum = 0;
    for (let i = 0.5; i < steps; i++) {
        const x = box.x + box.width * i / steps;
        const hit = document.elementFromPoint(x, box.y + box.height / 2);
        if (hit.matches(".busy")) sum += Number(getComputedStyle(hit).opacity);
    }
    return sum / steps;
}
function describe(element) {
    const {left, right, top, bottom, width, height} = element.getBoundingClientRect();
    const row = element.matches("#timeline g.row") ? {busy: busy(element)} : {};
    return {...element.dataset, ...row, text: element.textContent,
            left, right, top, bottom, width, height};
}
addEventListener("load", () => {
    const found = {};
    for (const selector of SELECTORS)
        found[selector] = [...document.querySelectorAll(selector)].map(describe);
    found.fetched = performance.getEntriesByType("resource").map(entry => entry.name);
    document.body.innerHTML = "<pre id=found></pre>";
    document.getElementById("found").textContent = JSON.stringify(found);
});
</script>
"""


def load(path, *selectors):
    """For each selector a list of its elements: their data attributes, text and box."""
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is missing")
    page = Path(path).read_text(encoding="utf-8")
    assert not re.search(r"<(script|link|img|iframe)|(src|href)=|url\(|@import", page)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        probed = Path(folder, "page.html")
        probed.write_text(page + PROBE.replace("SELECTORS", json.dumps(selectors)), "utf-8")
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        words = [chromium, *FLAGS, *as_root, f"--user-data-dir={folder}/profile", probed.as_uri()]
        done = subprocess.run(words, capture_output=True, encoding="utf-8", timeout=TIMEOUT)
    answer = re.search(r'<pre id="found">(.*)</pre>', done.stdout)
    assert answer, done.stderr
    found = json.loads(html.unescape(answer[1]))
    assert found.pop("fetched") == []
    return [found[selector] for selector in selectors]


def centre(element):
    return (element["left"] + element["right"]) / 2, (element["top"] + element["bottom"]) / 2


def logarithmic(points, grid):
    """Reads seconds or numbers off such an axis, given its grid lines, each followed by its label."""
    units = {"": 1, "µs": 1e-6, "ms": 1e-3, "s": 1, "min": 60}
    (low, least), *_, (high, most) = (
        (centre(line)[1], float(number) * units[unit])
        for line, label in zip(grid[::2], grid[1::2])
        for number, _, unit in [label["text"].partition(" ")]
    )
    return [least * (most / least) ** ((centre(p)[1] - low) / (high - low)) for p in points]
