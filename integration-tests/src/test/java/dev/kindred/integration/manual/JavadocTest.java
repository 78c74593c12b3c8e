package dev.kindred.integration.manual;

import static dev.kindred.integration.manual.ManualPage.ROOT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/** The API is what the Javadoc jars show: the modules in the BOM, less the packages that the root POM leaves out. */
class JavadocTest {
    private final Map<String, Boolean> documented = new TreeMap<>();

    @Test
    void eachPublicTypeHasJavadoc() throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
            JavacTask task = (JavacTask) compiler.getTask(
                    null, files, null, List.of("-proc:none"), null, files.getJavaFileObjectsFromPaths(apiSources()));
            for (CompilationUnitTree unit : task.parse()) {
                visit(Trees.instance(task), new TreePath(unit), unit.getTypeDecls(), unit.getPackageName() + ".");
            }
        }
        assertThat(documented).containsKeys("dev.kindred.Kindred", "dev.kindred.datastore.Transaction.Option");
        assertThat(documented.keySet())
                .filteredOn(type -> !documented.get(type))
                .isEmpty();
    }

    private void visit(Trees trees, TreePath parent, List<? extends Tree> members, String prefix) {
        boolean allPublic = parent.getLeaf().getKind() == Tree.Kind.INTERFACE
                || parent.getLeaf().getKind() == Tree.Kind.ANNOTATION_TYPE;
        for (Tree member : members) {
            if (member instanceof ClassTree type
                    && (allPublic || type.getModifiers().getFlags().contains(Modifier.PUBLIC))) {
                TreePath path = new TreePath(parent, type);
                String comment = trees.getDocComment(path);
                documented.put(prefix + type.getSimpleName(), comment != null && !comment.isBlank());
                visit(trees, path, type.getMembers(), prefix + type.getSimpleName() + ".");
            }
        }
    }

    static List<Path> apiSources() throws IOException {
        Pattern hidden = Pattern.compile(inPom("pom.xml", "<excludePackageNames>(.*)<")
                .get(0)
                .replace(".", "\\.")
                .replace("*", ".*")
                .replace(':', '|'));
        List<Path> sources = new ArrayList<>();
        for (String module : inPom("bom/pom.xml", "<dependency>[\\s\\S]*?<artifactId>kindred-(.*)<")) {
            Path top = ROOT.resolve(module).resolve("src/main/java");
            try (Stream<Path> files = Files.walk(top)) {
                files.filter(file -> file.toString().endsWith(".java"))
                        .filter(file -> !hidden.matcher(top.relativize(file.getParent())
                                        .toString()
                                        .replaceAll("[/\\\\]", "."))
                                .matches())
                        .forEach(sources::add);
            }
        }
        return sources;
    }

    private static List<String> inPom(String pom, String regex) throws IOException {
        return Pattern.compile(regex)
                .matcher(Files.readString(ROOT.resolve(pom)))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
