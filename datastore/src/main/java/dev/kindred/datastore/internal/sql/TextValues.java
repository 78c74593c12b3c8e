package dev.kindred.datastore.internal.sql;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.h2.message.DbException;
import org.h2.value.Value;
import org.h2.value.ValueVarchar;

/**
 * Makes H2's values of text without its two caches. They hash and compare every text, which is a sixth of a read by key,
 * and save nothing on rows that last for one statement.
 */
final class TextValues {
    private static final MethodHandle NEW = constructor();

    private TextValues() {}

    private static MethodHandle constructor() {
        try {
            return MethodHandles.privateLookupIn(ValueVarchar.class, MethodHandles.lookup())
                    .findConstructor(ValueVarchar.class, MethodType.methodType(void.class, String.class));
        } catch (ReflectiveOperationException e) {
            throw SqlErrors.otherVersion(e);
        }
    }

    static Value of(String text) {
        try {
            return (ValueVarchar) NEW.invokeExact(text);
        } catch (Throwable e) {
            throw DbException.convert(e);
        }
    }
}
