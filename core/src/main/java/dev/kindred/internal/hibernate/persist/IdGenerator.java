package dev.kindred.internal.hibernate.persist;

import dev.kindred.annotations.WebSafeKey;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.BootException;
import dev.kindred.internal.model.IdScheme;
import dev.kindred.internal.model.KindModel;
import jakarta.persistence.PersistenceException;
import java.util.EnumSet;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.EventTypeSets;
import org.hibernate.generator.Generator;
import org.hibernate.id.IdentityGenerator;
import org.hibernate.id.IncrementGenerator;
import org.hibernate.id.PersistentIdentifierGenerator;
import org.hibernate.id.enhanced.SequenceStyleGenerator;
import org.hibernate.id.enhanced.TableGenerator;
import org.hibernate.mapping.RootClass;
import org.hibernate.mapping.SimpleValue;
import org.jspecify.annotations.Nullable;

/** Takes the place of sequences, tables and identity columns: ids come from the datastore's counter for the kind. */
public final class IdGenerator implements BeforeExecutionGenerator {
    private static final long serialVersionUID = 1;

    private final String entityName;
    private final Class<?> idType;
    private final long firstId;

    private final boolean identity;

    private IdGenerator(String entityName, Class<?> idType, long firstId, boolean identity) {
        this.identity = identity;
        this.entityName = entityName;
        this.idType = idType;
        this.firstId = firstId;
    }

    /** The generator to use for one that Hibernate has made: itself, unless it needs a database. */
    public static Generator replacing(Generator standard, RootClass root, SimpleValue id) {
        Class<?> type = id.getType().getReturnedClass();
        boolean needsDatabase = standard.generatedOnExecution()
                || standard instanceof PersistentIdentifierGenerator
                || standard instanceof IncrementGenerator
                || standard instanceof org.hibernate.id.NativeGenerator;
        boolean webSafe = root.getIdentifierProperty() != null
                && root.getIdentifierProperty().getGetter(root.getMappedClass()).getMember()
                        instanceof java.lang.reflect.AnnotatedElement member
                && member.isAnnotationPresent(WebSafeKey.class);
        if (!needsDatabase && !webSafe) {
            return standard;
        }
        if (type != Key.class && type != String.class && !Number.class.isAssignableFrom(type)) {
            throw new BootException(
                    "The id of %s is a %s, which cannot be counted. Use a number or a Key, or GenerationType.UUID."
                            .formatted(root.getJpaEntityName(), type.getSimpleName()));
        }
        long first = standard instanceof SequenceStyleGenerator sequence
                ? sequence.getDatabaseStructure().getInitialValue()
                : standard instanceof TableGenerator table ? table.getInitialValue() : 1;
        return new IdGenerator(root.getEntityName(), type, first, standard instanceof IdentityGenerator);
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return EventTypeSets.INSERT_ONLY;
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session, Object entity, @Nullable Object current, EventType event) {
        Unit unit = SessionWork.of(session).unit();
        KindModel kind = unit.model(entityName).kind();
        if (identity) {
            SessionWork.of(session).owners().insertWhenCascadeEnds();
        }
        Key incomplete = Key.incomplete(kind.name());
        if (kind.ids().form() == IdScheme.Form.KEY) {
            Key parent = SessionWork.of(session).owners().keyOfOwner(entity, session);
            Key key = Failures.translating(() -> unit.datastore().allocateIdForInsert(incomplete.withParent(parent)));
            return idType == Key.class ? key : key.toWebSafe();
        }
        long id = Failures.translating(() -> next(unit.datastore(), incomplete));
        if (idType == String.class) {
            return Long.toString(id);
        }
        Number number = (Number) session.getFactory()
                .getTypeConfiguration()
                .getJavaTypeRegistry()
                .getDescriptor(idType)
                .wrap(id, session);
        if (number.longValue() != id) {
            throw new PersistenceException(
                    "The ids of " + kind + " have outgrown " + idType.getSimpleName() + ". Make the id a Long.");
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
