/** The course's own interface, which each student's class implements. */
public interface Bot {
    enum Move { ROCK, PAPER, SCISSORS }

    /** `opponentsLast` is null in the first round. */
    Move next(Move opponentsLast);
}
