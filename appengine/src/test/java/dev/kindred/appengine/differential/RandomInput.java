package dev.kindred.appengine.differential;

import com.google.appengine.api.NamespaceManager;
import com.google.appengine.api.datastore.Blob;
import com.google.appengine.api.datastore.Category;
import com.google.appengine.api.datastore.Email;
import com.google.appengine.api.datastore.EmbeddedEntity;
import com.google.appengine.api.datastore.Entity;
import com.google.appengine.api.datastore.GeoPt;
import com.google.appengine.api.datastore.Key;
import com.google.appengine.api.datastore.KeyFactory;
import com.google.appengine.api.datastore.Link;
import com.google.appengine.api.datastore.PropertyProjection;
import com.google.appengine.api.datastore.Query;
import com.google.appengine.api.datastore.Query.CompositeFilterOperator;
import com.google.appengine.api.datastore.Query.Filter;
import com.google.appengine.api.datastore.Query.FilterOperator;
import com.google.appengine.api.datastore.Query.FilterPredicate;
import com.google.appengine.api.datastore.Query.SortDirection;
import com.google.appengine.api.datastore.Rating;
import com.google.appengine.api.datastore.ShortBlob;
import com.google.appengine.api.datastore.Text;
import com.google.appengine.api.users.User;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded keys, entities and queries over so few values that matches, ties and collisions are common. */
final class RandomInput {
    static final List<String> LISTS = List.of("list", "tags", "e.x");

    private static final List<String> PROPERTIES = List.of("a", "b", "a", "b", "text", "mixed", "list", "tags", "e.x");
    private static final String KEY = Entity.KEY_RESERVED_PROPERTY;

    private final Random random;

