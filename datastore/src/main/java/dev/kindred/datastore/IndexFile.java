package dev.kindred.datastore;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * The composite indexes of an App Engine application, from its {@code datastore-indexes.xml} or {@code index.yaml}.
 * YAML needs {@code org.yaml:snakeyaml} on the class path.
 *
 * @param autoGenerate false if the file says that a query without a declared index must fail
 */
public record IndexFile(List<Index> indexes, boolean autoGenerate) {
    private static final int MAX_BYTES = 1 << 20;

    public IndexFile {
        indexes = List.copyOf(indexes);
    }

    /** Reads a file whose name ends in .xml, .yaml or .yml. A faulty one gives an {@link IllegalArgumentException}. */
    public static IndexFile read(Path file) {
        return read(file.toString(), () -> Files.newInputStream(file));
    }

    /** Like {@link #read(Path)}, for a resource of a class loader or a web application. */
    public static IndexFile read(URL resource) {
        return read(resource.getPath(), resource::openStream);
    }

    private interface Opener {
        InputStream open() throws IOException;
    }

    private static IndexFile read(String name, Opener source) {
        try (InputStream in = source.open()) {
            byte[] content = in.readNBytes(MAX_BYTES);
            if (in.read() >= 0) {
                throw new IllegalArgumentException("it is larger than 1 MB");
            }
            return switch (name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
                case "xml" -> XmlIndexes.parse(content);
                case "yaml", "yml" -> parseYaml(content);
                default -> throw new IllegalArgumentException("its name must end in .xml or .yaml");
            };
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException("The index file " + name + " does not exist.", e);
        } catch (IOException | IllegalArgumentException e) {
            throw new IllegalArgumentException("The index file " + name + " cannot be read: " + e.getMessage(), e);
        }
    }

    private static IndexFile parseYaml(byte[] content) {
        try {
            return YamlIndexes.parse(content);
        } catch (NoClassDefFoundError e) {
            throw new IllegalArgumentException(
                    "add the dependency org.yaml:snakeyaml, or use datastore-indexes.xml", e);
        }
    }
}
