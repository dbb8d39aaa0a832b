package rpslab;

import java.util.*;

/** What a student's classes are linked to, in place of the library's unseeded random numbers, clocks and `exit`. */
public class Seeded {
    static Random generator;
    static long milliseconds;

    /** Ends a case, and not the process that answers every case. */
    static class Exit extends Error {
        final int status;

        Exit(int status) {
            super("called System.exit(" + status + ")");
            this.status = status;
        }
    }

    static void restart(long seed) {
        generator = new Random(new SplittableRandom(seed).nextLong());
        milliseconds = seed;
    }

    public static double random() {
        return generator.nextDouble();
    }

    public static Random newRandom() {
        return new Random(generator.nextLong());
    }

    /** A clock gains a second each time that it is read. */
    public static long currentTimeMillis() {
        return milliseconds += 1000;
    }

    public static long nanoTime() {
        return 1_000_000 * currentTimeMillis();
    }

    public static void exit(int status) {
        throw new Exit(status);
    }
}
