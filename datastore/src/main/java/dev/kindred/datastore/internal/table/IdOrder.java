package dev.kindred.datastore.internal.table;

import dev.kindred.datastore.Entity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a short result in the order of its ids. SQL promises no order without ORDER BY, but a small table gives this one, and
 * applications' tests count on it. A longer result stays as the index gives it, so that it streams.
 */
public final class IdOrder implements Iterator<Entity> {
    private static final int MOST = 32;
    private static final Comparator<Entity> BY_ID = Comparator.comparing(entity ->
            entity.key().parent() == null ? entity.key() : entity.key().withParent(null));

    private final Iterator<Entity> all;
    private @Nullable Iterator<Entity> first;

    public IdOrder(Iterator<Entity> all) {
        this.all = all;
    }

    private Iterator<Entity> current() {
        if (first == null) {
            List<Entity> read = new ArrayList<>();
            while (read.size() < MOST && all.hasNext()) {
                read.add(all.next());
            }
            if (read.size() < MOST) {
                read.sort(BY_ID);
            }
            first = read.iterator();
        }
        return first.hasNext() ? first : all;
    }

    @Override
    public boolean hasNext() {
        return current().hasNext();
    }

    @Override
    public Entity next() {
        return current().next();
    }
}
