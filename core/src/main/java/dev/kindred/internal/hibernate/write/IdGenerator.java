package dev.kindred.internal.hibernate.write;

import static java.util.Objects.requireNonNull;

import dev.kindred.annotations.WebSafeKey;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.table.IdForm;
import dev.kindred.internal.hibernate.compat.Internals;
import dev.kindred.internal.hibernate.mapping.BootException;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.session.Failures;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.model.IdScheme;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.work.Tenancy;
import jakarta.persistence.PersistenceException;
import java.io.Serializable;
import java.lang.reflect.AnnotatedElement;
import java.util.EnumSet;
import java.util.List;
import org.hibernate.boot.model.relational.SqlStringGenerationContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.EventTypeSets;
import org.hibernate.generator.Generator;
import org.hibernate.id.BulkInsertionCapableIdentifierGenerator;
import org.hibernate.id.IdentifierGenerator;
import org.hibernate.id.IdentityGenerator;
import org.hibernate.id.IncrementGenerator;
import org.hibernate.id.NativeGenerator;
import org.hibernate.id.PersistentIdentifierGenerator;
import org.hibernate.id.enhanced.SequenceStyleGenerator;
import org.hibernate.id.enhanced.TableGenerator;
import org.hibernate.mapping.RootClass;
import org.hibernate.mapping.SimpleValue;
import org.jspecify.annotations.Nullable;

/** Takes the place of sequences, tables and identity columns: ids come from the datastore's counter for the kind. */
public final class IdGenerator implements IdentifierGenerator, BulkInsertionCapableIdentifierGenerator {
    private static final long serialVersionUID = 1;

    private final Generator standard;
    private final Unit unit;
    private final String entityName;
    private final Class<?> idType;
    private final long firstId;

    private IdGenerator(Generator standard, Unit unit, String entityName, Class<?> idType) {
        this.standard = standard;
        this.unit = unit;
        this.entityName = entityName;
        this.idType = idType;
        this.firstId = standard instanceof SequenceStyleGenerator sequence
                ? sequence.getDatabaseStructure().getInitialValue()
                : standard instanceof TableGenerator table ? table.getInitialValue() : 1;
    }

    /** The generator to use for one that Hibernate has made: itself, unless it needs a database. */
    public static Generator replacing(Generator standard, Unit unit, RootClass root, SimpleValue id) {
        Class<?> type = id.getType().getReturnedClass();
        boolean needsDatabase = standard.generatedOnExecution()
                || standard instanceof PersistentIdentifierGenerator
                || standard instanceof IncrementGenerator
                || standard instanceof NativeGenerator;
        boolean webSafe = root.getIdentifierProperty() != null
                && root.getIdentifierProperty().getGetter(root.getMappedClass()).getMember()
                        instanceof AnnotatedElement member
                && member.isAnnotationPresent(WebSafeKey.class);
        if (!needsDatabase && !webSafe) {
            return standard;
        }
        IdGenerator counting = new IdGenerator(standard, unit, root.getEntityName(), type);
        for (Class<?> base : List.of(SequenceStyleGenerator.class, TableGenerator.class)) {
            if (base.isInstance(standard) && standard.getClass() != base) {
                return counting.supplying(base);
            }
        }
        if (type != Key.class && type != String.class && !Number.class.isAssignableFrom(type)) {
            throw new BootException(
                    "The id of %s is a %s, which cannot be counted. Use a number or a Key, or GenerationType.UUID."
                            .formatted(root.getJpaEntityName(), type.getSimpleName()));
        }
        return counting;
    }

    /** Keeps an application's subclass, which may format the number or prefer an assigned id, and gives it its numbers. */
    private Generator supplying(Class<?> base) {
        try {
            Internals.supplyNumbers(standard, base, this::nextAs);
            return standard;
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw new BootException(
                    standard.getClass().getName()
                            + " needs a database. Use @GeneratedValue, or a generator that needs none.",
                    e);
        }
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return EventTypeSets.INSERT_ONLY;
    }

