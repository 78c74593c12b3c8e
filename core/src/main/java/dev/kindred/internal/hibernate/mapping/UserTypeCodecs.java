package dev.kindred.internal.hibernate.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindred.internal.model.BasicCodec;
import jakarta.persistence.PersistenceException;
import java.util.Arrays;
import java.util.Set;
import java.util.UUID;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.type.CustomType;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.type.descriptor.java.JavaType;
import org.hibernate.type.descriptor.java.StringJavaType;
import org.hibernate.type.descriptor.jdbc.JdbcType;
import org.hibernate.usertype.UserType;
import org.jspecify.annotations.Nullable;

/** Stores a value of a {@link UserType} as what it would bind to its column. */
final class UserTypeCodecs {
    /** Columns that only a driver knows. Types bind text to them, as for JSON or PostgreSQL's enums, or else a UUID. */
    private static final Set<Integer> OF_THE_DRIVER =
            Set.of(SqlTypes.OTHER, SqlTypes.JAVA_OBJECT, SqlTypes.JSON, SqlTypes.NAMED_ENUM, SqlTypes.INET);

    private UserTypeCodecs() {}

    /** Throws {@link IllegalArgumentException} if its column has no stored form. */
    @SuppressWarnings("unchecked") // each type is given its own values only
    static BasicCodec of(CustomType<?> type, SessionFactoryImplementor factory) {
        WrapperOptions options = new SessionlessOptions(factory);
        int code = type.getUserType().getSqlType();
        boolean ofTheDriver = OF_THE_DRIVER.contains(code);
        JdbcType column = factory.getTypeConfiguration()
                .getJdbcTypeRegistry()
                .findDescriptor(
                        !ofTheDriver ? code : type.getReturnedClass() == UUID.class ? SqlTypes.UUID : SqlTypes.VARCHAR);
        JavaType<Object> columnType = column == null ? null : CustomTypeCodecs.columnType(column, options);
        if (column == null || columnType == null) {
            throw new IllegalArgumentException(
                    "its UserType has the SQL type " + code + ", which is no text, number, time or bytes");
        }
        BasicCodec plain = BasicCodecs.plain(columnType, column, options);
        JdbcValues values = new JdbcValues(
                (JavaType<Object>) type.getJavaTypeDescriptor(),
                type.getJdbcType(),
                ofTheDriver && plain.storedType() == String.class
                        ? (JavaType<Object>) (JavaType<?>) new DriverText()
                        : columnType,
                options);
        return new BasicCodec(
                plain.storedType(),
                value -> plain.toStored().apply(values.toColumn(value)),
                stored -> values.fromColumn(plain.toDomain().apply(stored)));
    }

    /** Text in all the forms in which types hand it to such a column, or ask for it. */
    private static final class DriverText extends StringJavaType {
        private static final long serialVersionUID = 1;

        @Override
        public <X> @Nullable String wrap(@Nullable X value, WrapperOptions options) {
            if (value instanceof byte[] bytes) {
                String text = new String(bytes, UTF_8);
                if (!Arrays.equals(text.getBytes(UTF_8), bytes)) {
                    throw new PersistenceException(
                            "A UserType binds bytes that are no text. Give it the SQL type VARBINARY.");
                }
                return text;
            }
            if (value instanceof Enum<?> constant) {
                return constant.name();
            }
            return value instanceof UUID
                            || (value != null && value.getClass().getName().equals("org.postgresql.util.PGobject"))
                    ? value.toString()
                    : super.wrap(value, options);
        }

        @Override
        public <X> X unwrap(String value, Class<X> type, WrapperOptions options) {
            return type == byte[].class ? type.cast(value.getBytes(UTF_8)) : super.unwrap(value, type, options);
        }
    }
}
