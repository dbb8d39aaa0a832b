package rpslab;

import java.io.*;
import java.nio.file.*;
import java.util.*;

/** The classes that were compiled from a student's files. */
class Classes {
    /** Those of the student's main file come first. */
    final List<String> names;
    final Map<String, ClassFile> files = new HashMap<>();
    final Map<String, byte[]> seeded = new HashMap<>();

    Classes(Path folder) throws IOException {
        names = Files.readAllLines(folder.resolve(Compile.CLASS_LIST));
        for (String name : names) {
            files.put(name, new ClassFile(Files.readAllBytes(folder.resolve(name.replace('.', '/') + ".class"))));
            seeded.put(name, files.get(name).seeded());
        }
    }

    ClassLoader loadAfresh() {
        return new ClassLoader(Classes.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                byte[] bytes = seeded.get(name);
                if (bytes == null) {
                    return super.loadClass(name, resolve);
                }
                Class<?> known = findLoadedClass(name);
                return known != null ? known : defineClass(name, bytes, 0, bytes.length);
            }
        };
    }
}
