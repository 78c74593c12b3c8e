package dev.kindred.internal.hibernate.boot;

import dev.kindred.datastore.Key;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.type.descriptor.java.AbstractClassJavaType;
import org.hibernate.type.descriptor.jdbc.JdbcType;
import org.hibernate.type.descriptor.jdbc.JdbcTypeIndicators;
import org.hibernate.type.descriptor.jdbc.VarcharJdbcType;
import org.jspecify.annotations.Nullable;

/** Lets a {@link Key} be an id or an attribute. */
final class KeyJavaType extends AbstractClassJavaType<Key> {
    private static final long serialVersionUID = 1;

    KeyJavaType() {
        super(Key.class);
    }

    @Override
    public JdbcType getRecommendedJdbcType(JdbcTypeIndicators indicators) {
        return VarcharJdbcType.INSTANCE;
    }

    @Override
    public String toString(Key key) {
        return key.toString();
    }

    @Override
    public <X> @Nullable X unwrap(@Nullable Key key, Class<X> type, WrapperOptions options) {
        return key == null ? null : type.cast(type == String.class ? key.toWebSafe() : key);
    }

    @Override
    public <X> @Nullable Key wrap(@Nullable X value, WrapperOptions options) {
        if (value == null || value instanceof Key) {
            return (Key) value;
        }
        if (value instanceof String text) {
            return Key.fromWebSafe(text);
        }
        throw unknownWrap(value.getClass());
    }
}
