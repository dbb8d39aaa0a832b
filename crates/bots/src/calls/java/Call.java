package rpslab;

import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** A student's method, with arguments that fit its parameters. */
class Call {
    final Method method;
    final Object[] arguments;

    Call(Method method, Object[] arguments) {
        this.method = method;
        this.arguments = arguments;
        method.setAccessible(true);
    }

    /** `words` are `call`, the method's name and its arguments. Gives null if no method fits. */
    static Call find(List<String> words, Classes classes, ClassLoader loader) throws Exception {
        String[] path = words.get(1).split("\\.");
        for (String owner : classes.names) {
            Class<?> type = Class.forName(owner, false, loader);
            if (path.length > 1 && !type.getSimpleName().equals(path[0])) {
                continue;
            }
            Call best = null;
            for (Method method : type.getDeclaredMethods()) {
                boolean isNamed = method.getName().equals(path[path.length - 1]);
                Object[] arguments = isNamed ? fitted(words.subList(2, words.size()), method) : null;
                if (arguments != null && canBeCalled(method) && (best == null || isCloser(method, best.method))) {
                    best = new Call(method, arguments);
                }
            }
            if (best != null) {
                return best;
            }
        }
        return null;
    }

    static Call ofMain(Classes classes, ClassLoader loader) throws Exception {
        for (String owner : classes.names) {
            for (Method method : Class.forName(owner, false, loader).getDeclaredMethods()) {
                boolean takesStrings = Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class});
                if (method.getName().equals("main") && takesStrings && canBeCalled(method)) {
                    return new Call(method, new Object[] {new String[0]});
                }
            }
        }
        return null;
    }

    static boolean canBeCalled(Method method) {
        Class<?> owner = method.getDeclaringClass();
        boolean canBeMade = !Modifier.isAbstract(owner.getModifiers())
            && Arrays.stream(owner.getDeclaredConstructors()).anyMatch(one -> one.getParameterCount() == 0);
        return Modifier.isStatic(method.getModifiers()) || canBeMade;
    }

    /** Of two overloads, Java itself would choose the one that takes `int`, `String` and `boolean`. */
    static boolean isCloser(Method method, Method other) {
        Comparator<Method> byConversions = Comparator.comparing(one -> Arrays.stream(one.getParameterTypes())
            .filter(type -> type != int.class && type != String.class && type != boolean.class)
            .count());
        return byConversions.thenComparing(Method::toString).compare(method, other) < 0;
    }

    static Object[] fitted(List<String> words, Method method) {
        if (words.size() != method.getParameterCount()) {
            return null;
        }
        Object[] arguments = new Object[words.size()];
        for (int place = 0; place < arguments.length; place++) {
            arguments[place] = fitted(words.get(place), method.getParameterTypes()[place]);
        }
        return Arrays.asList(arguments).contains(null) ? null : arguments;
    }

    static Object fitted(String word, Class<?> type) {
        if (word.startsWith("b")) {
            return type == boolean.class || type.isAssignableFrom(Boolean.class) ? word.equals("b1") : null;
        }
        if (word.startsWith("s")) {
            // It is not interned, as a string that was read is not, so comparing it with == fails as it would then.
            String text = new String(bytesOf(word), StandardCharsets.UTF_8);
            if (type == char.class || type == Character.class) {
                return text.length() == 1 ? text.charAt(0) : null;
            }
            return type.isAssignableFrom(String.class) ? text : null;
        }
        long number = Long.parseLong(word.substring(1));
        if (type == long.class || type == Long.class || type == double.class) {
            return number;
        } else if (number == (byte) number && (type == byte.class || type == short.class)) {
            return (byte) number;
        }
        return number == (int) number && (type == int.class || type.isAssignableFrom(Integer.class)) ? (int) number : null;
    }

    static byte[] bytesOf(String word) {
        byte[] bytes = new byte[word.length() / 2];
        for (int at = 0; at < bytes.length; at++) {
            bytes[at] = (byte) Integer.parseInt(word.substring(2 * at + 1, 2 * at + 3), 16);
        }
        return bytes;
    }

    /** Initialises the class, and gives the object that the method is called on. `objects` keeps one of each class. */
    Object receiver(Map<Class<?>, Object> objects) throws Throwable {
        Class<?> owner = method.getDeclaringClass();
        Class.forName(owner.getName(), true, owner.getClassLoader());
        if (!Modifier.isStatic(method.getModifiers()) && !objects.containsKey(owner)) {
            Constructor<?> constructor = owner.getDeclaredConstructor();
            constructor.setAccessible(true);
            try {
                objects.put(owner, constructor.newInstance());
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            }
        }
        return objects.get(owner);
    }

    /** Gives the answer, as JSON. */
    String make(Object receiver) throws Throwable {
        Object value;
        try {
            value = method.invoke(receiver, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
        if (method.getReturnType() == void.class) {
            return "\"returned_nothing\"";
        } else if (value instanceof String || value instanceof Character) {
            return "{\"returned\":" + Harness.quoted(value.toString()) + "}";
        }
        boolean isInteger = value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte;
        if (isInteger || value instanceof Boolean) {
            return "{\"returned\":" + value + "}";
        }
        boolean isPlain = value == null || value instanceof Number || value instanceof Enum;
        return "{\"returned_other\":" + Harness.quoted(isPlain ? String.valueOf(value) : "an object") + "}";
    }
}
