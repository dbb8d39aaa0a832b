"""Answers the grader's cases, each in a fresh copy of this process. protocol.rs describes requests and replies."""

from __future__ import annotations

import gc
import json
import os
import resource
import signal
import sys

from . import calls, cases, prints, seeding
from .source import Source

# A case that writes a larger file than this is ended by the system.
MOST_BYTES = 1 << 20
ERROR_BYTES_KEPT = 2000


def temporary_file() -> int:
    path = os.path.join(os.environ.get("TMPDIR", "/tmp"), f"case-{os.urandom(8).hex()}")
    file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
    os.unlink(path)
    return file


def empty(file: int) -> None:
    if os.lseek(file, 0, os.SEEK_END):
        os.ftruncate(file, 0)
        os.lseek(file, 0, os.SEEK_SET)


def end_of(file: int, most: int) -> str:
    return os.pread(file, most, max(0, os.lseek(file, 0, os.SEEK_END) - most)).decode("utf-8", "replace")


class Server:
    def __init__(self, source: Source) -> None:
        self.source, self.mistake = source, cases.syntax_error(source)
        self.requests, self.replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        self.answer = temporary_file()
        for stream in (0, 1, 2):
            os.dup2(temporary_file(), stream)
        self.loaded: calls.Loaded | None = None

    def serve(self) -> None:
        self.replies.write(calls.READY)
        self.replies.flush()
        for request in self.requests:
            _, seed, milliseconds, verb, *words = request.decode().split()
            reply = {"answer": self.mistake} if self.mistake else self.reply(int(seed), int(milliseconds), verb, words)
            self.replies.write(calls.as_line(reply))
            self.replies.flush()
            if reply["answer"] == "timed_out" and "RPS_STOP_AT_TIME_OUT" in os.environ:
                return

    def reply(self, seed: int, milliseconds: int, verb: str, words: list[str]) -> dict[str, object]:
        if verb == "call" and not self.loaded:
            self.loaded = cases.load(self.source)
            prints.flush_printed()
        if self.loaded and verb == "call" and words[0].partition(".")[0] not in self.loaded.namespace:
            return {"answer": "absent", "failed_lines": self.loaded.failures}
        for file in (0, 1, 2, self.answer):
            empty(file)
        gc.freeze()  # or each case would copy every page that the collector touches
        child = os.fork()
        if child == 0:
            try:
                self.enter_case(seed, milliseconds)
                answer = cases.answer_of(
                    lambda: self.call(words) if verb == "call" else self.run(words[0]), self.source
                )
                prints.flush_printed()
                os.write(self.answer, calls.as_line({"answer": answer}))
            finally:
                os._exit(0)
        _, status, usage = os.wait4(child, 0)
        ending = os.WTERMSIG(status) if os.WIFSIGNALED(status) else 0
        written = end_of(self.answer, MOST_BYTES)
        if ending == signal.SIGXFSZ or os.lseek(1, 0, os.SEEK_END) > calls.LONGEST_TEXT:
            answer = "flooded"
        elif written:
            answer = json.loads(written)["answer"]
        elif ending == signal.SIGPROF:
            answer = "timed_out"
        else:
            answer = {"signalled": ending} if ending else {"exited": os.WEXITSTATUS(status)}
        return {
            "answer": answer,
            "printed": end_of(1, calls.LONGEST_TEXT),
            "errors": end_of(2, ERROR_BYTES_KEPT),
            "microseconds": round(1e6 * (usage.ru_utime + usage.ru_stime)),
            "failed_lines": self.loaded.failures if self.loaded else [],
        }

    def enter_case(self, seed: int, milliseconds: int) -> None:
        os.close(self.requests.fileno())
        os.close(self.replies.fileno())
        seeding.seed_everything(seed)
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_FSIZE, (MOST_BYTES, MOST_BYTES))
        signal.setitimer(signal.ITIMER_PROF, milliseconds / 1000)

    def call(self, words: list[str]) -> object:
        assert self.loaded
        function, arguments = self.loaded.parse(words)
        prints.flush_printed()
        empty(1)
        return self.loaded.call(function, arguments)

    def run(self, word: str) -> object:
        os.pwrite(0, calls.value_of(word).encode(), 0)
        return cases.run_program(self.source)


def main(path: str, decoded_path: str) -> None:
    sys.path[0], sys.argv = os.path.dirname(path), [path]
    # As an exception, an interrupt from outside would look like the student's own mistake.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    seeding.take_over()
    Server(Source(path, decoded_path)).serve()
    # The file may have started threads, which would keep the process alive.
    os._exit(0)
