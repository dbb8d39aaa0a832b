import threading
from pathlib import Path

import pytest

import rps_lab as rps


@pytest.mark.parametrize("player", ["champion", "examples/bots/kaggle_agent.py"])
def test_an_opponent_plays_the_moves_that_it_plays_in_a_match(player):
    played = rps.match(player, "you=sequence:RRPS", rounds=60, seed=3, moves=True)
    opponent, moves = rps.Opponent(player, seed=3, rounds=60), ""
    for theirs in played.moves[1]:
        own = opponent.choose()
        assert opponent.choose() == own
        opponent.observe(own, "RPS".index(theirs))
        moves += "RPS"[own]
    assert moves == played.moves[0]


def test_an_opponent_follows_what_was_really_thrown():
    opponent = rps.Opponent("cycle:open=R")
    opponent.observe(rps.Move.SCISSORS, 0)
    assert opponent.choose() == rps.Move.ROCK


def test_mistakes_and_a_bots_crash_are_exceptions(agent):
    with pytest.raises(rps.InputError, match="champion"):
        rps.Opponent("champoin")
    with pytest.raises(rps.InputError, match="theirs"):
        rps.Opponent("rock").observe(0, 3)
    opponent = rps.Opponent(agent("late.py", "return 1 // (1 - obs.step)"))
    opponent.observe(opponent.choose(), 0)
    with pytest.raises(rps.Error, match="ZeroDivisionError"):
        opponent.choose()
    thread = threading.Thread(target=lambda: raised.append(pytest.raises(rps.Error, opponent.choose)))
    raised = []
    thread.start()
    thread.join()
    assert "thread" in str(raised[0].value)


def test_tune_lists_exports_and_saves():
    Path("bot.py").write_text("def agent(obs, conf, throw=0):\n    return throw\n")
    assert [(one.name, one.value) for one in rps.tune("bot.py").names] == [("agent.throw", "0")]
    found = rps.tune("bot.py", {"agent.throw": range(3)}, "rock", rounds=10, export="best.py", save="tune.run")
    assert found.candidates[0].player == "bot.py:agent.throw=1"
    assert rps.match("best.py", "rock").score == 1000
    assert rps.tune("bot.py", {"agent.throw": range(3)}, "rock", rounds=10, save="tune.run").seed == found.seed
