package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.table.ColumnType;
import dev.kindred.datastore.internal.table.SqlType;
import dev.kindred.datastore.internal.table.TableColumn;
import dev.kindred.internal.model.BasicCodec;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.engine.jdbc.Size;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.type.BasicPluralType;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;

/** Gives each column the type that Hibernate's DDL for H2 has, but wide enough for all that can be stored. */
record ColumnTypes(MetadataImplementor metadata, SessionFactoryImplementor factory) {
    /** @param definition null for the field of a document */
    ColumnType of(ColumnValue value, org.hibernate.mapping.@Nullable Column definition) {
        BasicCodec codec = value.codec();
        if (codec == null) {
            return ColumnType.document(value.fields().stream()
                    .map(field -> new TableColumn(
                            field.selectable().getSelectableName(), of(field, null), true, field.source()))
                    .toList());
        }
        JdbcMapping mapping = value.selectable().getJdbcMapping();
        if (codec.storedType() == List.class) {
            ColumnType list = ColumnType.arrayOf(
                    mapping instanceof BasicPluralType<?, ?> array
                            ? of(
                                    array.getElementType(),
                                    BasicCodecs.of(array.getElementType(), factory)
                                            .storedType(),
                                    null)
                            : ColumnType.of(SqlType.VARCHAR, null));
            return mapping.getJdbcType().isJson() ? ColumnType.document(list.parts()) : list;
        }
        return of(mapping, codec.storedType(), definition).collated(value.collation());
    }

    ColumnType of(JdbcMapping mapping, Class<?> storedType, org.hibernate.mapping.@Nullable Column definition) {
        ScalarType stored = Stream.of(ScalarType.values())
                .filter(type -> type.javaType() == storedType)
                .findFirst()
                .orElse(null);
        SqlType sql = sqlType(mapping, stored);
        if (sql == SqlType.NUMERIC && definition != null) {
            Size size = definition.getColumnSize(factory.getJdbcServices().getDialect(), metadata);
            return new ColumnType(
                    sql,
                    stored,
                    Objects.requireNonNullElse(size.getPrecision(), 0),
                    Objects.requireNonNullElse(size.getScale(), 0),
                    null,
                    List.of());
        }
        return new ColumnType(sql, stored, 0, 0, zoneOf(mapping.getJdbcType().getDefaultSqlTypeCode()), List.of());
    }

    /** The zone in which Hibernate binds and reads a time. */
    private @Nullable ZoneId zoneOf(int code) {
        TimeZone configured = factory.getSessionFactoryOptions().getJdbcTimeZone();
        return configured != null && (code == SqlTypes.TIMESTAMP || code == SqlTypes.TIME)
                ? configured.toZoneId()
                : null;
    }

    private static SqlType sqlType(JdbcMapping mapping, @Nullable ScalarType stored) {
        if (mapping.getJdbcJavaType().getJavaTypeClass() == Character.class) {
            return SqlType.CHAR;
        }
        // A time is stored as itself, whatever a custom type would make of it.
        if (stored != null
                && java.time.temporal.Temporal.class.isAssignableFrom(stored.javaType())
                && mapping.getJdbcType().isNumber()) {
            return ColumnType.of(stored).sql();
        }
        return switch (mapping.getJdbcType().getDdlTypeCode()) {
            case SqlTypes.BOOLEAN, SqlTypes.BIT -> SqlType.BOOLEAN;
            case SqlTypes.TINYINT -> SqlType.TINYINT;
            case SqlTypes.SMALLINT -> SqlType.SMALLINT;
            case SqlTypes.INTEGER -> SqlType.INTEGER;
            case SqlTypes.BIGINT -> SqlType.BIGINT;
            case SqlTypes.REAL, SqlTypes.FLOAT, SqlTypes.DOUBLE ->
                mapping.getJdbcJavaType().getJavaTypeClass() == Float.class ? SqlType.REAL : SqlType.DOUBLE;
            case SqlTypes.NUMERIC, SqlTypes.DECIMAL -> SqlType.NUMERIC;
            case SqlTypes.DATE -> SqlType.DATE;
            case SqlTypes.TIME -> SqlType.TIME;
            case SqlTypes.TIMESTAMP -> SqlType.TIMESTAMP;
            case SqlTypes.JSON -> SqlType.JSON;
            case SqlTypes.CHAR, SqlTypes.NCHAR, SqlTypes.VARCHAR, SqlTypes.NVARCHAR -> SqlType.VARCHAR;
            case SqlTypes.BINARY, SqlTypes.VARBINARY -> SqlType.VARBINARY;
            default -> stored == null ? SqlType.VARCHAR : ColumnType.of(stored).sql();
        };
    }
}
