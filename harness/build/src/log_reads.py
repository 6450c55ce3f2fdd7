"""Logs each file of the checkout that a script of the build opens. Python runs this as it starts."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

HERE = os.path.dirname(os.path.abspath(__file__))
CHECKOUT = os.path.join(os.path.dirname(HERE), "worktree", "")
START = os.getcwd()


def log_read(event: str, arguments: "tuple[object, ...]") -> None:
    """Appends the script and the file, unless it is Meson, which tracks what it reads."""
    if event != "open" or not isinstance(arguments[0], (str, bytes, os.PathLike)):
        return
    path = os.path.abspath(os.fsdecode(arguments[0]))
    first = (getattr(sys, "argv", None) or [""])[0]
    if not path.startswith(CHECKOUT) or os.path.basename(first) in ("meson", "meson.py"):
        return
    script = os.path.normpath(os.path.join(START, first))
    with open(os.path.join(HERE, "log"), "ab", buffering=0) as log:
        log.write(os.fsencode(f"{script if os.path.isfile(script) else ''}\0{path}\n"))


def run_hidden_module() -> None:
    """Runs any module of this name that this one hides."""
    spec = PathFinder.find_spec("sitecustomize", [path for path in sys.path if path != HERE])
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


sys.addaudithook(log_read)
run_hidden_module()
