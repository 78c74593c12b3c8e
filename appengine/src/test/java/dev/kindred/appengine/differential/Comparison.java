package dev.kindred.appengine.differential;

import static dev.kindred.appengine.differential.Sides.GOOGLE;
import static dev.kindred.appengine.differential.Sides.KINDRED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.appengine.api.NamespaceManager;
import com.google.appengine.api.datastore.Cursor;
import com.google.appengine.api.datastore.DatastoreService;
import com.google.appengine.api.datastore.Entities;
import com.google.appengine.api.datastore.Entity;
import com.google.appengine.api.datastore.FetchOptions;
import com.google.appengine.api.datastore.Key;
import com.google.appengine.api.datastore.Query;
import com.google.appengine.api.datastore.QueryResultIterator;
import com.google.appengine.api.datastore.Transaction;
import com.google.appengine.api.datastore.TransactionOptions;
import dev.kindred.appengine.NativeQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One seeded run. Each step does one operation on both sides, and fails if the outcomes differ. */
final class Comparison {
    private static final int OPEN_TRANSACTIONS = 3;
    private static final int KEPT_CURSORS = 6;

    private final Sides sides;
    private final DatastoreService service;
    private final RandomInput input;
    private final Map<String, Integer> tally;
    private final List<Open> transactions = new ArrayList<>();
    private final List<Place> places = new ArrayList<>();

    /** A transaction on each side, and the group in which it mostly works. */
    private record Open(Transaction[] bySide, Key root, boolean crossGroup) {}

    /** A cursor from each side. */
    private record Place(Query query, Cursor[] bySide) {}

    /** The tally counts the outcomes of each sort of operation. */
    Comparison(Sides sides, RandomInput input, Map<String, Integer> tally) {
        this.sides = sides;
        this.service = sides.service;
        this.input = input;
        this.tally = tally;
    }

    void step() {
        NamespaceManager.set(input.oneIn(8) ? "other" : "");
        Open open = transactions.isEmpty() || !input.oneIn(3) ? null : input.oneOf(transactions);
        int choice = input.below(100);
        if (choice < 22) {
            List<Entity> entities = keys(open).stream()
                    .map(key -> input.entity(new Entity(key)))
                    .toList();
            // A batch that is refused may have been written in part, so a refusable entity goes alone.
            List<Entity> batch = entities.stream().anyMatch(entity -> entity.hasProperty("__reserved__"))
                    ? entities.subList(0, 1)
                    : entities;
            compare("put", batch, side -> service.put(of(open, side), batch));
        } else if (choice < 26) {
            List<Key> keys = keys(open);
            compare("delete", keys, side -> run(() -> service.delete(of(open, side), keys)));
        } else if (choice < 34) {
            List<Key> keys = keys(open);
            compare("get", keys, side -> new TreeMap<>(service.get(of(open, side), keys)).values());
        } else if (choice < 42) {
            beginOrEnd();
        } else if (choice < 43) {
            putWithNewId();
        } else if (choice < 44) {
            queryMetadata();
        } else if (choice < 60 && !places.isEmpty()) {
            resume(input.oneOf(places));
        } else {
            query(open);
        }
        if (open != null && open.crossGroup() && transactions.contains(open)) {
            endIfFailed(open);
        }
    }

    /** While a transaction that has failed stays open, the stub wrongly refuses everyone's writes to its groups. */
    private void endIfFailed(Open open) {
        if (compare(
                        "get",
                        open.root(),
                        side -> service.get(of(open, side), List.of(open.root()))
                                .values())
                .startsWith("throws")) {
            transactions.remove(open);
            end(open, input.oneIn(2));
        }
    }

    private static Object run(Runnable action) {
        action.run();
        return "done";
    }

    private static Transaction of(Open open, int side) {
        return open == null ? null : open.bySide()[side];
    }

    private Key root(Open open) {
        return open == null || input.oneIn(open.crossGroup() ? 2 : 12) ? input.root() : open.root();
    }

    /** The stub keeps the first part of a batch that strays from its transaction's group. */
    private List<Key> keys(Open open) {
        Key root = root(open);
        return input.some(1, 3, () -> input.keyIn(open == null || open.crossGroup() ? root(open) : root));
    }

