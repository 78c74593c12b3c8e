package dev.kindred.datastore;

import java.io.ByteArrayInputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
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

/** Reads index.yaml as plain nodes, so that no object is constructed and a property named {@code on} stays text. */
final class YamlIndexes {
    private YamlIndexes() {}

    /** A mapping's scalar fields, and the items of the one list that it may have. */
    private record Mapping(IndexFields fields, List<Node> items) {}

    static IndexFile parse(byte[] content) {
        Node root;
        try {
            root = new Yaml(new LoaderOptions()).compose(new UnicodeReader(new ByteArrayInputStream(content)));
        } catch (YAMLException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        if (root == null || root.getTag().equals(Tag.NULL)) {
            return new IndexFile(List.of(), true);
        }
        Mapping file = mapping(root, "the mapping", "indexes");
        file.fields().only("indexes", "application");
        return new IndexFile(
                file.items().stream().flatMap(item -> index(item).stream()).toList(), true);
    }

    private static Optional<Index> index(Node node) {
        Mapping index = mapping(node, "the index", "properties");
        index.fields().only("kind", "ancestor", "properties");
        return index.fields()
                .asIndex(index.items().stream()
                        .map(item ->
                                mapping(item, "the property", null).fields().asColumn())
                        .toList());
    }

    private static Mapping mapping(Node node, String what, @Nullable String listName) {
        IndexFields fields =
                new IndexFields(what + " in line " + (node.getStartMark().getLine() + 1), new HashMap<>());
        if (!(node instanceof MappingNode mapping)) {
            throw fields.fault("must consist of lines of the form 'name: value'");
        }
        List<Node> items = List.of();
        for (NodeTuple tuple : mapping.getValue()) {
            String name = tuple.getKeyNode() instanceof ScalarNode key ? key.getValue() : "?";
            Node value = tuple.getValueNode();
            boolean takesList = name.equals(listName);
            if (takesList && value instanceof SequenceNode list) {
                items = list.getValue();
            } else if (takesList ? !value.getTag().equals(Tag.NULL) : !(value instanceof ScalarNode)) {
                throw fields.fault("has '" + name + "', which "
                        + (takesList ? "must be a list" : "is unknown or must be a single value"));
            }
            if (fields.fields().put(name, value instanceof ScalarNode scalar ? scalar.getValue() : "") != null) {
                throw fields.fault("has '" + name + "' twice");
            }
        }
        return new Mapping(fields, items);
    }
}
