"""Runs students' Python in the page, with the same host package as the command. python.ts is the other side.

There is one interpreter, so each run gets fresh streams and modules in place of a fresh process.
"""

from __future__ import annotations

import builtins
import io
import json
import os
import random
import sys
import time
import traceback
from typing import Any, Callable

sys.modules["ctypes"] = None  # type: ignore[assignment]  # the host then leaves the C library alone
sys.prefix = sys.base_prefix = ""  # the audit takes `prefix + "/lib"` for the standard library

from outline.formats import outline  # noqa: E402
from rps_host import calls, cases, formats, script, seeding  # noqa: E402
from rps_host.source import Source  # noqa: E402

HOST_FOLDER = os.path.dirname(__file__)
DECODED = "/tmp/decoded"
KEPT_BYTES = 2000
MOST_REPLY_BYTES = 1 << 20


class Flood(BaseException):
    """The program has printed too much."""


class Sink(io.RawIOBase):
    """Keeps all that is written, up to `most` bytes. With no limit, it keeps only the start and the end."""

    def __init__(self, most: int | None = None) -> None:
        self.most, self.kept = most, bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept += data
        if self.most is None and len(self.kept) > 2 * KEPT_BYTES:
            self.kept[KEPT_BYTES:-KEPT_BYTES] = "\n…\n".encode()
        elif self.most is not None and len(self.kept) > self.most:
            raise Flood()
        return len(data)

    def stream(self) -> Any:
        return io.TextIOWrapper(self, "utf-8", "replace", write_through=True)

    def take(self) -> str:
        text, self.kept = self.kept[: self.most].decode("utf-8", "replace"), bytearray()
        return text


def sleep(seconds: float) -> None:
    """Replaces `time.sleep`, because Pyodide's version cannot be interrupted."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def open_file(file: Any, mode: str = "r", *others: Any, **named: Any) -> Any:
    if file == 0:
        return sys.stdin.buffer if "b" in mode else sys.stdin
    return io.open(file, mode, *others, **named)  # noqa: UP020


seeding.take_over()
time.sleep, os._exit = sleep, sys.exit  # type: ignore[assignment]
BUILTINS, PATH = dict(vars(builtins), open=open_file), sys.path[:]


class Process:
    """One run of a file, or one loading of a function."""

    active: Process | None = None

    def __init__(self, job: str) -> None:
        self.job = json.loads(job)
        is_harness = self.job["isCall"] or "isAudit" in self.job
        self.stdout, self.stderr = Sink(MOST_REPLY_BYTES if is_harness else self.job["mostOutput"]), Sink()
        self.streams = [io.TextIOWrapper(io.BytesIO(self.job["input"].encode()), "utf-8")] + [self.stderr.stream()] * 2
        self.chance: Any = None
        self.ending, self.how = "success", ""

    def activate(self) -> None:
        """Two functions in a match take turns, and each has its own random numbers."""
        if Process.active is not self:
            if Process.active:
                Process.active.chance = random.getstate()
            if self.chance:
                random.setstate(self.chance)
            Process.active = self
            sys.stdin, sys.stdout, sys.stderr = self.streams

    def begin(self, path: str) -> Source:
        vars(builtins).update(BUILTINS)
        sys.setrecursionlimit(1000)
        sys.path[:], sys.argv = [os.path.dirname(path), *PATH], [path]
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__file__", None)
            if file and not file.startswith(("/lib/", HOST_FOLDER)):
                del sys.modules[name]
        sys.path_importer_cache.clear()
        os.chdir(os.path.dirname(path))
        with open(DECODED, "w", encoding="utf-8") as decoded:
            decoded.write(self.job["source"])
        return Source(path, DECODED)

    def guarded(self, work: Callable[[], Any]) -> Any:
        self.activate()
        try:
            return work()
        except KeyboardInterrupt:
            self.ending = "timeout"
        except Flood:
            self.ending = "flood"
        except BaseException as error:
            self.note_crash(error)
        return None

    def note_crash(self, error: BaseException) -> None:
        is_match, is_by_hand = "isAudit" in self.job, self.job["seed"] is None
        if isinstance(error, SystemExit) and not is_match:
            if error.code:
                status = error.code if isinstance(error.code, int) else 1
                self.ending, self.how = "failure", f"exited with status {status}"
            return
        answer = script.answer_for(error, self.job["command"][1])
        self.ending, self.how = "crash", ("" if is_match else "stopped with ") + "".join(answer.values())
        self.note_missing_library([answer])
        if is_match or is_by_hand:
            frames = [
                one for one in traceback.extract_tb(error.__traceback__) if not one.filename.startswith(HOST_FOLDER)
            ]
            lines = [*traceback.format_list(frames), *traceback.format_exception_only(type(error), error)]
            self.stderr.write("".join(["Traceback (most recent call last):\n", *lines]).encode())

    def note_missing_library(self, answers: list[Any]) -> None:
        """The page may lack a package that a teacher's computer has, so a failed import is not the student's fault."""
        for answer in answers:
            if isinstance(answer, dict) and "lacks" in answer:
                self.ending, self.how = "limit", f"It imports a package that the page lacks: {answer['lacks']}."

    def run(self) -> None:
        self.guarded(self.run_command)

    def run_command(self) -> None:
        first = self.job["command"][1]
        if first == "--outline":
            sys.setrecursionlimit(3000)
            for line in self.job["input"].splitlines():
                self.stdout.write(json.dumps(outline(*json.loads(line))).encode() + b"\n")
            return
        source = self.begin(os.path.abspath(os.path.join("/", first)))
        if self.job["isCall"]:
            mistake = cases.syntax_error(source)
            self.stdout.write(calls.as_line({"answer": mistake} if mistake else self.answer_call(source)))
        else:
            sys.stdout = self.stdout.stream()
            seeding.seed_everything(self.job["seed"] or time.time_ns())
            exec(source.compiled(), {"__name__": "__main__", "__file__": source.path})

    def answer_call(self, source: Source) -> dict[str, object]:
        sys.stdin = io.StringIO()
        loaded = cases.load(source)
        self.stderr.take()
        seeding.seed_everything(self.job["seed"])
        answer = cases.answer_of(lambda: loaded.call(*loaded.parse(self.job["input"].split()[1:])), source)
        self.note_missing_library([answer, *loaded.failures])
        return {"answer": answer, "failed_lines": loaded.failures}

    def load(self) -> None:
        self.guarded(self.load_function)

    def load_function(self) -> None:
        path = self.job["command"][1]
        self.begin(path)
        bot = formats.Bot("exercise", path, DECODED)
        seeding.seed_everything(self.job["seed"])
        self.loaded = calls.Loaded(bot.source, formats.new_module(bot), self.job["isAudit"])
        self.note_missing_library(self.loaded.failures)

    def call(self, request: str) -> None:
        self.guarded(lambda: self.stdout.write(self.loaded.reply(request.encode())))

    def report(self) -> str:
        texts = {"how": self.how, "stdout": self.stdout.take(), "stderr": self.stderr.take()}
        return json.dumps({"ending": self.ending, **texts})
