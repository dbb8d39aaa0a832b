"""A few rounds of policy-space response oracles (PSRO; Lanctot et al., 2017).

Each round solves the game between the strategies so far, trains a best response to that equilibrium, and adds it.
"""

import gymnasium
import numpy as np

import rps_lab as rps

ROUNDS, ENVIRONMENTS, EPISODES = 30, 256, 8
MOVES = ["rock", "paper", "scissors"]


def best_response(population: list[rps.Machine], weights: list[float], seed: int) -> rps.Machine:
    """Q-learning, with a row of the table for each last round, and one for the start."""
    envs = gymnasium.make_vec(
        "rps_lab/RepeatedRPS-v0", ENVIRONMENTS, opponents=population, weights=weights, rounds=ROUNDS
    )
    values, generator = np.zeros((4, 4, 3)), np.random.default_rng(seed)
    for episode in range(EPISODES):
        seen, _ = envs.reset(seed=seed if episode == 0 else None)
        for _ in range(ROUNDS):
            explores = generator.random(ENVIRONMENTS) < 1 - episode / EPISODES
            actions = np.where(
                explores, generator.integers(3, size=ENVIRONMENTS), values[seen[:, 0], seen[:, 1]].argmax(axis=1)
            )
            later, rewards, *_ = envs.step(actions)
            chosen = (seen[:, 0], seen[:, 1], actions)
            errors = rewards + 0.8 * values[later[:, 0], later[:, 1]].max(axis=1) - values[chosen]
            np.add.at(values, chosen, errors / ENVIRONMENTS)
            seen = later
    best = values.argmax(axis=2)
    rules = [
        f'after.{"RPS"[own]}{"RPS"[theirs]} = "{MOVES[best[own, theirs]]}"' for own in range(3) for theirs in range(3)
    ]
    return rps.Machine.from_toml("\n".join([f'open = "{MOVES[best[3, 3]]}"', *rules]), f"response-{seed}")


population, weights = [rps.Machine.of("rock")], [1.0]
for number in range(1, 7):
    response = best_response(population, weights, seed=number)
    scores = [rps.match(response, opponent, rounds=ROUNDS).score for opponent in population]
    print(f"{response.name} scores {np.dot(weights, scores):+.1f} against the equilibrium of {len(population)}")
    if response not in population:
        population.append(response)
    equilibrium = rps.analyze(population, rounds=ROUNDS).equilibrium
    weights = [equilibrium[machine.name] for machine in population]
print(rps.analyze(population, rounds=ROUNDS).to_pandas("equilibrium"))
