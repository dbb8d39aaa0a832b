"""Trains a tabular learner against the RRPS population, scores it on the benchmark, and plots both.

Needs `pip install "./bindings/python[gymnasium]" open_spiel matplotlib`, and about a minute.
"""

from __future__ import annotations

import argparse

import gymnasium
import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

import rps_lab as rps

RECALL, ENVIRONMENTS, ROUNDS = 3, 256, 1000
# Each of an observation's values is from 0 to 3, so it is a number in base 4.
DIGITS = 4 ** np.arange(2 * RECALL)
DISCOUNT = 0.7


def train(episodes: int) -> tuple[NDArray[np.float64], list[float]]:
    """Q-learning (Watkins, 1989). It gives the table, and the mean return of each batch of episodes."""
    envs = gymnasium.make_vec("rps_lab/RepeatedRPS-v0", ENVIRONMENTS, opponents="@rrps", rounds=ROUNDS, recall=RECALL)
    rng = np.random.default_rng(1)
    values, visits = np.zeros((2, 4 ** (2 * RECALL), 3))
    returns = []
    for episode in range(episodes):
        states, total = envs.reset(seed=None if episode else 1)[0] @ DIGITS, 0.0
        for _ in range(ROUNDS):
            explores = rng.random(ENVIRONMENTS) < 0.6**episode
            actions = np.where(explores, rng.integers(3, size=ENVIRONMENTS), values[states].argmax(axis=1))
            observations, rewards, *_ = envs.step(actions)
            following = observations @ DIGITS
            errors = rewards + DISCOUNT * values[following].max(axis=1) - values[states, actions]
            np.add.at(visits, (states, actions), 1)
            np.add.at(values, (states, actions), errors / np.minimum(visits[states, actions], 500))
            states, total = following, total + rewards.mean()
        returns.append(total)
        print(f"batch {episode + 1}: {total:+.1f} a match")
    envs.close()
    return values, returns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=16, help="for each environment")
    parser.add_argument("--matches", type=int, default=50, help="against each bot of the benchmark")
    parser.add_argument("--plot", default="training.png")
    options = parser.parse_args()

    values, returns = train(options.episodes)
    rng = np.random.default_rng(2)

    def act(observations: NDArray[np.int64]) -> NDArray[np.int64]:
        # A fixed table can be learnt and beaten, so close values are chosen between by chance.
        noise = 0.03 * rng.gumbel(size=(len(observations), 3))
        return np.asarray((values[observations @ DIGITS] + noise).argmax(axis=1))

    policy = rps.Policy(act, recall=RECALL, name="q-learner")
    result = rps.evaluate(policy, against="@rrps", matches=options.matches, seed=1)
    print(result)

    figure, (curve, bars) = plt.subplots(1, 2, figsize=(11, 7), layout="constrained")
    curve.plot(range(1, len(returns) + 1), returns, marker="o")
    curve.set(xlabel=f"batch of {ENVIRONMENTS} matches", ylabel="mean score in training")
    bars.barh([bot.name for bot in result.opponents], [bot.mean for bot in result.opponents])
    bars.set(xlabel="mean score on the benchmark")
    figure.savefig(options.plot)


if __name__ == "__main__":
    main()
