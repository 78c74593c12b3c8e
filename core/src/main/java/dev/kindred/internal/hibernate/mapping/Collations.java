package dev.kindred.internal.hibernate.mapping;

import dev.kindred.annotations.IgnoreCase;
import dev.kindred.datastore.Collation;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.rules.ColumnDefinition;
import org.hibernate.annotations.Collate;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.jspecify.annotations.Nullable;

/** Reads how an attribute's text compares. What is said nearest to it counts: by its column, what holds it, its class, or the unit. */
public final class Collations {
    /** The setting for all of a unit's text. */
    public static final String SETTING = "kindred.collation";

    private Collations() {}

    static Collation ofUnit(SessionFactoryImplementor factory, Refusals refusals) {
        Object name = factory.getProperties().get(SETTING);
        try {
            return name == null ? Collation.BINARY : Collation.named(name.toString());
        } catch (IllegalArgumentException e) {
            refusals.accept(SETTING + ": " + e.getMessage());
            return Collation.BINARY;
        }
    }

    static Collation ofClass(@Nullable Class<?> type, Collation outer) {
        IgnoreCase mark = type == null ? null : type.getAnnotation(IgnoreCase.class);
        return mark != null ? of(mark) : type == null ? outer : ofClass(type.getSuperclass(), outer);
    }

    private static Collation of(IgnoreCase mark) {
        return mark.accents() ? Collation.IGNORE_CASE_AND_ACCENTS : Collation.IGNORE_CASE;
    }

    /** Null unless the attribute's own annotations say. */
    static @Nullable Collation stated(String where, Annotations annotations) {
        IgnoreCase mark = annotations.get(IgnoreCase.class);
        Collate collate = annotations.get(Collate.class);
        return mark != null ? of(mark) : collate == null ? null : named(where, collate.value());
    }

    private static Collation named(String where, String name) {
        try {
            return Collation.named(name);
        } catch (IllegalArgumentException e) {
            throw new BootException(where + " " + ColumnDefinition.unknownCollation(name), e);
        }
    }

    /** Of an id that is one attribute. Nobody spells a generated one in another way, so only its own counts. */
    static Collation ofId(
            AttributeContext context,
            String name,
            Annotations annotations,
            DeclaredColumn column,
            JdbcMapping type,
            BasicCodec codec,
            boolean generated) {
        return of(
                context.describe(name),
                generated ? Collation.BINARY : context.collation(),
                annotations,
                column,
                type,
                codec);
    }

    /** Of any other basic attribute, or of the basic elements or keys of a collection. */
    static Collation of(
            AttributeContext context,
            String name,
            Annotations annotations,
            DeclaredColumn column,
            JdbcMapping type,
            BasicCodec codec) {
        boolean exact = context.part() == AttributeContext.Part.ID
                && context.entity().kind().isSubselect();
        return of(
                context.describe(name),
                exact ? Collation.BINARY : context.collation(),
                annotations,
                column,
                type,
                codec);
    }

    private static Collation of(
            String where,
            Collation outer,
            Annotations annotations,
            DeclaredColumn column,
            JdbcMapping type,
            BasicCodec codec) {
        // Two tenants whose names differ in case are two tenants.
        if (annotations.has(org.hibernate.annotations.TenantId.class)) {
            return Collation.BINARY;
        }
        String inSql = column.definition().collation();
        Collation stated = stated(where, annotations);
        Collation own = stated == null && inSql != null ? named(where, inSql) : stated;
        if (codec.element() != null) {
            // An array's column has no collation, so only its own counts.
            return own != null && codec.element().storedType() == String.class ? own : Collation.BINARY;
        }
        boolean text = codec.storedType() == String.class && !type.getJdbcType().isJson();
        return !text ? Collation.BINARY : own != null ? own : outer;
    }
}