    private void beginOrEnd() {
        if (transactions.size() < OPEN_TRANSACTIONS && (transactions.isEmpty() || input.oneIn(2))) {
            TransactionOptions options = TransactionOptions.Builder.withXG(input.oneIn(2))
                    .setTransactionMode(
                            input.oneIn(8) ? TransactionOptions.Mode.READ_ONLY : TransactionOptions.Mode.READ_WRITE);
            Open open = new Open(new Transaction[2], input.root(), options.isXG());
            compare("begin", options, side -> run(() -> open.bySide()[side] = service.beginTransaction(options)));
            transactions.add(open);
        } else {
            end(transactions.remove(input.below(transactions.size())), !input.oneIn(8));
        }
    }

    private void end(Open open, boolean commit) {
        compare(
                commit ? "commit" : "rollback",
                open.root(),
                side -> run(commit ? of(open, side)::commit : of(open, side)::rollback));
    }

    /** Each side has its own ids, so Google's gets Kindred's, once it has shown that the id was free. */
    private void putWithNewId() {
        Entity entity = input.entity(
                new Entity("K", input.oneIn(4) && NamespaceManager.get().isEmpty() ? null : input.root()));
        entity.removeProperty("__reserved__");
        assertThat(sides.outcome(KINDRED, side -> service.put(null, entity))).startsWith("Key:");
        assertThat(sides.outcome(GOOGLE, side -> service.get(null, entity.getKey())))
                .isEqualTo("throws EntityNotFoundException");
        count("put with a new id", sides.outcome(GOOGLE, side -> service.put(null, entity)));
    }

    private void queryMetadata() {
        Query query = new Query(input.oneOf(List.of(
                Entities.NAMESPACE_METADATA_KIND,
                Entities.KIND_METADATA_KIND,
                Entities.PROPERTY_METADATA_KIND,
                Entities.PROPERTY_METADATA_KIND,
                Entities.ENTITY_GROUP_METADATA_KIND)));
        if (input.oneIn(3)) {
            query.setAncestor(Entities.createKindKey("K"));
        }
        if (input.oneIn(4)) {
            query.addSort(Entity.KEY_RESERVED_PROPERTY, input.oneOf(List.of(Query.SortDirection.values())));
        }
        compare("metadata", query, side -> list(null, query, FetchOptions.Builder.withDefaults()));
    }

    private List<Entity> list(Transaction transaction, Query query, FetchOptions options) {
        return List.copyOf(service.prepare(transaction, query).asList(options));
    }

    private void query(Open open) {
        // The stub runs a query without an ancestor in a transaction, which App Engine refuses.
        Key ancestor = open != null || input.oneIn(4) ? input.keyIn(root(open)) : null;
        NamespaceManager.set(ancestor == null ? NamespaceManager.get() : ancestor.getNamespace());
        Query query = Stream.generate(
                        () -> input.query(ancestor == null || input.oneIn(3) ? ancestor : rootOf(ancestor)))
                .filter(candidate -> !StubGaps.inQuery(candidate))
                // The stub runs sub-queries at once, and they would race to be the first in a new group.
                .filter(candidate -> open == null
                        || !StubGaps.isSplit(candidate)
                        || rootOf(ancestor).equals(open.root()))
                .findFirst()
                .orElseThrow();
        // The stub loses a query between batches once its transaction's group has changed.
        FetchOptions options = open == null ? options() : options().chunkSize(300);
        if (open != null && Objects.equals(options.getLimit(), 0)) {
            // The client would not wait for the answer, and the stub would touch the group at some later time.
            options.limit(1);
        }
        switch (input.below(open == null ? 4 : 2)) {
            case 0 ->
                compare(
                        "count",
                        query + " " + options,
                        side -> service.prepare(of(open, side), query).countEntities(options));
            case 1 -> compare("query", query + " " + options, side -> list(of(open, side), query, options));
            case 2 -> page(query, options, null, null);
            default -> compareNative(query);
        }
    }

    private static Key rootOf(Key key) {
        return key.getParent() == null ? key : rootOf(key.getParent());
    }

    private void compareNative(Query query) {
        if (StubGaps.inMergedResults(query)) {
            compare("query", query, side -> list(null, query, FetchOptions.Builder.withDefaults()));
            return;
        }
        UnaryOperator<List<String>> comparable =
                keys -> StubGaps.inMergedOrder(query) ? keys.stream().sorted().toList() : keys;
        String expected = sides.outcome(
                GOOGLE,
                side -> comparable.apply(NativeQueries.keys(list(null, query, FetchOptions.Builder.withDefaults()))));
        String actual = Outcomes.of(() -> comparable.apply(NativeQueries.run(sides.bridge.datastore(), query)));
        // Of sub-queries with different faults, either may be the one that is reported.
        boolean bothRefuse = StubGaps.isSplit(query)
                && expected.endsWith("NeedIndexException")
                && actual.endsWith("IllegalArgumentException");
        assertSame(
                "native query",
                query,
                bothRefuse ? expected : actual.replace("MissingIndexException", "DatastoreNeedIndexException"),
                expected);
    }

