package dev.kindred.datastore.internal.sql;

import java.math.BigDecimal;
import java.sql.Connection;
import java.util.List;
import java.util.Locale;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;

/** The commonest of MySQL's functions that H2 lacks, apart from those for times and JSON. */
public final class MySqlFunctions {
    private MySqlFunctions() {}

    public static int isnull(Value value) {
        return value instanceof ValueNull ? 1 : 0;
    }

    public static int field(Connection connection, Value wanted, Value... values) {
        SessionLocal session = (SessionLocal) ((JdbcConnection) connection).getSession();
        for (int i = 0; i < values.length && !(wanted instanceof ValueNull); i++) {
            if (session.areEqual(wanted, values[i])) {
                return i + 1;
            }
        }
        return 0;
    }

    public static @Nullable Integer findInSet(@Nullable String wanted, @Nullable String set) {
        if (wanted == null || set == null) {
            return null;
        }
        return set.isEmpty() ? 0 : SqlFunctions.split(set, ",").indexOf(wanted) + 1;
    }

    public static @Nullable String substringIndex(@Nullable String text, @Nullable String separator, int count) {
        if (text == null || separator == null) {
            return null;
        }
        List<String> parts = separator.isEmpty() ? List.of() : SqlFunctions.split(text, separator);
        int taken = (int) Math.min(parts.size(), Math.abs((long) count));
        return String.join(
                separator, count >= 0 ? parts.subList(0, taken) : parts.subList(parts.size() - taken, parts.size()));
    }

    public static @Nullable String format(@Nullable BigDecimal number, int decimals) {
        return number == null
                ? null
                : String.format(Locale.US, "%,." + Math.max(0, Math.min(30, decimals)) + "f", number);
    }
}
