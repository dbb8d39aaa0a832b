/** A made-up student's entry. It throws what would have beaten the opponent's last move. */
public class BeatLast implements Bot {
    public Move next(Move opponentsLast) {
        return opponentsLast == null ? Move.PAPER : Move.values()[(opponentsLast.ordinal() + 1) % 3];
    }
}
