package rpslab;

import java.io.*;
import java.lang.management.ManagementFactory;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;

/** Calls a student's methods, or runs their program. protocol.rs describes requests and replies. */
public class Harness {
    static final int MOST_PRINTED = 16 << 10;

    static final PrintStream REPLIES = System.out;
    static Classes classes;

    /** The one argument is the folder of the student's classes. */
    public static void main(String[] arguments) throws Throwable {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        classes = new Classes(Paths.get(arguments[0]));
        reply("\"ready\"");
        if (System.getenv("RPS_CASES") == null) {
            play(requests);
        } else {
            for (String request; (request = requests.readLine()) != null; ) {
                new Case(request.split(" ")).answer();
            }
        }
        Runtime.getRuntime().halt(0);
    }

    static void reply(String answerAndOtherFields) {
        byte[] line = ("{\"answer\":" + answerAndOtherFields + "}\n").getBytes(StandardCharsets.UTF_8);
        REPLIES.write(line, 0, line.length);
        REPLIES.flush();
    }

    static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            boolean isSpecial = letter < ' ' || letter == '"' || letter == '\\';
            json.append(isSpecial ? String.format("\\u%04x", (int) letter) : letter);
        }
        return json.append('"').toString();
    }

    static void play(BufferedReader requests) throws Throwable {
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(System.err);
        Seeded.restart(Long.parseLong(System.getenv("RPS_SEED")));
        ClassLoader loader = classes.loadAfresh();
        Audit audit = new Audit(classes, loader);
        Map<String, Call> calls = new HashMap<>();
        Map<Class<?>, Object> objects = new HashMap<>();
        for (String request; (request = requests.readLine()) != null; ) {
            if (request.equals("audit")) {
                reply(audit.report());
                continue;
            }
            if (!calls.containsKey(request)) {
                calls.put(request, Call.find(Arrays.asList(request.split(" ")), classes, loader));
            }
            Call call = calls.get(request);
            String answer = call == null ? "\"absent\"" : call.make(call.receiver(objects));
            audit.afterCall(objects.values());
            reply(answer);
        }
    }

    /** Ends a case that has printed too much. */
    static class Flood extends Error {}

    static class Printed extends ByteArrayOutputStream {
        @Override
        public void write(byte[] bytes, int start, int length) {
            super.write(bytes, start, Math.min(length, MOST_PRINTED + 1 - count));
            if (count > MOST_PRINTED) {
                throw new Flood();
            }
        }

        @Override
        public void write(int single) {
            write(new byte[] {(byte) single}, 0, 1);
        }

        String text() {
            return new String(buf, 0, count, StandardCharsets.UTF_8);
        }
    }

    /** It has a class loader of its own, which resets the static variables, and a thread that can be stopped. */
    static class Case extends Thread {
        final List<String> words;
        final Printed printed = new Printed();
        volatile String answer;

        Case(String[] words) {
            this.words = Arrays.asList(words);
        }

        void answer() throws Exception {
            boolean isCall = words.get(3).equals("call");
            System.setIn(new ByteArrayInputStream(isCall ? new byte[0] : Call.bytesOf(words.get(4))));
            System.setOut(new PrintStream(printed, true, "UTF-8"));
            System.setErr(new PrintStream(OutputStream.nullOutputStream()));
            Seeded.restart(Long.parseLong(words.get(1)));
            long began = System.nanoTime();
            start();
            boolean hasEnded = endsWithin(Long.parseLong(words.get(2)));
            String found = printed.size() > MOST_PRINTED ? "\"flooded\"" : hasEnded ? answer : "\"timed_out\"";
            reply(found + ",\"printed\":" + quoted(printed.text()) + ",\"microseconds\":" + (System.nanoTime() - began) / 1000);
            if (!hasEnded && (System.getenv("RPS_STOP_AT_TIME_OUT") != null || !isStopped())) {
                // rps starts a new process for the remaining cases.
                Runtime.getRuntime().halt(0);
            }
        }

        /** The limit is in milliseconds of processor time, and 0 is no limit. */
        boolean endsWithin(long limit) throws InterruptedException {
            join(limit);
            while (isAlive() && ManagementFactory.getThreadMXBean().getThreadCpuTime(getId()) < limit * 1_000_000) {
                join(5);
            }
            return !isAlive();
        }

        /** Java 20 and later cannot stop a thread. */
        boolean isStopped() throws InterruptedException {
            try {
                Thread.class.getMethod("stop").invoke(this);
            } catch (ReflectiveOperationException unsupported) {
                return false;
            }
            join(100);
            return !isAlive();
        }

        @Override
        public void run() {
            try {
                answer = words.get(3).equals("call") ? call() : runProgram();
            } catch (Seeded.Exit exit) {
                answer = "{\"exited\":" + (exit.status & 255) + "}";
            } catch (Throwable thrown) {
                answer = "{\"raised\":" + quoted(described(thrown)) + "}";
            }
        }

        String call() throws Throwable {
            Call call = Call.find(words.subList(3, words.size()), classes, classes.loadAfresh());
            if (call == null) {
                return "\"absent\"";
            }
            Object receiver = call.receiver(new HashMap<>());
            printed.reset();
            return call.make(receiver);
        }

        String runProgram() throws Throwable {
            Call main = Call.ofMain(classes, classes.loadAfresh());
            if (main == null) {
                return "{\"broken\":\"has no `main` method that can be run\"}";
            }
            main.make(main.receiver(new HashMap<>()));
            return "{\"exited\":0}";
        }
    }

    static String described(Throwable thrown) {
        Throwable cause = thrown instanceof ExceptionInInitializerError ? thrown.getCause() : thrown;
        String message = cause.getMessage() == null ? "" : ": " + cause.getMessage();
        for (StackTraceElement frame : cause.getStackTrace()) {
            if (classes.names.contains(frame.getClassName())) {
                return cause.getClass().getSimpleName() + message + " (line " + frame.getLineNumber() + ")";
            }
        }
        return cause.getClass().getSimpleName() + message;
    }
}
