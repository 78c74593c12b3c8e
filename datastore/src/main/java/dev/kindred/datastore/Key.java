package dev.kindred.datastore;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names an entity: a namespace, and a path of kinds, each with a numeric id or a name. The path's first element is the
 * entity group. Keys are immutable, and sort element by element: by kind, then ids before names.
 */
public final class Key implements Comparable<Key>, Serializable {
    private static final long serialVersionUID = 1;
    private static final Pattern NAMESPACE = Pattern.compile("[0-9A-Za-z._-]{0,100}");

    private final String namespace;
    private final @Nullable Key parent;
    private final String kind;
    private final long id;
    private final @Nullable String name;
    private final int depth;
    private final int hash;

    /** Its last element as a root, by which an owned entity is referred to and so looked up again and again. */
    private transient @Nullable Key asRoot;

    private Key(String namespace, @Nullable Key parent, String kind, long id, @Nullable String name) {
        if (kind.isEmpty() || "".equals(name)) {
            throw new IllegalArgumentException("A key's kind and name must not be empty.");
        }
        if (parent != null && !parent.isComplete()) {
            throw new IllegalArgumentException(
                    "The parent " + parent + " has no id yet. Put it first, or allocate its id.");
        }
        this.namespace = namespace;
        this.parent = parent;
        this.kind = kind;
        this.id = id;
        this.name = name;
        this.depth = parent == null ? 1 : parent.depth + 1;
        if (depth > Limits.KEY_DEPTH) {
            throw new IllegalArgumentException(
                    "A key of kind %s has more than %d levels. Refer to such a deep parent by a property instead (in JPA, @Unowned)."
                            .formatted(kind, Limits.KEY_DEPTH));
        }
        int above = parent == null ? namespace.hashCode() : parent.hash;
        this.hash = (above * 1_000_003 + kind.hashCode()) * 31 + (name == null ? Long.hashCode(id) : name.hashCode());
    }

    public static Key of(String kind, long id) {
        return new Key("", null, Values.wellFormed(kind), nonZero(id), null);
    }

    public static Key of(String kind, String name) {
        return new Key("", null, Values.wellFormed(kind), 0, Values.wellFormed(name));
    }

    /** A key that gets its id when an entity is put under it. */
    public static Key incomplete(String kind) {
        return new Key("", null, Values.wellFormed(kind), 0, null);
    }

    public Key child(String kind, long id) {
        return new Key(namespace, this, Values.wellFormed(kind), nonZero(id), null);
    }

    public Key child(String kind, String name) {
        return new Key(namespace, this, Values.wellFormed(kind), 0, Values.wellFormed(name));
    }

    public Key incompleteChild(String kind) {
        return new Key(namespace, this, Values.wellFormed(kind), 0, null);
    }

    private static long nonZero(long id) {
        if (id == 0) {
            throw new IllegalArgumentException("A key's id must not be 0. Use an incomplete key to have one assigned.");
        }
        return id;
    }

    /** The same path in another namespace. The default namespace is the empty string. */
    public Key inNamespace(String other) {
        if (other.equals(namespace)) {
            return this;
        }
        return new Key(checkNamespace(other), parent == null ? null : parent.inNamespace(other), kind, id, name);
    }

    static String checkNamespace(String namespace) {
        if (!namespace.isEmpty() && !NAMESPACE.matcher(namespace).matches()) {
            throw new IllegalArgumentException("The namespace '" + namespace
                    + "' is not allowed. Use up to 100 letters, digits, dots, hyphens and underscores.");
        }
        return namespace;
    }

    /** This key's last element under another parent, or as a root if that is null. */
    public Key withParent(@Nullable Key other) {
        if (Objects.equals(other, parent)) {
            return this;
        }
        if (other != null) {
            Key placed = new Key(other.namespace, other, kind, id, name);
            placed.asRoot = parent == null && namespace.equals(other.namespace) ? this : null;
            return placed;
        }
        Key root = asRoot;
        if (root == null) {
            root = new Key(namespace, null, kind, id, name);
            asRoot = root;
        }
        return root;
    }

    public Key withId(long newId) {
        return new Key(namespace, parent, kind, nonZero(newId), null);
    }

    /** Parses the form that {@link #toWebSafe} and App Engine write. The application id in it is ignored. */
    public static Key fromWebSafe(String text) {
        return WebSafeKeys.parse(text);
    }

    /** This key as text for a URL, in App Engine's format. */
    public String toWebSafe() {
        return toWebSafe("kindred");
    }

    /** The text that App Engine gives for this key in an application. */
    public String toWebSafe(String applicationId) {
        return WebSafeKeys.format(this, applicationId);
    }

    public String namespace() {
        return namespace;
    }

    public @Nullable Key parent() {
        return parent;
    }

    public String kind() {
        return kind;
    }

    /** The numeric id, or 0 if the key has a name or is incomplete. */
    public long id() {
        return id;
    }

    public @Nullable String name() {
        return name;
    }

    public boolean isComplete() {
        return id != 0 || name != null;
    }

    /** The number of elements in the path; 1 for a root. */
    public int depth() {
        return depth;
    }

    /** The key of this key's entity group. */
    public Key root() {
        return ancestorAt(1);
    }

    /** The keys from the root down to this one. */
    public List<Key> path() {
        Key[] path = new Key[depth];
        for (Key key = this; key != null; key = key.parent) {
            path[key.depth - 1] = key;
        }
        return List.of(path);
    }

    /** Whether this key is {@code ancestor} or lies under it. */
    public boolean isWithin(Key ancestor) {
        return ancestorAt(ancestor.depth).equals(ancestor);
    }

    private Key ancestorAt(int level) {
        Key key = this;
        while (key.depth > level && key.parent != null) {
            key = key.parent;
        }
        return key;
    }

    @Override
    public int compareTo(Key other) {
        if (depth != other.depth) {
            int shared = Math.min(depth, other.depth);
            int order = ancestorAt(shared).compareTo(other.ancestorAt(shared));
            return order != 0 ? order : Integer.compare(depth, other.depth);
        }
        int order = parent == null || other.parent == null
                ? namespace.compareTo(other.namespace)
                : parent.compareTo(other.parent);
        if (order == 0) {
            order = Values.compareText(kind, other.kind);
        }
        if (order != 0) {
            return order;
        }
        if (name != null && other.name != null) {
            return Values.compareText(name, other.name);
        }
        return name != null ? 1 : other.name != null ? -1 : Long.compare(id, other.id);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Key key
                        && hash == key.hash
                        && id == key.id
                        && kind.equals(key.kind)
                        && Objects.equals(name, key.name)
                        && namespace.equals(key.namespace)
                        && Objects.equals(parent, key.parent));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        String above = parent != null ? parent + "/" : namespace.isEmpty() ? "" : namespace + ":";
        return above + kind + "(" + (name != null ? '"' + name + '"' : id != 0 ? Long.toString(id) : "?") + ")";
    }
}