    @Override
    public boolean allowAssignedIdentifiers() {
        return standard.allowAssignedIdentifiers();
    }

    @Override
    public Object generate(SharedSessionContractImplementor session, Object entity) {
        return generate(session, entity, null, EventType.INSERT);
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session, Object entity, @Nullable Object current, EventType event) {
        // Throws once the transaction's timeout has passed, as asking a database for an id would.
        session.getJdbcCoordinator().determineRemainingTransactionTimeOutPeriod();
        if (standard instanceof IdentityGenerator) {
            SessionWork.of(session)
                    .owners()
                    .insertWhenCascadeEnds(unit.model(entityName).kind());
            // An application's subclass may leave only some ids to the identity column.
            if (standard instanceof BeforeExecutionGenerator own && !own.generatedOnExecution(entity, session)) {
                return own.generate(session, entity, current, event);
            }
        }
        KindModel kind = unit.model(entityName).kind();
        Tenancy tenancy = SessionWork.of(session).tenancy();
        if (kind.ids().form() != IdForm.KEY) {
            return SessionWork.of(session).translating(() -> nextAs(idType, tenancy));
        }
        Key parent = SessionWork.of(session).owners().keyOfOwner(entity, session);
        Key key = SessionWork.of(session)
                .translating(() -> tenancy.shown(unit.datastore()
                        .allocateIdForInsert(
                                tenancy.stored(Key.incomplete(kind.name()).withParent(parent)))));
        return idType == Key.class ? key : key.toWebSafe();
    }

    /** A table gives a new id to a row that has null. */
    @Override
    public String determineBulkInsertionIdentifierGenerationSelectFragment(SqlStringGenerationContext context) {
        return "null";
    }

    /** The name of the sequence that this stands in for, if it is one. */
    public @Nullable String sequence() {
        return standard instanceof SequenceStyleGenerator sequence
                ? sequence.getDatabaseStructure()
                        .getPhysicalName()
                        .getObjectName()
                        .getText()
                : null;
    }

    /** The next number, whatever the id's type makes of it. */
    public long nextNumber(Tenancy tenancy) {
        return Failures.translating(
                unit,
                () -> next(
                        unit.datastore(),
                        tenancy.stored(
                                Key.incomplete(unit.model(entityName).kind().name()))));
    }

    /** A new id in its stored form, for an INSERT that gives none. */
    public Object nextStored(Tenancy tenancy) {
        IdScheme ids = unit.model(entityName).kind().ids();
        return ids.form() == IdForm.KEY
                ? Key.of(ids.kind(), nextNumber(tenancy))
                : requireNonNull(ids.parts().get(0).toStored().apply(nextAs(idType, tenancy)));
    }

    private Serializable nextAs(Class<?> type) {
        return nextAs(type, Tenancy.NONE);
    }

    /** @param tenancy tells among whose entities the id has to be free */
    private Serializable nextAs(Class<?> type, Tenancy tenancy) {
        ClassBinding binding = unit.mapping().of(entityName);
        KindModel kind = binding.model().kind();
        long id = nextNumber(tenancy);
        if (type == String.class) {
            return Long.toString(id);
        }
        SessionFactoryImplementor factory = binding.persister().getFactory();
        Number number = (Number) factory.getTypeConfiguration()
                .getJavaTypeRegistry()
                .getDescriptor(type)
                .wrap(id, factory.getWrapperOptions());
        if (number.longValue() != id) {
            throw new PersistenceException(
                    "The ids of " + kind + " have outgrown " + type.getSimpleName() + ". Make the id a Long.");
        }
        return number;
    }

    private long next(Datastore datastore, Key incomplete) {
        long id = datastore.allocateIdForInsert(incomplete).id();
        if (id < firstId) {
            datastore.allocateIdsThrough(incomplete.kind(), firstId - 1);
            return datastore.allocateIdForInsert(incomplete).id();
        }
        return id;
    }
}
