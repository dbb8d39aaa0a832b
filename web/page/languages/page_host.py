"""Runs students' Python in the page, with the same host package as the command. python.ts is the other side.

One student's runs follow each other in one interpreter, so each gets fresh streams and modules in place of a fresh
process.
"""

from __future__ import annotations

import builtins
import gc
import inspect  # noqa: F401  # the host imports it late, and here it need not be compiled for each student
import io
import json
import os
import sys
import time
from collections.abc import Callable
from typing import Any

sys.modules["ctypes"] = None  # type: ignore[assignment]  # the host then leaves the C library alone
sys.prefix = sys.base_prefix = ""  # the audit takes `prefix + "/lib"` for the standard library

from outline.formats import outline  # noqa: E402
from rps_host import calls, cases, formats, script, seeding  # noqa: E402
from rps_host.source import Source  # noqa: E402

HOST_FOLDER = os.path.dirname(__file__)
DECODED = "/tmp/decoded"
# The audit events of what WebAssembly cannot do, and the command's Python can.
UNSUPPORTED = {"_thread.start_new_thread", "_thread.start_joinable_thread", "subprocess.Popen", "os.fork"}


def sleep(seconds: float) -> None:
    """Replaces `time.sleep`, because Pyodide's version cannot be interrupted."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def refuse_unsupported(event: str, _: Any) -> None:
    """As a missing module, it costs the student no marks."""
    if event in UNSUPPORTED:
        raise ModuleNotFoundError("the page's Python has no threads and no processes")


def writer(descriptor: int) -> Any:
    return io.TextIOWrapper(io.FileIO(descriptor, "w", closefd=False), "utf-8", "replace", write_through=True)


def connect_streams() -> None:
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.stdout, sys.stderr = writer(1), writer(2)


def begin(job: dict[str, Any]) -> Source:
    path = os.path.abspath(job["command"][1])
    vars(builtins).update(BUILTINS)
    connect_streams()
    sys.setrecursionlimit(1000)
    sys.path[:], sys.argv = [os.path.dirname(path), *PATH], [path]
    for name in sys.modules.keys() - MODULES:
        if not (getattr(sys.modules[name], "__file__", None) or "/lib/").startswith(("/lib/", HOST_FOLDER)):
            del sys.modules[name]
    sys.path_importer_cache.pop(sys.path[0], None)
    os.chdir(os.path.dirname(path))
    with open(DECODED, "w", encoding="utf-8") as decoded:
        decoded.write(job["source"])
    return Source(path, DECODED)


def run(job: dict[str, Any]) -> bytes:
    if job["command"][1] == "--outline":
        connect_streams()
        sys.setrecursionlimit(3000)
        for line in job["input"].splitlines():
            print(json.dumps(outline(*json.loads(line))))
        return b""
    source = begin(job)
    seeding.seed_everything(time.time_ns() if job["seed"] is None else job["seed"])
    answer = cases.syntax_error(source) or cases.answer_of(lambda: cases.run_program(source), source)
    return calls.as_line({"answer": answer})


def load_for_a_case(job: dict[str, Any]) -> Callable[[bytes], bytes]:
    source = begin(job)
    mistake = cases.syntax_error(source)
    if mistake:
        return lambda _: calls.as_line({"answer": mistake})
    loaded = cases.load(source)

    def reply(request: bytes) -> bytes:
        seeding.seed_everything(job["seed"])
        answer = cases.answer_of(lambda: loaded.call(*loaded.parse(request.decode().split()[1:])), source)
        return calls.as_line({"answer": answer, "failed_lines": loaded.failures})

    return reply


def load_for_a_match(job: dict[str, Any]) -> Callable[[bytes], bytes]:
    source = begin(job)
    mistake = cases.syntax_error(source)
    if mistake:
        return lambda _: calls.as_line({"answer": mistake})
    bot = formats.Bot("exercise", source.path, DECODED)
    seeding.seed_everything(job["seed"])
    loaded = calls.Loaded(bot.source, formats.new_module(bot), job["isAudit"])

    def reply(request: bytes) -> bytes:
        try:
            return loaded.reply(request)
        except (Exception, SystemExit) as error:
            lacking = [failure for failure in loaded.failures if "lacks" in failure]
            return calls.as_line({"answer": lacking[0] if lacking else script.answer_for(error, source.path)})

    return reply


class Harness:
    def __init__(self) -> None:
        self.reply: Callable[[bytes], bytes] = bytes

    def __call__(self, message: bytes) -> bytes:
        """`message` is `run` or `load` and a job in JSON, or `ask` and a request for what was loaded last."""
        verb, _, rest = message.partition(b" ")
        if verb == b"ask":
            return self.reply(rest)
        job = json.loads(rest)
        if verb == b"run":
            return run(job)
        self.reply = load_for_a_case(job) if job["isCall"] else load_for_a_match(job)
        return calls.READY


answer = Harness()
seeding.take_over()
time.sleep, os._exit = sleep, sys.exit  # type: ignore[assignment]
sys.addaudithook(refuse_unsupported)
sys.meta_path[:] = [finder for finder in sys.meta_path if type(finder).__name__ != "JsFinder"]
BUILTINS, PATH, MODULES = dict(vars(builtins)), sys.path[:], set(sys.modules)
# Collecting one of Pyodide's own objects later would call JavaScript.
gc.collect()
gc.freeze()
