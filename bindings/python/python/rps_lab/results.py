"""The attributes of each result. They are the keys of the command's JSON, which docs/scripting.md describes."""

from typing import TypeAlias

from ._result import Fields, Result, Rows

Interval: TypeAlias = list[float] | None
"""The low and high ends of a 95% interval. A single match has none."""


class Estimate(Fields):
    """A mean, with its 95% interval."""

    mean: float
    ci95: Interval


class LeftOut(Fields):
    """One who was named or found, and did not play."""

    name: str
    reason: str


class Forfeit(Fields):
    """A match that a bot lost by a fault."""

    player: str
    round: int
    cause: str
    detail: str


class ForfeitSummary(Forfeit):
    """The first of several like forfeits, and their number."""

    index: int
    opponent: str
    matches: int


class MatchResult(Result):
    """What `match` gives. `moves` is there only if asked for."""

    players: list[str]
    seed: int
    index: int
    rounds: int
    noise: float = 0.0
    score: int
    wins: list[int]
    ties: int
    rules: str = "standard"
    points: float | None = None
    forfeits: list[Forfeit]
    moves: list[str] | None = None


class Standing(Fields):
    """One player's place in a tournament."""

    name: str
    mean: float | None
    ci95: Interval
    points: float | None = None
    points_ci95: Interval = None
    won: int
    drawn: int
    lost: int
    forfeits: int
    rank_range: list[int]
    ahead_of_next: bool | None
    may_miss_rare_outcome: bool


class PairResult(Estimate):
    """One pair's matches, from the first player's side."""

    players: list[str]
    won: int
    drawn: int
    lost: int
    may_miss_rare_outcome: bool


class MissingPair(Fields):
    """A pair with matches still to play."""

    players: list[str]
    matches: int


class Missing(Fields):
    """What an unfinished run lacks."""

    matches: int
    shards: list[str]
    pairs: list[MissingPair]


class TournamentResult(Result):
    """What `tournament` and `report` give. The standings are best first."""

    _main_table = "standings"
    seed: int
    rounds: int
    noise: float = 0.0
    matches: int
    rules: str = "standard"
    standings: list[Standing]
    pairs: list[PairResult]
    forfeits: list[ForfeitSummary]
    missing: Missing | None
    left_out: list[LeftOut]


class Exploitability(Fields):
    """The most that one opponent takes."""

    max_of_means: float
    held_out: float | None
    held_out_ci95: Interval
    held_out_opponent: str | None
    may_miss_rare_outcome: bool


class OpponentResult(Estimate):
    """The score against one opponent."""

    name: str
    points: float | None = None
    forfeits: int
    opponent_forfeits: int
    may_miss_rare_outcome: bool


class PublishedResult(Fields):
    """A bot's figures in the benchmark's paper."""

    name: str
    population_return: float
    exploitability: float
    aggregate: float


class Evaluation(Result):
    """What `evaluate` gives. The opponents are worst first."""

    _main_table = "opponents"
    player: str
    seed: int
    rounds: int
    noise: float = 0.0
    matches: int
    rules: str = "standard"
    points: Estimate | None = None
    population_return: Estimate
    exploitability: Exploitability
    aggregate: float
    aggregate_ci95: Interval
    too_few_matches: bool
    opponents: list[OpponentResult]
    forfeits: list[ForfeitSummary]
    published: list[PublishedResult]
    left_out: list[LeftOut]
    missing: Missing | None = None


class Difference(Fields):
    """Both versions' scores against one opponent."""

    name: str
    old: float
    new: float
    difference: Estimate
    may_miss_rare_outcome: bool


class Comparison(Result):
    """What `compare` gives. The verdict is about the new version."""

    _main_table = "opponents"
    old: str
    new: str
    seed: int
    rounds: int
    noise: float = 0.0
    margin: float
    verdict: str
    difference: Estimate
    matches: int
    opponents: list[Difference]
    forfeits: list[ForfeitSummary]
    left_out: list[LeftOut]


class Candidate(Estimate):
    """How one combination of values did in the search."""

    name: str
    settings: dict[str, str]
    form: str | None
    matches: int
    dropped: bool
    forfeits: int


class Confirmation(Fields):
    """The winner against the player as given, on fresh dice."""

    settings: dict[str, str]
    verdict: str
    difference: Estimate
    margin: float
    matches: int
    opponents: list[Difference]
    forfeits: list[ForfeitSummary]


class Tuning(Result):
    """What `tune` gives. The candidates are best first."""

    _main_table = "candidates"
    player: str
    baseline: dict[str, str]
    file: str | None
    opponents: list[str]
    seed: int
    rounds: int
    noise: float = 0.0
    matches: int
    candidates: list[Candidate]
    confirmed: Confirmation
    forfeits: list[ForfeitSummary]
    left_out: list[LeftOut]


class Counter(Fields):
    """What beats a strategy, in words."""

    advice: str
    expected: float


class ExactStanding(Fields):
    """One player's exact score. `best_response` is its exploitability."""

    name: str
    expected: float | None
    best_response: float
    counter: Counter | None = None


class Cycle(Fields):
    """The rounds that repeat for good after some openings."""

    openings: list[str]
    moves: list[str]
    score: int


class ExactPair(Fields):
    """One pair's exact score, from the first player's side."""

    players: list[str]
    expected: float
    long_run: float
    by_opening: list[list[float | None]]
    opening_effect: str
    cycles: list[Cycle]


class Analysis(Result):
    """What `analyze` gives."""

    _main_table = "standings"
    rounds: int
    noise: float = 0.0
    standings: list[ExactStanding]
    pairs: list[ExactPair]
    circle: list[str]
    equilibrium: dict[str, float]
    left_out: list[LeftOut]


