package rpslab;

import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;

/** A class file's constant pool, which lists all that the class uses (Java Virtual Machine Specification, 4.4). */
class ClassFile {
    static final int TEXT = 1, CLASS = 7, METHOD = 10, NAME_AND_TYPE = 12;
    static final byte NEW = (byte) 0xbb, DUP = 0x59, INVOKE_SPECIAL = (byte) 0xb7, INVOKE_STATIC = (byte) 0xb8;
    /** `Seeded` has a method of the same name for each of these. */
    static final List<String> REPLACED = Arrays.asList("java/lang/Math.random", "java/lang/StrictMath.random",
        "java/lang/System.currentTimeMillis", "java/lang/System.nanoTime", "java/lang/System.exit");

    final byte[] bytes;
    final int count, poolEnd;
    final String[] texts;
    /** For each entry, where it starts, and the entries that it refers to. */
    final int[] starts, first, second;
    /** The entries that name a field or a method. */
    final List<Integer> members = new ArrayList<>();

    ClassFile(byte[] bytes) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes, 8, bytes.length));
        this.bytes = bytes;
        count = in.readUnsignedShort();
        texts = new String[count];
        starts = new int[count];
        first = new int[count];
        second = new int[count];
        for (int entry = 1; entry < count; entry++) {
            starts[entry] = bytes.length - in.available();
            int tag = in.readUnsignedByte();
            if (tag == TEXT) {
                texts[entry] = in.readUTF();
            } else if (tag == 5 || tag == 6) {
                in.skipBytes(8);
                entry++;
            } else if (tag == 15) {
                in.skipBytes(3);
            } else {
                first[entry] = in.readUnsignedShort();
                second[entry] = Arrays.asList(CLASS, 8, 16, 19, 20).contains(tag) ? 0 : in.readUnsignedShort();
                if (tag >= 9 && tag <= 11) {
                    members.add(entry);
                }
            }
        }
        poolEnd = bytes.length - in.available();
    }

    String ownerOf(int member) {
        return texts[first[first[member]]];
    }

    /** Such as `java/lang/Math.random`. */
    String nameOf(int member) {
        return ownerOf(member) + "." + texts[first[second[member]]];
    }

    /** The class, linked to `Seeded`. Java has no other way to seed `Math.random()` and `new Random()`. */
    byte[] seeded() throws IOException {
        int seededClass = count + 1, newRandom = count + 5;
        ByteBuffer linked = ByteBuffer.wrap(bytes.clone());
        linked.putShort(8, (short) (newRandom + 1));
        for (int member : members) {
            if (REPLACED.contains(nameOf(member))) {
                linked.putShort(starts[member] + 1, (short) seededClass);
            } else if ((nameOf(member) + texts[second[second[member]]]).equals("java/util/Random.<init>()V")) {
                ByteBuffer construction = ByteBuffer.allocate(7);
                construction.put(NEW).putShort((short) first[member]).put(DUP).put(INVOKE_SPECIAL).putShort((short) member);
                // The four zeros that are left are instructions that do nothing.
                ByteBuffer call = ByteBuffer.allocate(7).put(INVOKE_STATIC).putShort((short) newRandom);
                replace(linked.array(), construction.array(), call.array());
            }
        }
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(all);
        out.write(linked.array(), 0, poolEnd);
        addText(out, "rpslab/Seeded");
        addEntry(out, CLASS, count);
        addText(out, "newRandom");
        addText(out, "()Ljava/util/Random;");
        addEntry(out, NAME_AND_TYPE, count + 2, count + 3);
        addEntry(out, METHOD, seededClass, count + 4);
        out.write(linked.array(), poolEnd, bytes.length - poolEnd);
        return all.toByteArray();
    }

    void replace(byte[] within, byte[] old, byte[] replacement) {
        for (int at = poolEnd; at + old.length <= within.length; at++) {
            if (Arrays.equals(within, at, at + old.length, old, 0, old.length)) {
                System.arraycopy(replacement, 0, within, at, replacement.length);
            }
        }
    }

    static void addText(DataOutputStream out, String text) throws IOException {
        out.writeByte(TEXT);
        out.writeUTF(text);
    }

    static void addEntry(DataOutputStream out, int tag, int... others) throws IOException {
        out.writeByte(tag);
        for (int other : others) {
            out.writeShort(other);
        }
    }
}
