package dev.kindred.processor;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import com.google.testing.compile.JavaFileObjects;
import javax.tools.JavaFileObject;

/** Sources for the tests to compile. */
final class Sources {
    private Sources() {}

    /** A file whose imports share the first line with its code, so that the lines keep their numbers. */
    static JavaFileObject file(String name, String code) {
        String imports = "import jakarta.persistence.*; import dev.kindred.annotations.*; import java.util.*; ";
        return JavaFileObjects.forSourceString(
                name, "package " + name.substring(0, name.lastIndexOf('.')) + "; " + imports + code);
    }

    static Compilation compile(JavaFileObject... files) {
        return Compiler.javac().withProcessors(new KindredProcessor()).compile(files);
    }
}
