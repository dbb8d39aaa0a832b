import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import gymnasium
import pytest

import rps_lab as rps
from rps_lab import _listener


class Sleeper(rps.Strategy):
    def choose(self, dice):
        time.sleep(60)


class Rock(rps.Strategy):
    def choose(self, dice):
        return 0


def step_twice(opponent):
    env = gymnasium.make("rps_lab/RepeatedRPS-v0", opponents=opponent, move_time=60, match_time=60)
    env.reset()
    env.step(0), env.step(0)


def children():
    return subprocess.run(["pgrep", "-P", str(os.getpid())], capture_output=True, text=True).stdout.split()


@pytest.mark.parametrize(
    "endless",
    [
        lambda bot: rps.tournament(["champion", "iocaine"], matches=10**4),
        lambda bot: rps.tournament([bot, "rock"], move_time=60, match_time=60),
        lambda bot: rps.match(Rock, bot, move_time=60, match_time=60),
        lambda bot: rps.match(bot, Sleeper),
        step_twice,
    ],
)
def test_ctrl_c_stops_a_call_and_the_next_works(endless, agent):
    bot = agent("slow.py", "time.sleep(60 * obs.step)\nreturn 0")
    # A shell starts a background job with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can run only if the call has given up the GIL.
    threading.Timer(1, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        endless(bot)
    assert children() == []
    assert rps.match(agent("paper.py", "return 1"), "rock").score == 1000


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="needs /proc")
def test_neither_import_nor_a_run_changes_a_signal_handler(agent):
    show = "print([line for line in open('/proc/self/status') if line.startswith(('SigIgn', 'SigCgt'))])"
    # The C library takes two signals for itself when the first thread starts.
    start = "import threading; threading.Thread().start()"
    code = f"{start}; {show}; import rps_lab; rps_lab.match({agent('a.py', 'return 0')!r}, 'rock'); {show}"
    before, after = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert before == after


def test_a_notebook_shows_progress_and_a_pipe_does_not(monkeypatch, capsys):
    class Slow(Rock):
        def observe(self, own, theirs):
            time.sleep(0.02)

    monkeypatch.setattr(_listener, "QUIET_SECONDS", 0)
    rps.tournament([Slow, "@classic"], matches=2, rounds=3)
    assert capsys.readouterr().err == ""
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    rps.tournament([Slow, "@classic"], matches=2, rounds=3)
    assert "%" in capsys.readouterr().err