    private FetchOptions options() {
        FetchOptions options = FetchOptions.Builder.withDefaults();
        options = input.oneIn(2) ? options : options.limit(input.below(8));
        options = input.oneIn(4) ? options.offset(input.below(5)) : options;
        return input.oneIn(3) ? options.chunkSize(1 + input.below(4)) : options;
    }

    private void resume(Place place) {
        Place other = input.oneOf(places);
        switch (input.below(5)) {
            case 0 -> page(place.query(), options(), null, place);
            case 1 -> page(place.query(), options(), place, other.query().equals(place.query()) ? other : null);
            case 2, 3 -> walkBack(place);
            default -> page(place.query(), options(), place, null);
        }
    }

    private void walkBack(Place place) {
        FetchOptions options = options();
        boolean byKey = place.query().getSortPredicates().stream()
                .anyMatch(sort -> sort.getPropertyName().equals(Entity.KEY_RESERVED_PROPERTY));
        if (!byKey || StubGaps.inReverse(place.query())) {
            page(place.query(), options, place, null);
            return;
        }
        compare(
                "reverse",
                place.query() + " " + options,
                side -> list(null, place.query().reverse(), bounded(options, side, place, null)));
    }

    private static FetchOptions bounded(FetchOptions options, int side, Place start, Place end) {
        FetchOptions copy = FetchOptions.Builder.withDefaults();
        Optional.ofNullable(options.getLimit()).ifPresent(copy::limit);
        Optional.ofNullable(options.getOffset()).ifPresent(copy::offset);
        Optional.ofNullable(options.getChunkSize()).ifPresent(copy::chunkSize);
        Optional.ofNullable(start)
                .ifPresent(place -> copy.startCursor(Cursor.fromWebSafeString(place.bySide()[side].toWebSafeString())));
        Optional.ofNullable(end).ifPresent(place -> copy.endCursor(place.bySide()[side]));
        return copy;
    }

    /** Reads some results, and keeps the cursor after them for later steps. */
    private void page(Query query, FetchOptions options, Place start, Place end) {
        int wanted = 1 + input.below(6);
        Place place = new Place(query, new Cursor[2]);
        List<Entity> read = new ArrayList<>();
        compare(
                start == null && end == null ? "first page" : "page by cursor",
                query + " " + options + (start == null ? "" : " from") + (end == null ? "" : " to"),
                side -> {
                    QueryResultIterator<Entity> results =
                            service.prepare(null, query).asQueryResultIterator(bounded(options, side, start, end));
                    read.clear();
                    while (read.size() < wanted && results.hasNext()) {
                        read.add(results.next());
                    }
                    place.bySide()[side] = results.getCursor();
                    return List.of(read, place.bySide()[side] != null);
                });
        if (place.bySide()[GOOGLE] != null && !read.isEmpty() && !StubGaps.inCursor(query)) {
            places.add(place);
        }
        if (places.size() > KEPT_CURSORS) {
            places.remove(0);
        }
    }

    private String compare(String operation, Object detail, Sides.Call call) {
        String expected = sides.outcome(GOOGLE, call);
        assertSame(operation, detail, sides.outcome(KINDRED, call), expected);
        return expected;
    }

    private void assertSame(String operation, Object detail, String actual, String expected) {

        assertThat(actual).as(() -> operation + " " + detail).isEqualTo(expected);
        count(operation, expected);
    }

    private void count(String operation, String outcome) {
        tally.merge(
                operation
                        + (outcome.startsWith("throws")
                                ? " " + outcome
                                : outcome.startsWith("[]") || outcome.startsWith("[[]") ? " finds nothing" : ""),
                1,
                Integer::sum);
    }

    /** Ends the open transactions, and compares all that is stored. */
    void finish() {
        transactions.forEach(open -> end(open, true));
        for (String namespace : List.of("", "other")) {
            NamespaceManager.set(namespace);
            compare("everything", namespace, side -> list(null, new Query(), FetchOptions.Builder.withDefaults()));
        }
    }
}
