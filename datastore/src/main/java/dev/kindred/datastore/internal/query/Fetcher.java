package dev.kindred.datastore.internal.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.spi.Lookup;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.ReadAhead;
import dev.kindred.datastore.spi.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that one query reads goes through here, to be batched and counted. */
final class Fetcher {
    private final View view;
    private final Catalog catalog;
    private final String namespace;
    private final KeyDecoder keys;

    @Nullable
    Coverage coverage;

    long indexEntries;
    long entities;
    long bytes;

    Fetcher(View view, Catalog catalog, String namespace) {
        this.view = view;
        this.catalog = catalog;
        this.namespace = namespace;
        this.keys = new KeyDecoder(namespace);
    }

    View view() {
        return view;
    }

    /** The entries of one access, merged into an order that it gives. */
    Entries open(IndexAccess access, @Nullable Order order, int firstPage) {
        List<RangePlan> ranges = access.ranges(order);
        int page = Math.min(firstPage, Math.max(8, RangeReader.LARGEST_PAGE / Math.max(1, ranges.size())));
        List<Entries> readers = new ArrayList<>(ranges.size());
        ranges.forEach(range -> readers.add(new RangeReader(range, this, page)));
        return Union.of(readers, this);
    }

    void fillEmpty(List<Entries> inputs) {
        List<RangeReader> empty = new ArrayList<>();
        for (Entries input : inputs) {
            for (RangeReader reader : input.readers()) {
                if (reader.buffered() == 0 && !reader.isFullyRead()) {
                    empty.add(reader);
                }
            }
        }
        readPages(empty);
    }

    /** Reads the next page of each range, in one round trip. */
    void readPages(List<RangeReader> readers) {
        List<Range> requests = new ArrayList<>(readers.size());
        readers.forEach(reader -> requests.add(reader.request()));
        ReadAhead ahead = view.readAhead();
        Lookup lookup = ahead == null || readers.size() != 1
                ? null
                : readers.get(0).lookup(requests.get(0), catalog.namespaceId(namespace));
        if (lookup != null) {
            requireNonNull(ahead).expect(requests.get(0), lookup);
        }
        List<List<Row>> pages = view.scanAssuming(catalog, requests);
        for (int i = 0; i < readers.size(); i++) {
            List<Row> rows = pages.get(i);
            if (readers.get(i).readsEntities()) {
                entities += rows.size();
            } else {
                indexEntries += rows.size();
            }
            for (Row row : rows) {
                bytes += row.key().length + row.value().length;
            }
            readers.get(i).accept(requests.get(i), rows);
        }
    }

    long count(RangePlan range) {
        long count = view.countAssuming(catalog, range.range());
        indexEntries += range.access().source().index() == null ? 0 : count;
        return count;
    }

    /** Reads entities' own rows. */
    List<Row> readHeads(Range range) {
        List<Row> rows = view.scanAssuming(catalog, List.of(range)).get(0);
        entities += rows.size();
        return rows;
    }

    /** An entry, which gives its key when asked, and its entity. */
    final class Candidate implements Match.Place {
        final Entry entry;

        @Nullable
        StoredEntity stored;

        /** In the place of the stored entity, all that the query reads of it. */
        @Nullable
        Entity part;

        private @Nullable Key key;

        Candidate(Entry entry) {
            this.entry = entry;
        }

        @Override
        public Position position() {
            return entry.position();
        }

        @Override
        public Key key() {
            if (key == null) {
                key = entry.key(keys);
            }
            return key;
        }
    }

    /** Reads the entities that their entries did not bring along, in one round trip. */
    void load(List<Candidate> candidates) {
        List<Candidate> lacking = new ArrayList<>(candidates.size());
        for (Candidate candidate : candidates) {
            byte[] head = candidate.entry.head();
            if (head == null) {
                CoveringIndex covering = coverage == null ? null : coverage.by(candidate.entry.source());
                candidate.part = covering == null ? null : covering.partOf(candidate.key(), candidate.entry.row());
                if (candidate.part == null) {
                    lacking.add(candidate);
                }
            } else {
                candidate.stored = new StoredEntity(candidate.key(), head);
            }
        }
        if (lacking.isEmpty()) {
            return;
        }
        Key[] keys = new Key[lacking.size()];
        Arrays.setAll(keys, i -> lacking.get(i).key());
        List<StoredEntity> found = load(keys);
        for (int i = 0; i < lacking.size(); i++) {
            lacking.get(i).stored = found.get(i);
        }
    }

    List<StoredEntity> load(Key... keys) {
        List<@Nullable StoredEntity> found = view.getAll(Arrays.asList(keys));
        entities += keys.length;
        if (found.contains(null)) {
            throw new StoreException("An index lists " + keys[found.indexOf(null)]
                    + ", which does not exist. The store is damaged; restore it from a backup.");
        }
        return found;
    }
}
