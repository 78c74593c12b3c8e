package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.internal.codec.OrderedValueReader;
import dev.kindred.datastore.internal.codec.ValueType;
import dev.kindred.datastore.internal.index.IndexColumns;
import dev.kindred.datastore.spi.Row;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An index whose entries hold all that a query reads of an entity, so that the entity can stay unread. An entry does not
 * tell a value's type, so this takes properties that have only ever held one value of one type.
 *
 * @param names for each column, its property if the query reads that
 */
record CoveringIndex(IndexSource source, @Nullable String[] names, ValueType[] types) {
    /** Null if the entries lack one of the properties, or may differ from the entities in one. */
    static @Nullable CoveringIndex of(IndexSource source, Set<String> properties, Mode mode) {
        List<Sort> columns = source.columns();
        @Nullable String[] names = new String[columns.size()];
        ValueType[] types = new ValueType[columns.size()];
        for (String name : properties) {
            int column = Math.max(columns.indexOf(Sort.asc(name)), columns.indexOf(Sort.desc(name)));
            PropertyInfo property = column < 0 ? null : source.kind().property(name);
            ValueType type = property == null || !isFaithful(property, mode) ? null : property.onlyType();
            if (type == null || !OrderedValueReader.reads(type)) {
                return null;
            }
            names[column] = name;
            types[column] = type;
        }
        return source.index() == null ? null : new CoveringIndex(source, names, types);
    }

    /** Strict mode must not see the entries that a declared index has for missing and unindexed values. */
    private static boolean isFaithful(PropertyInfo property, Mode mode) {
        return !property.has(PropertyInfo.MULTIPLE)
                && !property.name().contains(".")
                && !property.convertsNumbers()
                && !(mode.seesIndexedValuesOnly()
                        && (property.has(PropertyInfo.MISSING | PropertyInfo.UNINDEXED)
                                || property.defaultValue() != null));
    }

    /** The part of an entity that its entry holds; null if the entry has only the start of some long value. */
    @Nullable
    Entity partOf(Key key, Row entry) {
        Entity.Builder part = Entity.builder(key);
        int offset = source.prefix().length;
        for (int column = 0; column < names.length; column++) {
            int end = offset + (entry.value()[column] & 0xFF);
            String name = names[column];
            byte[] held = Arrays.copyOfRange(entry.key(), offset, end);
            if (IndexColumns.isCut(held)) {
                return null;
            }
            if (name != null) {
                byte[] encoding =
                        Order.directed(held, source.columns().get(column).descending());
                part.set(name, OrderedValueReader.read(encoding, types[column]));
            }
            offset = end;
        }
        return part.build();
    }
}
