package rpslab;

import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

/**
 * Calls a student's static methods. For the grader it works as `build_calls` in wrapper.rs says, and for a match as
 * process.rs says. wrapper.rs fills in the two constants.
 */
public class Calls {
    /** Each method's number, an equals sign and its name, with spaces between. */
    static final String FUNCTIONS = "RPS_FUNCTIONS";
    static final boolean IS_PLAYER = RPS_IS_PLAYER;
    /** The seeded random number generator behind `Math.random()` and `new Random()`, so that a match can be
     * replayed. */
    public static final Random RANDOM =
        new Random(new SplittableRandom(Long.parseLong(System.getenv().getOrDefault("RPS_SEED", "0"))).nextLong());

    /** The members of the standard library that keep no state, and tell nothing of the world outside the program. */
    static final String HARMLESS = "java/lang/(Object\\.<init>|System\\.(out|err)|Math\\.(?!random).*"
        + "|(String|StringBuilder|Integer|invoke/StringConcatFactory|\\w+Exception)\\.(?!getInteger).*)"
        + "|java/io/PrintStream\\.print.*";

    static Path folder;
    static final List<String> CLASSES = new ArrayList<>();

    /** The one argument is the name of the class that the student's file is named after. */
    public static void main(String[] arguments) throws Throwable {
        BufferedReader calls = new BufferedReader(new InputStreamReader(System.in));
        PrintStream answers = System.out;
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(System.err);
        folder = Paths.get(System.getProperty("java.class.path"));
        findClasses(folder.toFile(), "", arguments[0]);
        if (IS_PLAYER) {
            play(calls, answers);
        } else if (System.getenv("RPS_BATCH") == null) {
            answers.println(answer(calls.readLine(), Calls.class.getClassLoader()));
        } else {
            for (String call; (call = calls.readLine()) != null && !call.equals("\0"); ) {
                // A new class loader for each call resets the static variables.
                try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, null)) {
                    answers.print("+" + answer(call.trim(), loader) + "\0");
                } catch (Throwable failure) {
                    answers.print("-\0");
                }
            }
        }
        answers.flush();
        System.exit(0);
    }

    static void findClasses(File within, String prefix, String first) {
        String[] names = within.list();
        Arrays.sort(names);
        for (String name : names) {
            if (name.endsWith(".class")) {
                CLASSES.add(name.equals(first + ".class") ? 0 : CLASSES.size(), prefix + name.replace(".class", ""));
            } else if (!name.equals("rpslab")) {
                findClasses(new File(within, name), prefix + name + ".", first);
            }
        }
    }

    static Method method(String number, int arity, ClassLoader loader) throws Exception {
        String name = (" " + FUNCTIONS).split(" " + number + "=")[1].split(" ")[0];
        for (String owner : CLASSES) {
            for (Method method : Class.forName(owner, false, loader).getDeclaredMethods()) {
                boolean isStatic = Modifier.isStatic(method.getModifiers());
                if (isStatic && method.getName().equals(name) && method.getParameterCount() == arity) {
                    method.setAccessible(true);
                    return method;
                }
            }
        }
        throw new NoSuchMethodException(name);
    }

    static Object invoke(Method method, Object... arguments) throws Throwable {
        try {
            return method.invoke(null, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    static Object answer(String call, ClassLoader loader) throws Throwable {
        String[] words = call.split(" ");
        Object[] arguments = new Object[words.length - 1];
        for (int place = 1; place < words.length; place++) {
            arguments[place - 1] = Integer.parseInt(words[place]);
        }
        return invoke(method(words[0], arguments.length, loader), arguments);
    }

    static void play(BufferedReader calls, PrintStream answers) throws Throwable {
        Method strategy = method("1", 4, Calls.class.getClassLoader());
        // Only an audit asks about side effects, so the state is not tracked until the first question.
        String state = null;
        boolean hasChanged = false;
        answers.println("R");
        for (String call; (call = calls.readLine()) != null; ) {
            int[] letters = new int[4];
            for (int place = 0; place < 4; place++) {
                letters[place] = "RPS".indexOf(call.charAt(place));
            }
            if (letters[0] == 2) {
                state = usesOnlyHarmlessMembers() ? state() : null;
                answers.println(state == null ? "S" : letters[1] == 0 && hasChanged ? "P" : "R");
                hasChanged = false;
                continue;
            }
            Object move = invoke(strategy, letters[0] + 1, letters[1], letters[2] + 1, letters[3] + 1);
            hasChanged |= state != null && !state.equals(state());
            int index = Arrays.asList("1", "2", "3").indexOf(String.valueOf(move));
            answers.println(index < 0 ? String.valueOf(move) : "RPS".substring(index, index + 1));
        }
    }

    /** The values of all static variables, or null if one is an object, whose contents we cannot see. */
    static String state() throws Exception {
        List<Object> values = new ArrayList<>();
        for (String owner : CLASSES) {
            for (Field field : Class.forName(owner).getDeclaredFields()) {
                Class<?> type = field.getType();
                while (type.isArray()) {
                    type = type.getComponentType();
                }
                if (Modifier.isStatic(field.getModifiers())) {
                    if (!type.isPrimitive() && type != String.class) {
                        return null;
                    }
                    field.setAccessible(true);
                    values.add(field.get(null));
                }
            }
        }
        return Arrays.deepToString(values.toArray());
    }

    /** Reads each class file's constant pool, which lists all that it uses (Java Virtual Machine Specification, 4.4). */
    static boolean usesOnlyHarmlessMembers() throws IOException {
        for (String owner : CLASSES) {
            byte[] bytes = Files.readAllBytes(folder.resolve(owner.replace('.', '/') + ".class"));
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes, 8, bytes.length));
            int count = in.readUnsignedShort();
            String[] texts = new String[count];
            int[] first = new int[count], second = new int[count];
            List<Integer> members = new ArrayList<>();
            for (int entry = 1; entry < count; entry++) {
                int tag = in.readUnsignedByte();
                if (tag == 1) {
                    texts[entry] = in.readUTF();
                } else if (tag == 5 || tag == 6) {
                    in.skipBytes(8);
                    entry++;
                } else if (tag == 15) {
                    in.skipBytes(3);
                } else {
                    first[entry] = in.readUnsignedShort();
                    second[entry] = Arrays.asList(7, 8, 16, 19, 20).contains(tag) ? 0 : in.readUnsignedShort();
                    if (tag >= 9 && tag <= 11) {
                        members.add(entry);
                    }
                }
            }
            for (int member : members) {
                String type = texts[first[first[member]]], name = texts[first[second[member]]];
                boolean isOwn = CLASSES.contains(type.replace('/', '.'));
                if (!isOwn && !(type + "." + name).matches(HARMLESS)) {
                    return false;
                }
            }
        }
        return true;
    }
}
