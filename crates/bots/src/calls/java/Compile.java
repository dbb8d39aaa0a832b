package rpslab;

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import javax.tools.*;

/**
 * Compiles as javac does, except that the student's file may have any name.
 *
 * The arguments are the folder for the classes, the folder of further sources, `keep-main` or `drop-main`, the
 * student's file, and any other files.
 */
public class Compile {
    /** The file that lists the classes, one on each line. */
    static final String CLASS_LIST = "classes.txt";
    /** The file that shows that an imported package is not installed. */
    static final String MISSING_PACKAGE = "missing-package";

    public static void main(String[] arguments) throws Exception {
        Path output = Files.createDirectories(Paths.get(arguments[0]));
        Path entry = Paths.get(arguments[3]);
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        StandardJavaFileManager files = compiler.getStandardFileManager(diagnostics, null, StandardCharsets.UTF_8);
        List<JavaFileObject> sources = new ArrayList<>(List.of(withAnyName(entry)));
        files.getJavaFileObjects(Arrays.copyOfRange(arguments, 4, arguments.length)).forEach(sources::add);
        List<String> options = List.of(
            "-nowarn", "-proc:none", "-XDstringConcat=inline", "-d", arguments[0], "-cp", arguments[0], "-sourcepath", arguments[1]);
        JavacTask task = (JavacTask) compiler.getTask(null, files, diagnostics, options, null, sources);
        List<String> ownClasses = topClasses(task.parse().iterator().next(), arguments[2].equals("drop-main"));
        if (errors(diagnostics).isEmpty()) {
            task.generate();
        }
        errors(diagnostics).forEach(System.out::println);
        if (errors(diagnostics).stream().anyMatch(Compile::isMissingPackage)) {
            Files.createFile(output.resolve(MISSING_PACKAGE));
        }
        if (!errors(diagnostics).isEmpty()) {
            System.exit(1);
        }
        Set<String> names = new LinkedHashSet<>(ownClasses);
        try (Stream<Path> compiled = Files.walk(output)) {
            compiled.map(file -> output.relativize(file).toString()).filter(name -> name.endsWith(".class")).sorted()
                .forEach(name -> names.add(name.substring(0, name.lastIndexOf('.')).replace('/', '.')));
        }
        Files.write(output.resolve(CLASS_LIST), names);
    }

    static List<Diagnostic<? extends JavaFileObject>> errors(DiagnosticCollector<JavaFileObject> all) {
        return all.getDiagnostics().stream().filter(one -> one.getKind() == Diagnostic.Kind.ERROR).collect(Collectors.toList());
    }

    /** Where the imports of the student's file end. A typo such as `system.out` further down gets the same error. */
    static long importsEnd;

    static boolean isMissingPackage(Diagnostic<? extends JavaFileObject> error) {
        return error.getCode().equals("compiler.err.doesnt.exist") && error.getPosition() < importsEnd;
    }

    static JavaFileObject withAnyName(Path file) {
        return new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoresErrors) throws IOException {
                return Files.readString(file);
            }

            @Override
            public boolean isNameCompatible(String name, Kind kind) {
                return !name.endsWith("-info");
            }
        };
    }

    /** The names of the file's classes, the public one first. */
    static List<String> topClasses(CompilationUnitTree file, boolean dropsMain) throws Exception {
        String prefix = file.getPackageName() == null ? "" : file.getPackageName() + ".";
        List<String> names = new ArrayList<>();
        for (Tree declaration : file.getTypeDecls()) {
            if (declaration instanceof ClassTree) {
                ClassTree type = (ClassTree) declaration;
                if (names.isEmpty()) {
                    importsEnd = type.getClass().getField("pos").getInt(type);
                }
                boolean isPublic = type.getModifiers().getFlags().contains(javax.lang.model.element.Modifier.PUBLIC);
                names.add(isPublic ? 0 : names.size(), prefix + type.getSimpleName());
                if (dropsMain) {
                    dropMain(type);
                }
            }
        }
        return names;
    }

    /** `main` may call methods that are not written yet. Only the compiler's own classes can change its tree. */
    static void dropMain(ClassTree type) throws Exception {
        Object[] others = type.getMembers().stream()
            .filter(member -> !(member instanceof MethodTree && ((MethodTree) member).getName().contentEquals("main")))
            .toArray();
        Class<?> list = Class.forName("com.sun.tools.javac.util.List");
        type.getClass().getField("defs").set(type, list.getMethod("from", Object[].class).invoke(null, (Object) others));
    }
}
