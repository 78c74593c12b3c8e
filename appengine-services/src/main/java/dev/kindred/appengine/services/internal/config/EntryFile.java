package dev.kindred.appengine.services.internal.config;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads the queues of queue.xml or queue.yaml, and the jobs of cron.xml or cron.yaml. */
public final class EntryFile {
    /** These govern Google's quotas and accounts. */
    private static final Set<String> UNUSED = Set.of("total_storage_limit", "application", "acl");

    private static final String NESTED = "retry_parameters";

    private final URL file;
    private final String entryName;
    private final List<Fields> entries = new ArrayList<>();

    private EntryFile(URL file, String entryName) {
        this.file = file;
        this.entryName = entryName;
    }

    /** @param entryName "queue" or "cron" */
    public static List<Fields> read(@Nullable URL file, String entryName) {
        if (file == null) {
            return List.of();
        }
        EntryFile reader = new EntryFile(file, entryName);
        if (file.getPath().toLowerCase(Locale.ROOT).endsWith(".xml")) {
            reader.readXml();
        } else {
            reader.readYaml();
        }
        return reader.entries;
    }

    private Fields at(int line, String what) {
        return new Fields(file + ": the " + what + " in line " + line, new LinkedHashMap<>());
    }

    /** Whether a name at the top of the file is that of its entries. */
    private boolean isEntry(String name, int line) {
        if (!name.equals(entryName) && !isUnused(name)) {
            throw at(line, "name '" + name + "'").fault("is unknown; this file lists '" + entryName + "' entries");
        }
        return name.equals(entryName);
    }

    private static boolean isUnused(String name) {
        return UNUSED.contains(name.replace('-', '_'));
    }

    private static boolean isNested(String name) {
        return name.replace('-', '_').equals(NESTED);
    }

    private void readXml() {
        XmlElement root = XmlElement.read(file);
        if (!root.name().replace("-", "").equals(entryName + "entries")) {
            throw at(root.line(), "root <" + root.name() + ">").fault("does not belong to a " + entryName + ".xml");
        }
        for (XmlElement element : root.children()) {
            if (isEntry(element.name(), element.line())) {
                Fields fields = at(element.line(), entryName);
                addXml(element, fields);
                entries.add(fields);
            }
        }
    }

    private static void addXml(XmlElement parent, Fields fields) {
        for (XmlElement child : parent.children()) {
            if (isNested(child.name())) {
                addXml(child, fields);
            } else if (!isUnused(child.name())) {
                fields.add(child.name(), child.text().toString());
            }
        }
    }

    /** As plain nodes, so that no object is constructed and {@code 10:30} stays text. */
    private void readYaml() {
        Node root;
        try (InputStream in = file.openStream()) {
            root = new Yaml(new LoaderOptions()).compose(new UnicodeReader(in));
        } catch (IOException | YAMLException e) {
            throw new IllegalArgumentException(file + " cannot be read: " + e.getMessage(), e);
        }
        for (NodeTuple tuple : root == null ? List.<NodeTuple>of() : tuplesOf(root)) {
            Node value = tuple.getValueNode();
            if (isEntry(textOf(tuple.getKeyNode()), lineOf(tuple.getKeyNode()))
                    && !value.getTag().equals(Tag.NULL)) {
                if (!(value instanceof SequenceNode list)) {
                    throw at(lineOf(value), "value").fault("must be a list, with '- ' before each " + entryName);
                }
                for (Node item : list.getValue()) {
                    Fields fields = at(lineOf(item), entryName);
                    addYaml(item, fields, true);
                    entries.add(fields);
                }
            }
        }
    }

    private void addYaml(Node parent, Fields fields, boolean mayNest) {
        for (NodeTuple tuple : tuplesOf(parent)) {
            String name = textOf(tuple.getKeyNode());
            if (mayNest && isNested(name)) {
                addYaml(tuple.getValueNode(), fields, false);
            } else if (!isUnused(name)) {
                fields.add(name, textOf(tuple.getValueNode()));
            }
        }
    }

    private List<NodeTuple> tuplesOf(Node node) {
        if (node instanceof MappingNode mapping) {
            return mapping.getValue();
        }
        if (node.getTag().equals(Tag.NULL)) {
            return List.of();
        }
        throw at(lineOf(node), "value").fault("must consist of lines of the form 'name: value'");
    }

    private String textOf(Node node) {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw at(lineOf(node), "value").fault("must be a single one");
    }

    private static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }
}
