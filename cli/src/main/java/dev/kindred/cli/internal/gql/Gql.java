package dev.kindred.cli.internal.gql;

import dev.kindred.cli.internal.gql.Tokens.TokenType;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.engine.Inventory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses a query. A mistake is an {@link IllegalArgumentException} that says where it is. */
public final class Gql {
    private static final Map<String, Filter.Operator> OPERATORS = Map.of(
            "=", Filter.Operator.EQUAL,
            "!=", Filter.Operator.NOT_EQUAL,
            "<>", Filter.Operator.NOT_EQUAL,
            "<", Filter.Operator.LESS,
            "<=", Filter.Operator.LESS_OR_EQUAL,
            ">", Filter.Operator.GREATER,
            ">=", Filter.Operator.GREATER_OR_EQUAL);

    private static final int MOST_NAMES = 2_000;

    private final Tokens tokens;
    private final Literals literals;
    private final Datastore datastore;
    private final Schemas schemas;
    private final Map<String, Set<ScalarType>> heldTypes = new TreeMap<>();

    /** All entities of the kind, in the namespace. */
    private Query source;

    private @Nullable Key ancestor;
    private int names;

    private Gql(String text, String namespace, Bindings bindings, Datastore datastore) {
        this.tokens = new Tokens(text);
        this.literals = new Literals(tokens, bindings);
        this.datastore = datastore;
        this.schemas = new Schemas(datastore);
        this.source = Query.anyKind().inNamespace(namespace);
    }

    /**
     * The query for a store, whose catalog gives bare numbers and strings their types.
     *
     * @param values those of the parameters, by what follows their colons
     */
    public static Query parse(
            String text, String namespace, Map<String, ? extends @Nullable Object> values, Datastore datastore) {
        Bindings bindings = new Bindings(values);
        Query query = new Gql(text, namespace, bindings, datastore).select();
        bindings.requireUsed();
        return query;
    }

    /** A kind or property as a query must spell it. */
    public static String quote(String name) {
        return name.matches("[A-Za-z_][A-Za-z0-9_]*") ? name : '"' + name.replace("\"", "\"\"") + '"';
    }

    private Query select() {
        tokens.expect("SELECT");
        boolean distinct = tokens.accept("DISTINCT");
        List<String> selected = tokens.accept("*") ? List.of() : tokens.list(() -> name("*, __key__ or a property"));
        if (tokens.accept("(")) {
            throw new IllegalArgumentException(
                    "GQL selects no function such as COUNT. The command's --explain counts the results.");
        }
        if (tokens.accept("FROM")) {
            readKind();
        }
        Query query = source;
        String[] projection =
                selected.stream().filter(name -> !name.equals(Query.KEY)).toArray(String[]::new);
        if (!selected.isEmpty()) {
            query = projection.length == 0 ? query.keysOnly() : query.project(projection);
        }
        Stream.of(projection).forEach(this::spelt);
        if (distinct) {
            query = query.distinct();
        }
        if (tokens.accept("WHERE")) {
            query = where(query);
        }
        if (tokens.accept("ORDER")) {
            tokens.expect("BY");
            query = query.orderBy(tokens.list(this::sort).toArray(Sort[]::new));
        }
        query = bounds(query);
        // The planner compares the ways itself, and no hint changes the results.
        if (tokens.accept("HINT")
                && Stream.of("ORDER_FIRST", "FILTER_FIRST", "ANCESTOR_FIRST").noneMatch(tokens::accept)) {
            throw tokens.expected("ORDER_FIRST, FILTER_FIRST or ANCESTOR_FIRST");
        }
        tokens.accept(";");
        if (tokens.peek().type() != TokenType.END) {
            throw tokens.expected("the end of SELECT ... FROM ... WHERE ... ORDER BY ... LIMIT ... OFFSET ...");
        }
        return query;
    }

    private void readKind() {
        String kind = schemas.typed(name("a kind")).kind();
        Inventory.properties(datastore, kind).forEach(property -> heldTypes.put(property.name(), property.types()));
        source = Query.kind(kind).inNamespace(source.namespace());
    }

    private String spelt(String property) {
        return Schemas.spelt("property", property, heldTypes.keySet());
    }

