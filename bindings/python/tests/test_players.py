import functools
import threading

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_agent

import rps_lab as rps


class BeatLast(rps.Strategy):
    def __init__(self, opening=0):
        self.next = opening

    def choose(self, dice):
        return self.next

    def observe(self, own, theirs):
        self.next = theirs.up()


class BeatLastAgent(rl_agent.AbstractAgent):
    def __init__(self, player_id):
        self.player_id = player_id

    def step(self, time_step, is_evaluation=False):
        _, state = pyspiel.deserialize_game_and_state(time_step.observations["serialized_state"])
        last = state.history()[-2:]
        return rl_agent.StepOutput(action=(last[1 - self.player_id] + 1) % 3 if last else 0, probs=None)


class BeatLastBot(pyspiel.Bot):
    def step(self, state):
        return (state.history()[-1] + 1) % 3 if state.history() else 0


def beat_last(observations):
    return np.where(observations[:, 1] == 3, 0, (observations[:, 1] + 1) % 3).astype(np.int32)


@pytest.mark.parametrize(
    "player",
    [
        BeatLast,
        BeatLast(),
        functools.partial(BeatLast, np.int8(0)),
        rps.Policy(beat_last),
        rps.Policy(lambda rows: list(beat_last(rows)), recall=3),
        BeatLastBot(),
        BeatLastAgent(0),
        lambda: BeatLastAgent(1),
    ],
)
@pytest.mark.filterwarnings("ignore:BeatLastBot does not tell its seat")
def test_each_kind_of_object_plays_as_the_built_in_does(player):
    def play(entry):
        return rps.tournament({"me": entry, "a": "markov", "b": "biased"}, matches=4, rounds=40, seed=1).pairs

    assert play(player) == play("beat-last:open=R")


def test_an_openspiel_bot_is_restarted_and_plays_one_seat():
    bot = pyspiel.make_roshambo_bot(0, "freqbot2")
    with pytest.warns(rps.RunWarning, match="plays as player 0"):
        assert rps.evaluate(bot, ["rock", "paper"], matches=2).population_return.mean >= 998
    seated = rps.OpenSpielAgent(bot, player_id=0)
    with pytest.raises(rps.InputError, match="two seats"):
        rps.match(seated, seated)


def test_a_policy_is_asked_once_a_round_for_all_matches():
    shapes = []

    def act(observations):
        shapes.append((observations.shape, observations[0].tolist()))
        return np.ones(len(observations), dtype=int)

    assert rps.evaluate(rps.Policy(act, recall=2), "scissors", matches=50, rounds=3).aggregate == -6
    assert shapes == [((50, 4), [3, 3, 3, 3]), ((50, 4), [1, 2, 3, 3]), ((50, 4), [1, 2, 1, 2])]


def test_dice_are_those_of_the_built_ins_and_objects_stay_on_this_thread():
    threads = set()

    class Uniform(rps.Strategy):
        name = "me"

        def choose(self, dice):
            threads.add(threading.get_ident())
            return dice.uniform_move()

    assert rps.match(Uniform, "copy", seed=1, moves=True) == rps.match("me=random", "copy", seed=1, moves=True)
    rps.tournament([Uniform, "@classic"], rounds=10, jobs=4)
    assert threads == {threading.get_ident()}


@pytest.mark.parametrize("run", [rps.match, rps.evaluate, rps.explain, lambda *both: rps.check(both)])
def test_an_exception_arrives_with_its_traceback(run):
    class Broken(BeatLast):
        def observe(self, own, theirs):
            raise KeyError("mine")

    with pytest.raises(KeyError, match="mine") as caught:
        run(Broken, "rock")
    assert caught.traceback[-1].name == "observe"


@pytest.mark.parametrize("wrong", [3, -1, 1.0, "rock", None, True])
def test_what_is_no_move_is_refused(wrong):
    with pytest.raises(rps.InputError, match="BeatLast chose"):
        rps.match(BeatLast(wrong), "rock")
    with pytest.raises(rps.InputError, match="policy returned"):
        rps.match(rps.Policy(lambda rows: [wrong]), "rock")


def test_a_saved_run_refuses_an_object():
    with pytest.raises(rps.InputError, match="BeatLast.*put it in a file"):
        rps.tournament([BeatLast, "rock"], save="saved.run")


def test_moves():
    assert [(move.up(), move.down(), move.against(0)) for move in rps.Move] == [(1, 2, 0), (2, 0, 1), (0, 1, -1)]


def test_what_would_be_silently_ignored_is_told():
    class Rock(rps.Strategy):
        def choose(self, dice):
            return 0

    shared = Rock()
    with pytest.warns(rps.RunWarning, match="same Strategy twice"):
        rps.evaluate(lambda: shared, "rock", rounds=1, matches=2)
    with pytest.raises(rps.InputError, match="cannot hold `=`"):
        rps.tournament({"lr=0.1": "rock", "other": "paper"})
    with pytest.raises(rps.InputError, match="not for recorded games"):
        rps.explain(games="examples/games.csv", rounds=10)
