#!/usr/bin/env python3
"""Measures how often `compare --explain` gives a shader the edit that changed it.

Each edit is made alone, which tells what it changes, and then with another. A shader that only one of
the two changes is right if its cause is at that edit's place, and mostly has that edit's shaders.
Mesa's edits are switched by variables, so one build serves them all.
"""

import argparse
import json
import os
import subprocess
import tempfile
from itertools import combinations
from pathlib import Path
from typing import Any

RULES = """optimizations += [
   (('fsin', a), ('fcos', ('fadd', a, -1.5)), 'getenv("PLANT_SINE") != NULL'),
   (('ffloor', a), ('fadd', ('fceil', a), -1.0), 'getenv("PLANT_FLOOR") && !options->lower_fceil'),
]
"""
# A file of Mesa 26.1.6, a text in it, and what replaces the first such text.
PLANTS = [
    ("compiler/nir/nir_opt_algebraic.py", "\nlate_optimizations = [", f"\n{RULES}\nlate_optimizations = ["),
    ("freedreno/ir3/ir3_nir.c", ".limit = 16,", '.limit = getenv("PLANT_LIMIT") ? 2 : 16,'),
    ("broadcom/compiler/nir_to_vir.c", ".limit = 24,", '.limit = getenv("PLANT_LIMIT") ? 2 : 24,'),
    ("amd/vulkan/radv_shader.c", ".limit = 8,", '.limit = getenv("PLANT_LIMIT") ? 64 : 8,'),
    ("freedreno/ir3/ir3_postsched.c", "->max_delay + delay,", '->max_delay + (getenv("PLANT_ORDER") ? 1 : delay),'),
    ("broadcom/compiler/qpu_schedule.c", "(n->delay > chosen->delay)",
     '(getenv("PLANT_ORDER") ? n->delay != chosen->delay : n->delay > chosen->delay)'),
]
# Each edit's setting, and the title of its cause.
MESA = {
    "env.PLANT_SINE=1": "nir_opt_algebraic",
    "env.PLANT_FLOOR=1": "nir_opt_algebraic",
    "env.PLANT_LIMIT=1": "nir_opt_peephole_select",
    "env.NIR_SKIP=nir_opt_loop_unroll": "nir_opt_loop_unroll",
}
SCHEDULING = "scheduling or allocation"
EDITS = {
    "freedreno:750": MESA | {"env.PLANT_ORDER=1": SCHEDULING},
    "v3d:default": MESA | {"env.PLANT_ORDER=1": SCHEDULING},
    "radv:navi31": MESA | {"env.ACO_DEBUG=nosched": SCHEDULING},
    "v3d": {f"{name}=off": name for name in ["unroll", "if-convert", "vectorise", "sink-uniforms"]},
}


def plant(mesa: Path) -> None:
    for name, old, new in PLANTS:
        path = mesa / "src" / name
        if "PLANT_" not in (text := path.read_text()):
            assert old in text, f"{path} has no {old}"
            path.write_text(text.replace(old, new, 1))


def compare(flags: list[str], edits: tuple[str, ...]) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        # Saved results have hashes, so a change of the code alone counts too.
        words = ["compare", *flags, "--format=json", f"--save-after={folder}/after.jsonl"]
        words += [f"--after={edit}" for edit in edits] + ["--explain", "--explain-time=9999"] * (len(edits) - 1)
        ended = subprocess.run([os.environ.get("SHADERSTAT", "shaderstat"), *words], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    return json.loads(ended.stdout)["platforms"][0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=EDITS)
    parser.add_argument("--mesa", type=Path, help="a spare git checkout of Mesa 26.1.6, which is edited")
    given, flags = parser.parse_known_args()
    flags.append(f"--target={given.target}")
    if given.mesa:
        plant(given.mesa)
        flags += [f"--set=mesa={given.mesa}", "--set=env.NIR_DEBUG=novalidate"]
    edits = EDITS[given.target]
    changed = {edit: set(compare(flags, (edit,))["affected_shaders"]) for edit in edits}
    all_right = all_counted = 0
    for pair in combinations(edits, 2):
        only = [changed[own] - changed[other] for own, other in (pair, pair[::-1])]
        right: list[set[str]] = [set(), set()]
        for cause in compare(flags, pair)["causes"]:
            held = [names & set(cause["names"]) for names in only]
            owner = int(len(held[1]) > len(held[0]))
            if cause["title"] == edits[pair[owner]]:
                right[owner] |= held[owner]
        print("; ".join(f"{edit}: {len(got)} of {len(names)}" for edit, got, names in zip(pair, right, only)))
        all_right += sum(map(len, right))
        all_counted += sum(map(len, only))
    print(f"{given.target}: {all_right} of {all_counted} ({all_right / all_counted:.1%})")


if __name__ == "__main__":
    main()
