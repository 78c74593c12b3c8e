package dev.kindred.internal.hibernate.tables;

import dev.kindred.internal.ddl.TableDefinition.DefinedColumn;
import dev.kindred.internal.model.BasicCodec;
import jakarta.persistence.PersistenceException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.temporal.ChronoField;
import java.util.stream.Stream;
import org.hibernate.engine.jdbc.Size;
import org.hibernate.mapping.Column;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.ValueBinder;
import org.hibernate.type.descriptor.ValueExtractor;
import org.hibernate.type.descriptor.WrapperOptions;
import org.jspecify.annotations.Nullable;

/** Reads and binds one real column in stored values. Attribute converters take no part, so what they wrote is copied as it is. */
final class ColumnBinding {
    final DefinedColumn defined;
    /** As plain Hibernate would define it. */
    final Column expected;

    final Size size;
    /** What stands for its value in an INSERT. */
    final String parameter;

    final boolean isJson;
    final boolean isText;
    private final BasicCodec codec;
    private final org.hibernate.type.descriptor.java.JavaType<?> javaType;
    private final ValueExtractor<?> extractor;
    private final ValueBinder<Object> binder;
    private final WrapperOptions options;

    @SuppressWarnings("unchecked") // the codec gives values of the column's type
    ColumnBinding(DefinedColumn defined, Column expected, BasicCodec codec, PlainUnit plain, WrapperOptions options) {
        this.defined = defined;
        this.expected = expected;
        this.codec = codec;
        this.options = options;
        JdbcMapping type = typesOf(expected.getValue().getType(), plain)
                .toList()
                .get(Math.max(0, expected.getValue().getSelectables().indexOf(expected)));
        this.javaType = type.getJdbcJavaType();
        this.extractor = type.getJdbcValueExtractor();
        this.binder = (ValueBinder<Object>) type.getJdbcValueBinder();
        this.isJson = type.getJdbcType().isJson() || type.getJdbcType().getDefaultSqlTypeCode() == SqlTypes.JSON_ARRAY;
        this.isText = !isJson && type.getJdbcJavaType().getJavaTypeClass() == String.class;
        this.size = expected.getColumnSize(options.getDialect(), plain.metadata);
        this.parameter = type.getJdbcType().wrapWriteExpression("?", size, options.getDialect());
    }

    /** One for each column. Hibernate's own getSelectableType is off by one in a composite key. */
    private static Stream<JdbcMapping> typesOf(org.hibernate.type.Type type, PlainUnit plain) {
        if (type instanceof org.hibernate.type.EntityType reference) {
            return typesOf(reference.getIdentifierOrUniqueKeyType(plain.metadata), plain);
        }
        if (type instanceof org.hibernate.type.CompositeType composite) {
            return Stream.of(composite.getSubtypes()).flatMap(part -> typesOf(part, plain));
        }
        return type instanceof JdbcMapping column ? Stream.of(column) : Stream.empty();
    }

    @Nullable
    Object read(ResultSet row, int position) throws SQLException {
        try {
            Object stored = codec.toStored().apply(extractor.extract(row, position, options));
            // A position or a discriminator has no attribute, and so no codec of its own.
            return stored instanceof Integer || stored instanceof Short
                    ? (Object) ((Number) stored).longValue()
                    : stored instanceof Character ? stored.toString() : stored;
        } catch (RuntimeException e) {
            throw new PersistenceException(
                    "The column " + defined.name() + " has a value that its attribute cannot hold (" + e
                            + "). Correct the value or the attribute's type.",
                    e);
        }
    }

    void bind(PreparedStatement statement, int position, @Nullable Object stored) throws SQLException {
        Object value = stored == null ? null : codec.toDomain().apply(stored);
        binder.bind(
                statement,
                value == null || javaType.isInstance(value) ? value : javaType.wrap(value, options),
                position,
                options);
    }

    /** A value without the fractions of a second that the column cannot hold, and that each database would round in its own way. */
    @Nullable
    Object truncated(@Nullable Object stored) {
        if (stored instanceof java.time.temporal.Temporal time && time.isSupported(ChronoField.NANO_OF_SECOND)) {
            long unit = (long) Math.pow(10, 9 - Math.min(9, defined.scale()));
            return time.with(ChronoField.NANO_OF_SECOND, time.get(ChronoField.NANO_OF_SECOND) / unit * unit);
        }
        return stored;
    }

    boolean isPadded() {
        return defined.type() == Types.CHAR || defined.type() == Types.NCHAR;
    }
}