class Edit(Fields):
    """A change of one rule, and what it gains."""

    after: str
    play: str
    expected: float
    gain: float
    gain_ci95: Interval
    helps: bool
    best_response: float
    advice: str


class BestTable(Fields):
    """The best deterministic rules. `strategy` is a strategy file's text."""

    expected: float
    ci95: Interval
    best_response: float
    strategy: str


class Sampling(Fields):
    """How the opponents with no exact answer were played."""

    seed: int
    matches: int
    opponents: list[str]
    may_miss_rare_outcome: list[str]
    forfeits: list[ForfeitSummary]


class Improvement(Result):
    """What `improve` gives. The edits are best first."""

    _main_table = "edits"
    player: str
    opponents: list[str]
    rounds: int
    noise: float = 0.0
    current: float
    current_ci95: Interval
    best_response: float
    edits: list[Edit]
    best: BestTable
    sampling: Sampling | None
    left_out: list[LeftOut]


class SampledPair(Estimate):
    """A pair whose payoffs were played for. The mean is the first one's score a round."""

    players: list[str]


class Evolution(Result):
    """What `evolve` gives. Its lists are in the order of `players`."""

    _main_table = "trajectory"
    players: list[str]
    process: str
    population: int | None = None
    selection: float | None = None
    mutation: float | None = None
    seed: int | None
    rounds: int
    noise: float = 0.0
    payoff: list[float]
    payoffs: list[list[float]]
    exact: bool
    sampled: list[SampledPair]
    matches: int
    equilibrium: dict[str, float]
    trajectory: list[list[float]]
    fixation: list[list[float]] | None = None
    forfeits: list[ForfeitSummary]
    left_out: list[LeftOut]


class Phase(Estimate):
    """The score in one part of a match."""

    from_: int
    to: int


class PatternRow(Fields):
    """What a player chose in one situation."""

    when: str
    times: int
    choices: list[str]
    shares: list[float]


class Forecaster(Fields):
    """How our strongest learner does on a replay of the moves."""

    name: str
    worth: float
    beyond: float
    finds_more: bool


class Account(Fields):
    """What a player's moves show."""

    player: str
    rounds: int
    phases: list[Phase]
    pattern: str
    worth: float
    predictable: bool
    moves: int
    table: list[PatternRow]
    forecaster: Forecaster
    opponents_score: float | None


class OpponentScore(Estimate):
    """The score against one opponent."""

    name: str


class Explanation(Result, Account):
    """What `explain` gives for a player."""

    _main_table = "phases"
    seed: int
    noise: float = 0.0
    matches: int
    score: Estimate
    opponents: list[OpponentScore]
    forfeits: list[ForfeitSummary]
    left_out: list[LeftOut]


class GameExplanation(Account):
    """One player in one recorded game."""

    game: str
    missed: int
    absent: int


class GameExplanations(Rows[GameExplanation]):
    """What `explain` gives for recorded games."""

    _row = GameExplanation


class PlayedGame(Result, GameExplanation):
    """What `play` gives: the account of your moves."""

    _main_table = "phases"


class Share(Fields):
    """The share of the players that follow one candidate."""

    share: float
    ci95: list[float]


class Posterior(Fields):
    """Each candidate's chance of being one player's."""

    game: str
    player: str
    posterior: dict[str, float]


class Fit(Result):
    """What `fit` gives."""

    _main_table = "players"
    shares: dict[str, Share]
    tremble: float
    tremble_ci95: list[float]
    log_likelihood: float
    indistinguishable: list[list[str]]
    moves: int
    missed: int
    players: list[Posterior]
    left_out: list[LeftOut]


class Checkup(Fields):
    """What trying out one player found."""

    name: str
    ok: bool
    format: str
    interpreter: str | None
    file: str | None = None
    replays: bool | None
    problems: list[str]
    warnings: list[str]


class Checkups(Rows[Checkup]):
    """What `check` gives."""

    _row = Checkup


class FunctionGrade(Fields):
    """The cases of one function, or of one kind."""

    name: str
    passed: int
    total: int
    pattern: str | None


class Failure(Fields):
    """A case that a program failed."""

    function: str
    input: str
    expected: str
    actual: str
    problem: str | None
    situation: str
    possible: bool


class FccOpponent(Fields):
    """The games against one of freeCodeCamp's opponents. Rates are percentages."""

    name: str
    win_rate: float | None
    range: list[float] | None
    passes: int
    wins: int
    losses: int
    ties: int
    invalid: int


class FccTest(Fields):
    """The chance of passing freeCodeCamp's test."""

    seed: int
    runs: int
    passes: int
    chance: float
    ci95: list[float]
    opponents: list[FccOpponent]
    notes: list[str]


class Grade(Fields):
    """One student's or program's mark."""

    program: str
    passed: int
    total: int
    functions: list[FunctionGrade]
    failures: list[Failure]
    student: str
    mark: float
    file: str | None
    notes: list[str]
    problem: str | None
    fcc: FccTest | None = None


class Grades(Rows[Grade]):
    """What `grade` gives."""

    _row = Grade

    def to_gradescope(self) -> str:
        """What `--format gradescope` gives, if there is one submission."""
        return self._text("gradescope")


class Parameter(Fields):
    """A setting of a built-in strategy."""

    name: str
    default: str
    summary: str


class Builtin(Fields):
    """A built-in strategy."""

    name: str
    summary: str
    aliases: list[str]
    parameters: list[Parameter]


class Builtins(Rows[Builtin]):
    """What `list` gives."""

    _row = Builtin
