package dev.kindred.internal.ddl;

import java.util.Locale;

/** A table, view or sequence, spelt as its database has it. */
public record TableName(Product product, String schema, String name, String type) {
    public boolean isView() {
        return type.contains("VIEW");
    }

    boolean isSequence() {
        return type.equals("SEQUENCE");
    }
    /** As a statement names it. */
    public String sql() {
        return product.quoted(schema) + "." + product.quoted(name);
    }
    /** The statement that takes the table out of the application's sight. */
    public String rename() {
        String suffix = "_before_kindred";
        String next = name.substring(0, Math.min(name.length(), 63 - suffix.length()))
                + (name.equals(name.toUpperCase(Locale.ROOT)) ? suffix.toUpperCase(Locale.ROOT) : suffix);
        return "ALTER TABLE " + sql() + " RENAME TO " + (product == Product.MYSQL ? product.quoted(schema) + "." : "")
                + product.quoted(next) + ";";
    }

    @Override
    public String toString() {
        return name;
    }
}
