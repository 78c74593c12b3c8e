package dev.kindred.internal.hibernate.mapping;

import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ColumnRules;
import dev.kindred.internal.rules.ColumnDefinition;
import dev.kindred.internal.rules.ColumnDefinition.Expression;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.hibernate.exception.DataException;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.jspecify.annotations.Nullable;

/** Reads the rules of one basic column, as far as they apply where the column stands. */
final class ColumnRulesReader {
    private final String where;
    private final ColumnDefinition sql;
    private final BasicCodec codec;
    private final @Nullable UnaryOperator<Object> fit;

    ColumnRulesReader(String where, DeclaredColumn column, JdbcMapping type, BasicCodec codec) {
        this.where = where;
        this.sql = column.definition();
        this.codec = codec;
        this.fit = new ColumnSizes(where, column).of(type);
    }

    /** An id has to stay what the application finds it by, so it is checked but not rounded. It takes no default. */
    ColumnRules ofId() {
        UnaryOperator<Object> size = fit;
        return size == null
                ? ColumnRules.NONE
                : new ColumnRules(
                        value -> {
                            Object unused = size.apply(value);
                            return value;
                        },
                        null,
                        null);
    }

    /** A version has to stay what Hibernate compares it with. */
    ColumnRules ofVersion() {
        return new ColumnRules(null, values(sql.byDefault()), null);
    }

    ColumnRules ofAttribute() {
        refuseIf(
                sql.key(),
                "is declared as a key or counter in its column's SQL, but is not the id. Remove the clause.");
        return fit == null && sql.byDefault() == null && sql.onUpdate() == null
                ? ColumnRules.NONE
                : new ColumnRules(fit, values(sql.byDefault()), values(sql.onUpdate()));
    }

    /** Elements are not inserted or updated one by one, so nothing tells when a column would be omitted. */
    ColumnRules inElement(boolean insertable) {
        refuseIf(
                sql.onUpdate() != null || (!insertable && sql.byDefault() != null),
                "lies in a collection, and takes its value from an SQL default. Initialize the field instead.");
        return ofAttribute();
    }

    /** What an entity that was stored without the property reads as: a literal default, as after adding the column. */
    @Nullable
    Object whenMissing() {
        Expression given = sql.byDefault();
        Supplier<Object> values =
                given == null || given.form() == ColumnDefinition.DefaultForm.CALL ? null : values(given);
        return values == null ? null : values.get();
    }

    private @Nullable Supplier<Object> values(@Nullable Expression expression) {
        if (expression == null) {
            return null;
        }
        try {
            Supplier<Object> given = SqlDefaults.of(expression, codec);
            Supplier<Object> fitted = () -> fit == null ? given.get() : fit.apply(given.get());
            Object unused = fitted.get();
            return fitted;
        } catch (IllegalArgumentException e) {
            throw new BootException(where + " " + e.getMessage(), e);
        } catch (DataException e) {
            throw new BootException(where + " has an SQL default that does not fit its column. Correct one.", e);
        }
    }

    private void refuseIf(boolean refused, String fault) {
        if (refused) {
            throw new BootException(where + " " + fault);
        }
    }
}
