package dev.kindred.appengine.jdo;

import dev.kindred.appengine.JdoEnhancer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Enhanced copies of some classes, and of those nested in them, for the original datanucleus-appengine plugin. */
record EnhancedClasses(Path directory) {
    static EnhancedClasses of(String api, Path directory, Class<?>... outer) throws IOException {
        for (Class<?> type : Stream.of(outer)
                .flatMap(each -> Stream.of(each.getNestMembers()))
                .toList()) {
            String name = type.getName().replace('.', '/') + ".class";
            Files.createDirectories(directory.resolve(name).getParent());
            try (InputStream in = type.getClassLoader().getResourceAsStream(name)) {
                Files.copy(in, directory.resolve(name));
            }
        }
        JdoEnhancer.main(new String[] {api, directory.toString()});
        return new EnhancedClasses(directory);
    }

    /** Runs the copy of a program. */
    @SuppressWarnings("unchecked")
    <T> void run(Class<? extends Consumer<T>> program, T argument) throws Exception {
        ClassLoader usual = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader = loader()) {
            Thread.currentThread().setContextClassLoader(loader);
            ((Consumer<T>) loader.loadClass(program.getName()).getConstructor().newInstance()).accept(argument);
        } finally {
            Thread.currentThread().setContextClassLoader(usual);
        }
    }

    /** Prefers the copies to the classes on the class path. */
    private URLClassLoader loader() throws IOException {
        return new URLClassLoader(
                new URL[] {directory.toUri().toURL()}, getClass().getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                return findLoadedClass(name) == null && findResource(name.replace('.', '/') + ".class") != null
                        ? findClass(name)
                        : super.loadClass(name, resolve);
            }

            @Override
            public URL getResource(String name) {
                return findResource(name) != null ? findResource(name) : super.getResource(name);
            }
        };
    }
}
