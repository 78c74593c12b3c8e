package dev.kindred.datastore.internal.check;

import dev.kindred.datastore.Checker.Fault;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads every row but the heads, and looks for the entity that accounts for it. */
final class RowPass {
    private static final int PAGE = 500;
    private static final int PAGE_OF_CHUNKS = 8;

    /** Above the number of any namespace. */
    private static final byte[] END = {-1, -1, -1, -1, -1};

    private final View view;
    private final StoreCheck check;
    private final DerivedRows derived;
    private final RowCounts confirmed;

    /** @param confirmed rows of this view that entities are known to account for */
    RowPass(View view, StoreCheck check, RowCounts confirmed) {
        this.confirmed = confirmed;
        this.view = view;
        this.check = check;
        this.derived = new DerivedRows(view);
    }

    void run() {
        byte[] from = ByteArrays.EMPTY;
        while (true) {
            List<Row> next = view.snapshot().scan(Range.between(from, END).first(1));
            if (next.isEmpty()) {
                return;
            }
            byte[] key = next.get(0).key();
            Range section = checkSectionOf(key);
            if (section == null) {
                check.report(Fault.UNKNOWN_ROW, null, "Row " + StoreCheck.hex(key) + " has no place in the format.");
            }
            from = section == null ? ByteArrays.next(key) : section.to();
        }
    }

    /** Checks the rows of one sort that start with this one, and returns their range; null if the sort is unknown. */
    private @Nullable Range checkSectionOf(byte[] key) {
        ByteReader in = new ByteReader(key);
        int space;
        int number;
        try {
            int namespace = in.smallVarint();
            space = in.next();
            if (namespace == Layout.SYSTEM) {
                return Layout.isSystemSpace(space) ? Range.prefixed(Arrays.copyOf(key, in.position())) : null;
            }
            if (view.exactCatalog().dropped().contains(namespace)) {
                return Range.prefixed(Layout.namespace(namespace));
            }
            if (!derived.isNamespace(namespace) || space < Layout.ENTITY || space > Layout.GROUP) {
                return null;
            }
            // A stamp may outlast its group.
            number = space == Layout.GROUP ? 0 : in.smallVarint();
        } catch (IllegalArgumentException malformed) {
            return null;
        }
        Range section = Range.prefixed(Arrays.copyOf(key, in.position()));
        if ((space == Layout.ENTITY || space == Layout.CHUNK) && !derived.isKind(number)) {
            return null;
        }
        if (space == Layout.CHUNK) {
            view.forEachPage(section, PAGE_OF_CHUNKS, page -> checkPage(page, RowPass::chunksOf));
        } else if (space != Layout.ENTITY
                && space != Layout.GROUP
                && !derived.isDropping(number)
                && !confirmed.coversAll(section, view)) {
            view.forEachPage(section, PAGE, page -> checkPage(page, derived::accountedForBy));
        }
        return section;
    }

    private static Predicate<Row> chunksOf(@Nullable StoredEntity stored) {
        try {
            int count = stored == null ? 0 : Bodies.chunkCount(stored.head());
            // A head that denies its chunks may be the damaged one, and chunks are data.
            return row -> (stored != null && count == 0)
                    || new ByteReader(row.key(), row.key().length - 2).bigEndian(2) < count;
        } catch (IllegalArgumentException damaged) {
            return row -> true;
        }
    }

    private void checkPage(List<Row> page, Function<@Nullable StoredEntity, Predicate<Row>> accountedForBy) {
        Map<Key, List<Row>> byOwner = new LinkedHashMap<>();
        for (Row row : page) {
            Key owner = derived.ownerOf(row);
            if (owner == null) {
                reportStray(row, null);
            } else {
                byOwner.computeIfAbsent(owner, unused -> new ArrayList<>()).add(row);
            }
        }
        Iterator<@Nullable StoredEntity> owners =
                view.getAll(List.copyOf(byOwner.keySet())).iterator();
        byOwner.forEach((owner, rows) -> rows.stream()
                .filter(accountedForBy.apply(owners.next()).negate())
                .filter(row -> !isOrphanChunk(row, owner))
                .forEach(row -> reportStray(row, owner)));
    }

    private boolean isOrphanChunk(Row row, Key owner) {
        byte[] head = view.catalog().headRow(owner);
        return head != null
                && Layout.isIn(Layout.CHUNK, row.key())
                && !view.snapshot()
                        .scan(Range.prefixed(Layout.orphanChunks(head)).first(1))
                        .isEmpty();
    }

    private void reportStray(Row row, @Nullable Key owner) {
        byte[] start = Arrays.copyOf(row.value(), Math.min(row.value().length, Store.MAX_KEY_BYTES));
        check.reportRepairable(
                Fault.STRAY_ROW,
                view,
                owner,
                "Row " + StoreCheck.hex(row.key()) + " belongs to no entity.",
                batch -> batch.expect(row.key(), start).delete(row.key()));
    }
}