    private QueriedProperty property(String name) {
        Set<ScalarType> types =
                name.equals(Query.KEY) ? Set.of(ScalarType.KEY) : heldTypes.getOrDefault(name, Set.of());
        String target = source.kind() == null
                ? null
                : schemas.of(source.kind()).references().get(name);
        return new QueriedProperty(
                source,
                name,
                types.size() == 1 ? types.iterator().next() : null,
                target != null && schemas.of(target).located(),
                datastore);
    }

    private Query where(Query query) {
        Filter filter = disjunction(0);
        FilterSize.check(filter);
        Query filtered = ancestor == null ? query : query.under(ancestor);
        return filter instanceof Filter.And and && and.filters().isEmpty() ? filtered : filtered.where(filter);
    }

    private Filter disjunction(int depth) {
        if (depth > Limits.FILTER_DEPTH) {
            throw tokens.expected("at most " + Limits.FILTER_DEPTH + " levels of brackets");
        }
        Key ancestorBefore = ancestor;
        List<Filter> branches = new ArrayList<>();
        do {
            branches.add(conjunction(depth));
        } while (tokens.accept("OR"));
        if (branches.size() > 1 && !Objects.equals(ancestor, ancestorBefore)) {
            throw new IllegalArgumentException(
                    "GQL: an ancestor holds for the whole query, so it cannot stand in an OR. Put the OR in brackets.");
        }
        return branches.size() == 1 ? branches.get(0) : new Filter.Or(branches);
    }

    private Filter conjunction(int depth) {
        List<Filter> all = new ArrayList<>();
        do {
            if (tokens.accept("ANCESTOR", "IS") || tokens.accept(Query.KEY, "HAS", "ANCESTOR")) {
                readAncestor();
            } else if (tokens.accept("(")) {
                Filter inner = disjunction(depth + 1);
                all.addAll(inner instanceof Filter.And and ? and.filters() : List.of(inner));
                tokens.expect(")");
            } else {
                all.add(condition());
            }
        } while (tokens.accept("AND"));
        return all.size() == 1 ? all.get(0) : new Filter.And(all);
    }

    private void readAncestor() {
        int offset = tokens.peek().offset();
        if (ancestor != null || !(literals.next(property(Query.KEY)) instanceof Key key)) {
            throw Tokens.error(offset, "a query has at most one ancestor, which is a key such as KEY('Post', 7)");
        }
        ancestor = key;
    }

    private Filter condition() {
        String property = spelt(name("a property"));
        if (tokens.accept("IS", "NULL")) {
            return Filter.eq(property, null);
        }
        if (tokens.accept("IS", "NOT", "NULL")) {
            return Filter.ne(property, null);
        }
        if (tokens.accept("IN")) {
            return Filter.in(property, literals.list(property(property)));
        }
        if (tokens.accept("NOT", "IN")) {
            return new Filter.And(literals.list(property(property)).stream()
                    .map(value -> Filter.ne(property, value))
                    .toList());
        }
        Filter.Operator operator = tokens.peek().type() == TokenType.SYMBOL
                ? OPERATORS.get(tokens.peek().text())
                : null;
        if (operator == null) {
            throw tokens.expected("=, !=, <, <=, >, >=, IN, NOT IN or IS NULL");
        }
        tokens.take();
        return new Filter.Compare(property, operator, literals.next(property(property)));
    }

    private Sort sort() {
        return new Sort(spelt(name("a property")), !tokens.accept("ASC") && tokens.accept("DESC"));
    }

    private Query bounds(Query query) {
        Query bounded = query;
        if (tokens.accept("LIMIT")) {
            long first = literals.count();
            if (tokens.accept(",")) {
                return query.offset(first).limit(literals.count());
            }
            bounded = query.limit(first);
        }
        return tokens.accept("OFFSET") ? bounded.offset(literals.count()) : bounded;
    }

    private String name(String what) {
        if (tokens.peek().type() != TokenType.WORD && tokens.peek().type() != TokenType.QUOTED) {
            throw tokens.expected(what);
        }
        if (++names > MOST_NAMES) {
            throw Tokens.error(
                    tokens.peek().offset(),
                    "a query names properties at most " + MOST_NAMES + " times. Use IN for the values of one property");
        }
        if (tokens.peek().text().length() > Limits.KEY_BYTES) {
            throw Tokens.error(tokens.peek().offset(), "a name has at most " + Limits.KEY_BYTES + " characters");
        }
        return tokens.take().text();
    }
}
