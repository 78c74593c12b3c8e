package dev.kindred.appengine;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.datanucleus.enhancer.DataNucleusEnhancer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Runs the enhancer of DataNucleus 3.1, which knows no Java after 7, on classes of any later release. It needs that enhancer
 * and ASM 9's {@code asm-tree} on the class path, with all that the classes use.
 */
public final class JdoEnhancer {
    private JdoEnhancer() {}

    /** Takes {@code JDO} or {@code JPA}, and a directory of classes. */
    public static void main(String[] arguments) throws IOException {
        if (arguments.length != 2 || !arguments[0].matches("JDO|JPA")) {
            throw new IllegalArgumentException("Give JDO or JPA, and the directory of the compiled classes.");
        }
        enhance(arguments[0], Path.of(arguments[1]));
    }

    private static void enhance(String api, Path directory) throws IOException {
        Map<String, Java7Disguise> classes = new TreeMap<>();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.filter(each -> each.toString().endsWith(".class")
                            && !each.toString().endsWith("-info.class"))
                    .toList()) {
                Java7Disguise disguise = new Java7Disguise(read(file));
                classes.put(disguise.name() + ".class", disguise);
            }
        }
        Path copies = Files.createTempDirectory("kindred-enhancer");
        try {
            Map<String, ClassNode> enhanced = enhanceCopies(api, directory, classes, copies);
            for (String name : classes.keySet()) {
                ClassNode node = enhanced.containsKey(name) ? enhanced.get(name) : read(directory.resolve(name));
                if (enhanced.containsKey(name) || useAccessors(node, enhanced)) {
                    Files.write(directory.resolve(name), bytesOf(node));
                }
            }
        } finally {
            try (Stream<Path> files = Files.walk(copies)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    /** The enhancer loads the real classes, but finds the disguised copies as their resources, and rewrites those. */
    private static Map<String, ClassNode> enhanceCopies(
            String api, Path directory, Map<String, Java7Disguise> classes, Path copies) throws IOException {
        Map<String, byte[]> disguised = new HashMap<>();
        for (Map.Entry<String, Java7Disguise> each : classes.entrySet()) {
            Path copy = copies.resolve(each.getKey());
            Files.createDirectories(copy.getParent());
            disguised.put(each.getKey(), bytesOf(each.getValue().disguise(read(directory.resolve(each.getKey())))));
            Files.write(copy, disguised.get(each.getKey()));
        }
        ClassLoader usual = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader resources =
                        new URLClassLoader(new URL[] {copies.toUri().toURL()}, null);
                URLClassLoader loader = new URLClassLoader(
                        new URL[] {directory.toUri().toURL()}, usual) {
                    @Override
                    public @Nullable URL getResource(String name) {
                        return classes.containsKey(name) ? resources.findResource(name) : super.getResource(name);
                    }
                }) {
            Thread.currentThread().setContextClassLoader(loader);
            DataNucleusVersion.correct();
            new DataNucleusEnhancer(api)
                    .setClassLoader(loader)
                    .addClasses(classes.values().stream()
                            .map(each -> each.name().replace('/', '.'))
                            .toArray(String[]::new))
                    .enhance();
        } finally {
            Thread.currentThread().setContextClassLoader(usual);
        }
        Map<String, ClassNode> enhanced = new HashMap<>();
        for (Map.Entry<String, Java7Disguise> each : classes.entrySet()) {
            Path copy = copies.resolve(each.getKey());
            if (!Arrays.equals(Files.readAllBytes(copy), disguised.get(each.getKey()))) {
                enhanced.put(each.getKey(), each.getValue().reveal(read(copy)));
            }
        }
        return enhanced;
    }

    /** Since Java 11 a nested class reaches private fields directly, and so past the enhancer's loading and tracking. */
    private static boolean useAccessors(ClassNode nested, Map<String, ClassNode> enhanced) {
        boolean changed = false;
        for (MethodNode method : nested.methods) {
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                ClassNode owner =
                        instruction instanceof FieldInsnNode field ? enhanced.get(field.owner + ".class") : null;
                if (owner != null
                        && instruction instanceof FieldInsnNode field
                        && hostOf(owner).equals(hostOf(nested))) {
                    String name = (field.getOpcode() == Opcodes.GETFIELD ? "jdoGet" : "jdoSet") + field.name;
                    for (MethodNode accessor : owner.methods) {
                        if (accessor.name.equals(name) && (accessor.access & Opcodes.ACC_STATIC) != 0) {
                            method.instructions.set(
                                    field, new MethodInsnNode(Opcodes.INVOKESTATIC, owner.name, name, accessor.desc));
                            changed = true;
                        }
                    }
                }
            }
        }
        return changed;
    }

    private static String hostOf(ClassNode type) {
        return type.nestHostClass == null ? type.name : type.nestHostClass;
    }

    private static ClassNode read(Path file) throws IOException {
        ClassNode node = new ClassNode();
        new ClassReader(Files.readAllBytes(file)).accept(node, 0);
        return node;
    }

    private static byte[] bytesOf(ClassNode node) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        node.accept(writer);
        return writer.toByteArray();
    }
}
