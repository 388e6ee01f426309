"""The method and the world of docs/extending.md, added to a copy of the source as it says."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs/extending.md").read_text("utf-8")


def insert(path, after, text):
    path.write_text(path.read_text("utf-8").replace(after, after + text, 1), "utf-8")


def test_one_file_and_one_entry_each(tmp_path, report):
    copy = tmp_path / "bellmap"
    for folder in "agents", "runs", "server", "worlds":
        shutil.copytree(
            ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("*.safetensors")
        )
    for name in "__init__.py", "__main__.py":
        shutil.copy(ROOT / name, copy)
    for path, text in re.findall(r"In `(\S+)`[^`]*:\n\n```\w+\n(.*?)```", PAGE, re.S):
        (copy / path).write_text(text, "utf-8")
    insert(copy / "agents/registry.py", "import TD0\n", "from .tabular.wary_q import WARY_Q\n")
    insert(copy / "agents/registry.py", " DOUBLE_Q,", " WARY_Q,")
    insert(copy / "worlds/catalog/__init__.py", '"cliff",', ' "ledge",')

    def train(beta):
        words = re.search(r"^bellmap (train .*)0\.1$", PAGE, re.M)[1] + f"{beta} --json"
        command = [sys.executable, "-m", "bellmap", *words.split()]
        env = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
        return json.loads(subprocess.check_output(command, cwd=tmp_path, env=env))["q"]

    plain, wary = train(0), train(0.1)
    assert plain == report("train", copy / "worlds/catalog/ledge.toml")["q"]
    assert [max(q["1,0"], key=q["1,0"].get) for q in (plain, wary)] == ["E", "N"]
