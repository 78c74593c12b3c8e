package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.fragment.Fragment;
import dev.kindred.internal.fragment.RowConditions;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.RemovedElements;
import dev.kindred.internal.model.SoftDeletion;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.BooleanExpr;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.rules.StoredNames;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import org.hibernate.annotations.SoftDeleteType;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.SoftDeleteMapping;
import org.jspecify.annotations.Nullable;

/** Reads {@code @SoftDelete}. Its column becomes a hidden attribute, with an index like any other. */
final class SoftDeletes {
    private SoftDeletes() {}

    static void add(ClassBinding binding, ColumnTable columns, SessionFactoryImplementor factory) {
        SoftDeleteMapping column = binding.persister().getSoftDeleteMapping();
        if (column != null && binding.model().superclass() == null) {
            SoftDeletion deletion = read(column, factory);
            binding.model().kind().setSoftDeletion(deletion);
            columns.addHidden(binding.model(), deletion.flag(), column);
        }
    }

    static SoftDeletion read(SoftDeleteMapping column, SessionFactoryImplementor factory) {
        BasicCodec codec = BasicCodecs.of(column.getJdbcMapping(), factory);
        boolean stamped = column.getSoftDeleteStrategy() == SoftDeleteType.TIMESTAMP;
        Object present = stamped ? null : codec.toStored().apply(false);
        String name = StoredNames.unquoted(column.getColumnName());
        return new SoftDeletion(
                new Attribute(
                        name,
                        new Link.ByProperty(name),
                        new ValueModel.Basic(codec, present),
                        null,
                        EnumSet.of(Attribute.Trait.INDEXED, Attribute.Trait.INSERTABLE, Attribute.Trait.UPDATABLE)),
                () -> requireNonNull(
                        codec.toStored().apply(stamped ? Instant.now().truncatedTo(ChronoUnit.MICROS) : true)));
    }

    /** Null unless the collection has soft deletion, and its owner keeps it. */
    static @Nullable RemovedElements removed(Mapping.CollectionBinding binding) {
        SoftDeleteMapping column = binding.persister().getAttributeMapping().getSoftDeleteMapping();
        String property = Attribute.dottedProperty(binding.path());
        return column == null || property == null
                ? null
                : new RemovedElements(
                        StoredNames.hidden(property) + "$removed",
                        binding.plural(),
                        read(column, binding.persister().getFactory()));
    }

    /** That the entities of a kind are not marked as deleted. */
    static RowConditions notDeleted(KindModel kind) {
        SoftDeletion deletion = kind.softDeletion();
        if (deletion == null) {
            return RowConditions.NONE;
        }
        Object present = deletion.present();
        Fragment condition = row -> {
            Expr flag = new Access.PropertyAccess(row.entity(), kind, List.of(deletion.flag()));
            return present == null ? new BooleanExpr.IsNull(flag) : BooleanExpr.equal(flag, new Constant(present));
        };
        return new RowConditions(List.of(condition), List.of());
    }
}
