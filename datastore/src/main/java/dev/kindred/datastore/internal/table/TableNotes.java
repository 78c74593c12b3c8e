package dev.kindred.datastore.internal.table;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.ScalarType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the tables of a kind in one note of the catalog, for tools that do not have the application's classes. The note
 * is a list of words, in which each record is its parts in order, and each list its length and then its elements.
 */
public final class TableNotes {
    /** The note's name. */
    public static final String NAME = "__sql_tables__";

    private static final String FORMAT = "1";
    private static final String NULL = "~";

    private TableNotes() {}

    /** The note for the tables whose rows one kind holds. */
    public static String write(List<EntityTable> tables) {
        NoteWriter out = new NoteWriter();
        out.word(FORMAT);
        out.list(tables, out::table);
        return out.words.toString();
    }

    /** The tables that mappings have recorded. Those in a later release's format are left out. */
    public static List<EntityTable> read(Collection<KindSchema> kinds) {
        List<EntityTable> tables = new ArrayList<>();
        for (KindSchema kind : kinds) {
            NoteReader in = new NoteReader(
                    List.of(kind.notes().getOrDefault(NAME, "").split(" ", -1)).iterator());
            if (in.word().equals(FORMAT)) {
                tables.addAll(in.list(in::table));
            }
        }
        return tables;
    }

    private static final class NoteWriter {
        final StringJoiner words = new StringJoiner(" ");

        void word(@Nullable Object value) {
            words.add(
                    value == null
                            ? NULL
                            : value.toString()
                                    .replace("%", "%p")
                                    .replace(" ", "%s")
                                    .replace(NULL, "%t"));
        }

        void words(@Nullable Object... values) {
            for (Object value : values) {
                word(value);
            }
        }

        <T> void list(Collection<T> elements, Consumer<T> each) {
            word(elements.size());
            elements.forEach(each);
        }

        void table(EntityTable table) {
            TableRows rows = table.rows();
            words(table.schema(), table.name(), rows.kind(), rows.located());
            list(rows.classes(), this::word);
            list(rows.list(), this::word);
            word(rows.removed());
            list(rows.anyOf(), this::source);
            list(table.columns(), this::column);
            list(table.primaryKey(), this::word);
            list(table.uniqueKeys(), key -> list(key, this::word));
        }

        void column(TableColumn column) {
            ColumnType type = column.type();
            words(column.name(), type.sql(), type.stored(), type.precision(), type.scale(), type.zone());
            list(type.parts(), this::column);
            word(type.collation());
            word(column.nullable());
            source(column.source());
            list(Stream.ofNullable(column.copy()).toList(), this::source);
        }

        /** A default that is no single value is not kept. */
        void value(@Nullable Object value) {
            ScalarType type = ScalarType.of(value);
            word(type);
            if (type != null) {
                word(type.format(requireNonNull(value)));
            }
        }

        void source(ColumnSource source) {
            if (source instanceof ColumnSource.OwnKey key) {
                words("key", key.located());
            } else if (source instanceof ColumnSource.Parent parent) {
                words("parent", parent.kind(), parent.located());
            } else if (source instanceof ColumnSource.StoredProperty property) {
                word("property");
                list(property.path(), this::word);
                value(property.whenMissing());
                words(property.keepsNull(), property.queryable());
            } else if (source instanceof ColumnSource.Element element) {
                word("element");
                list(element.path(), this::word);
                value(element.whenNull());
            } else if (source instanceof ColumnSource.ElementPosition position) {
                words("position", position.first());
            } else if (source instanceof ColumnSource.Mark mark) {
                word("mark");
                value(mark.whenPresent());
            } else if (source instanceof ColumnSource.Constant constant) {
                word("constant");
                value(constant.value());
            } else if (source instanceof ColumnSource.IdPart id) {
                word("id");
                source(id.reference());
                words(id.format().kind(), id.format().describe(), id.part());
            } else if (source instanceof ColumnSource.TargetValue followed) {
                word("followed");
                source(followed.reference());
                word(followed.located());
                source(followed.inTarget());
            } else {
                word("class");
                list(new TreeMap<>(((ColumnSource.ByClass) source).sources()).entrySet(), entry -> {
                    word(entry.getKey());
                    source(entry.getValue());
                });
            }
        }
    }

    private record NoteReader(Iterator<String> words) {
        <T> @Nullable T optional(Function<String, T> parser) {
            String word = words.next();
            return word.equals(NULL)
                    ? null
                    : parser.apply(word.replace("%t", NULL).replace("%s", " ").replace("%p", "%"));
        }

        String word() {
            return requireNonNull(optional(word -> word));
        }

        int number() {
            return Integer.parseInt(word());
        }

        boolean flag() {
            return Boolean.parseBoolean(word());
        }

        <T> List<T> list(Supplier<T> each) {
            List<T> elements = new ArrayList<>();
            for (int left = number(); left > 0; left--) {
                elements.add(each.get());
            }
            return List.copyOf(elements);
        }

        EntityTable table() {
            return new EntityTable(
                    word(),
                    word(),
                    new TableRows(word(), flag(), list(this::word), list(this::word), word(), list(this::source)),
                    list(this::column),
                    list(this::number),
                    list(() -> list(this::number)));
        }

        TableColumn column() {
            return new TableColumn(
                    word(),
                    new ColumnType(
                            SqlType.valueOf(word()),
                            optional(ScalarType::valueOf),
                            number(),
                            number(),
                            optional(ZoneId::of),
                            list(this::column),
                            Collation.valueOf(word())),
                    flag(),
                    source(),
                    list(this::source).stream().findFirst().orElse(null));
        }

        @Nullable
        Object value() {
            ScalarType type = optional(ScalarType::valueOf);
            return type == null ? null : type.parse(word());
        }

        ColumnSource source() {
            String sort = word();
            return switch (sort) {
                case "key" -> new ColumnSource.OwnKey(flag());
                case "parent" -> new ColumnSource.Parent(optional(word -> word), flag());
                case "property" -> new ColumnSource.StoredProperty(list(this::word), value(), flag(), flag());
                case "element" -> new ColumnSource.Element(list(this::word), value());
                case "position" -> new ColumnSource.ElementPosition(number());
                case "mark" -> new ColumnSource.Mark(value());
                case "constant" -> new ColumnSource.Constant(value());
                case "id" -> new ColumnSource.IdPart(source(), KeyFormat.parse(word(), word()), number());
                case "followed" -> new ColumnSource.TargetValue(source(), flag(), source());
                case "class" ->
                    new ColumnSource.ByClass(list(() -> Map.entry(word(), source())).stream()
                            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
                default ->
                    throw new DatastoreException("The catalog's note " + NAME + " is damaged at '" + sort
                            + "'. Start the application, which writes it anew.");
            };
        }
    }
}
