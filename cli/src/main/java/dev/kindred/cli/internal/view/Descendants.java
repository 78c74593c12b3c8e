package dev.kindred.cli.internal.view;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the descendants of a key that a tree shows. Each kind of child has a share, and so has what lies under each
 * child, so that no large one crowds out its siblings.
 */
public final class Descendants {
    private static final int CHILDREN_OF_A_KIND = 50;
    private static final int UNDER_A_CHILD = 10;
    private static final int PAGE = 64;

    private final Key top;
    private final List<Key> shown = new ArrayList<>();
    private final Set<Key> cut = new HashSet<>();
    private @Nullable Key child;
    private int ofItsKind;
    private int underIt;

    private Descendants(Key top) {
        this.top = top;
    }

    /** Reads the keys from the store, leaping over those that are not shown. */
    public static KeyTree read(Datastore datastore, Key top, Collection<Key> ancestors) {
        Descendants descendants = new Descendants(top);
        descendants.shown.addAll(ancestors);
        Filter rest = Filter.gt(Query.KEY, top);
        while (rest != null) {
            rest = descendants.offerPage(datastore.list(
                    Query.anyKind().under(top).where(rest).keysOnly().limit(PAGE)));
        }
        return KeyTree.of(top, descendants.shown, descendants.cut);
    }

    /** Chooses among keys that are in order. */
    public static KeyTree among(Key top, List<Key> keys) {
        Descendants descendants = new Descendants(top);
        keys.stream().filter(key -> key.isWithin(top)).forEach(descendants::offer);
        return KeyTree.of(top, descendants.shown, descendants.cut).at(top);
    }

    /** Returns where to go on, or null at the end. */
    private @Nullable Filter offerPage(List<Entity> page) {
        Filter rest = null;
        for (Entity entity : page) {
            Key full = offer(entity.key());
            // No kind that people use sorts between a name and that name with a space after it.
            rest = full == null
                    ? Filter.gt(Query.KEY, entity.key())
                    : Filter.gt(
                            Query.KEY,
                            full.child(entity.key().path().get(full.depth()).kind() + " ", 1));
        }
        return page.size() < PAGE ? null : rest;
    }

    /** Returns null if the key is shown, or else its ancestor that has had its share. */
    private @Nullable Key offer(Key key) {
        if (!key.equals(top)) {
            Key next = key.path().get(top.depth());
            if (!next.equals(child)) {
                ofItsKind = child != null && child.kind().equals(next.kind()) ? ofItsKind + 1 : 1;
                underIt = 0;
                child = next;
            }
            Key full =
                    ofItsKind > CHILDREN_OF_A_KIND ? top : !key.equals(next) && ++underIt > UNDER_A_CHILD ? next : null;
            if (full != null) {
                cut.add(full);
                return full;
            }
        }
        shown.add(key);
        return null;
    }
}