    RandomInput(long seed) {
        this.random = new Random(seed);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int times) {
        return below(times) == 0;
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    <T> List<T> some(int least, int most, Supplier<T> element) {
        return Stream.generate(element)
                .limit(least + (long) below(most - least + 1))
                .toList();
    }

    /** The stub takes equal paths in different namespaces for one group, so each namespace has roots of its own. */
    Key root() {
        boolean inDefault = NamespaceManager.get().isEmpty();
        return oneIn(4)
                ? KeyFactory.createKey("P", inDefault ? oneOf(List.of("p", "é")) : "q")
                : KeyFactory.createKey("K", inDefault ? oneOf(List.of(-1, 1, 2, 3, 4, 5, 6, 7, 300)) : -2 - below(3));
    }

    Key keyIn(Key root) {
        Key key = root;
        for (int depth = oneOf(List.of(0, 1, 1, 1, 2)); depth > 0; depth--) {
            String kind = oneIn(5) ? "C" : "K";
            key = oneIn(4) ? key.getChild(kind, "1") : key.getChild(kind, 1L + below(3));
        }
        return key;
    }

    Key key() {
        return keyIn(root());
    }

    private Object value(String property) {
        return switch (property) {
            case KEY -> key();
            case "text", "tags" ->
                "x".repeat(oneOf(List.of(0, 0, 126, 200)))
                        + oneOf(List.of("", "a", "é", "\0", "\uD83D\uDE00", "\uFFFD"));
            case "mixed" ->
                oneOf(Arrays.asList(
                        null,
                        7,
                        1000L,
                        Long.MIN_VALUE,
                        Date.from(Instant.ofEpochMilli(1)),
                        Date.from(Instant.ofEpochMilli(-5)),
                        new Rating(7),
                        true,
                        false,
                        "b",
                        new ShortBlob(new byte[] {'b'}),
                        new ShortBlob(new byte[] {-1}),
                        new Email("b"),
                        new Link("c"),
                        new Category("a"),
                        0.0,
                        -0.0,
                        0.1f,
                        Double.NaN,
                        Double.NEGATIVE_INFINITY,
                        new GeoPt(1, 2),
                        new GeoPt(-1, 5),
                        new GeoPt(1, -2),
                        new User("a@x.org", "x.org", "1"),
                        new User("b@x.org", "x.org", "2"),
                        KeyFactory.createKey("K", 2),
                        KeyFactory.createKey("K", "1")));
            default -> (long) below(4);
        };
    }

    Entity entity(Entity entity) {
        for (String name : List.of("a", "b", "text", "mixed", "list", "tags")) {
            Object value = LISTS.contains(name) ? some(0, 3, () -> value(name)) : value(name);
            switch (below(12)) {
                case 0 -> entity.removeProperty(name);
                case 1 -> entity.setUnindexedProperty(name, value);
                default -> entity.setProperty(name, value);
            }
        }
        if (oneIn(3)) {
            entity.setProperty("e", embedded());
        } else {
            entity.setIndexedProperty("e", oneIn(2) ? embedded() : some(1, 2, this::embedded));
        }
        if (oneIn(4)) {
            entity.setProperty(
                    "long",
                    oneIn(2) ? new Text("t") : Arrays.asList(new Blob(new byte[] {0}), value("mixed"), new Text("u")));
        }
        if (oneIn(100)) {
            entity.setProperty("__reserved__", 1);
        }
        return entity;
    }

    private EmbeddedEntity embedded() {
        EmbeddedEntity embedded = new EmbeddedEntity();
        embedded.setKey(oneIn(4) ? key() : null);

        if (oneIn(6)) {
            embedded.setUnindexedProperty("x", value("x"));
        } else {
            embedded.setProperty("x", value("x"));
        }
        return embedded;
    }

    private String property() {
        return oneIn(10) ? KEY : oneOf(PROPERTIES);
    }

    private Filter filter(String favourite, int depth) {
        String name = property();
        String unequal = oneIn(8) ? name : favourite;
        return switch (below(depth < 2 ? 14 : 12)) {
            case 0, 1, 2, 3, 4 -> new FilterPredicate(name, FilterOperator.EQUAL, value(name));
            case 5, 6, 7, 8 ->
                new FilterPredicate(
                        unequal,
                        oneOf(List.of(
                                FilterOperator.LESS_THAN,
                                FilterOperator.LESS_THAN_OR_EQUAL,
                                FilterOperator.GREATER_THAN,
                                FilterOperator.GREATER_THAN_OR_EQUAL)),
                        value(unequal));
            case 9 -> new FilterPredicate(unequal, FilterOperator.NOT_EQUAL, value(unequal));
            case 10, 11 ->
                new FilterPredicate(
                        name,
                        FilterOperator.IN,
                        some(1, 3, () -> value(name)).stream().distinct().toList());
            case 12 -> CompositeFilterOperator.or(filter(favourite, depth + 1), filter(favourite, depth + 1));
            default -> CompositeFilterOperator.and(filter(favourite, depth + 1), filter(favourite, depth + 1));
        };
    }

    /** Most queries keep to App Engine's rules, and the rest show that both sides refuse alike. */
    Query query(Key ancestor) {
        boolean kindless = oneIn(12);
        Query query = kindless ? new Query() : new Query(oneIn(10) ? "C" : "K");
        Optional.ofNullable(ancestor).ifPresent(query::setAncestor);
        String favourite = kindless ? KEY : property();
        List<Filter> filters = some(0, kindless ? 1 : 2, () -> filter(favourite, 0));
        if (!filters.isEmpty()) {
            query.setFilter(filters.size() == 1 ? filters.get(0) : CompositeFilterOperator.and(filters));
        }
        for (int i = oneOf(List.of(0, 0, 1, 1, 2)); i > 0; i--) {
            query.addSort(query.getSortPredicates().isEmpty() && !oneIn(6) ? favourite : property(), direction());
        }
        if (oneIn(3)) {
            query.addSort(KEY, direction());
        }
        if (oneIn(6)) {
            query.setKeysOnly();
        } else if (oneIn(4) && !kindless) {
            Set<String> projected = new LinkedHashSet<>(some(1, 2, () -> oneOf(PROPERTIES)));
            if (!favourite.equals(KEY) && !oneIn(4)) {
                projected.add(favourite);
            }
            projected.forEach(name -> query.addProjection(new PropertyProjection(name, null)));
            query.setDistinct(oneIn(3));
        }
        return query;
    }

    private SortDirection direction() {
        return oneIn(2) ? SortDirection.ASCENDING : SortDirection.DESCENDING;
    }

    /** An index file with enough indexes that many queries find theirs, alone or by zigzag. */
    String indexFile(boolean autoGenerate) {
        StringBuilder xml = new StringBuilder("<datastore-indexes autoGenerate='" + autoGenerate + "'>");
        for (int i = autoGenerate ? below(12) : 60; i > 0; i--) {
            xml.append("<datastore-index kind='K' ancestor='" + oneIn(3) + "'>");
            for (String name : some(1, oneIn(4) ? 3 : 2, this::property)) {
                xml.append("<property name='" + name + "' direction='" + (oneIn(3) ? "desc" : "asc") + "'/>");
            }
            xml.append("</datastore-index>");
        }
        return xml.append("</datastore-indexes>").toString();
    }
}
