package rpslab;

import java.lang.reflect.*;
import java.util.*;

/** Records the side effects of a method that plays. probe.rs requests the audit. */
class Audit {
    /** The members of the standard library that keep no state, and tell nothing of the world outside the program. */
    static final String HARMLESS = "java/lang/(Object\\.<init>|System\\.(out|err)|Math\\.(?!random).*"
        + "|(String|StringBuilder|Integer|invoke/StringConcatFactory|\\w+Exception)\\.(?!getInteger).*)"
        + "|java/io/PrintStream\\.print.*";

    final Classes classes;
    final ClassLoader loader;
    Collection<Object> objects = Collections.emptyList();
    /** It is null until the first report, so a match that is no audit pays nothing. */
    String state;
    boolean hasChanged;

    Audit(Classes classes, ClassLoader loader) {
        this.classes = classes;
        this.loader = loader;
    }

    void afterCall(Collection<Object> receivers) throws Exception {
        objects = receivers;
        hasChanged |= state != null && !state.equals(state());
    }

    /** The side effects since the last report, as JSON. */
    String report() throws Exception {
        state = usesOnlyHarmlessMembers() ? state() : null;
        String found = "{\"wrote_state\":" + hasChanged + ",\"used_outside\":false,\"keeps_reading_time\":false}";
        hasChanged = false;
        return "{\"audited\":" + (state == null ? null : found) + "}";
    }

    /** The values of all variables that outlive a call, or null if one is an object, whose contents we cannot see. */
    String state() throws Exception {
        List<Object> values = new ArrayList<>();
        for (String name : classes.names) {
            Class<?> owner = Class.forName(name, true, loader);
            Object object = objects.stream().filter(owner::isInstance).findFirst().orElse(null);
            for (Field field : owner.getDeclaredFields()) {
                Class<?> type = field.getType();
                while (type.isArray()) {
                    type = type.getComponentType();
                }
                if (Modifier.isStatic(field.getModifiers()) || object != null) {
                    if (!type.isPrimitive() && type != String.class) {
                        return null;
                    }
                    field.setAccessible(true);
                    values.add(field.get(object));
                }
            }
        }
        return Arrays.deepToString(values.toArray());
    }

    boolean usesOnlyHarmlessMembers() {
        for (ClassFile file : classes.files.values()) {
            for (int member : file.members) {
                boolean isOwn = classes.names.contains(file.ownerOf(member).replace('/', '.'));
                if (!isOwn && !file.nameOf(member).matches(HARMLESS)) {
                    return false;
                }
            }
        }
        return true;
    }
}
