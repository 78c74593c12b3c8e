package dev.kindred.cli.internal.view;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.KeyText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * Keys as a tree. A key that only lies on the path to others has no entity.
 *
 * @param cut whether more lies under the key than the tree holds
 */
public record KeyTree(Key key, boolean exists, boolean cut, List<KeyTree> children) {
    /** The tree from the root of {@code top}'s group down to it and to all of {@code existing}. */
    static KeyTree of(Key top, Collection<Key> existing, Set<Key> cut) {
        Set<Key> found = new HashSet<>(existing);
        NavigableSet<Key> all = new TreeSet<>(top.path());
        existing.forEach(key -> all.addAll(key.path()));
        Map<Key, KeyTree> nodes = new HashMap<>();
        for (Key key : all) {
            KeyTree node = new KeyTree(key, found.contains(key), cut.contains(key), new ArrayList<>());
            nodes.put(key, node);
            KeyTree parent = nodes.get(key.parent());
            if (parent != null) {
                parent.children.add(node);
            }
        }
        return requireNonNull(nodes.get(top.root()));
    }

    /** The part of this tree from one of its keys down. */
    public KeyTree at(Key top) {
        return key.equals(top)
                ? this
                : children.stream()
                        .filter(child -> top.isWithin(child.key))
                        .findFirst()
                        .orElseThrow()
                        .at(top);
    }

    /** The last element of the key. */
    public String label() {
        return KeyText.format(key.withParent(null).inNamespace(""));
    }
}
