package dev.kindred.internal.hibernate.session;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.sql.SqlMode;
import dev.kindred.internal.evolution.ClassRenames;
import dev.kindred.internal.evolution.Evolution;
import dev.kindred.internal.hibernate.mapping.BootException;
import dev.kindred.internal.hibernate.mapping.BootMapping;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.mapping.Refusals;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.TableMapping;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.service.Service;
import org.hibernate.service.spi.Stoppable;
import org.jspecify.annotations.Nullable;

/** One persistence unit's mapping and datastore. The store is opened only once the mapping has proved sound. */
public final class Unit implements Service, Stoppable {
    private static final long serialVersionUID = 1;

    private final transient Supplier<Datastore> opener;
    private final transient Supplier<@Nullable DataSource> dataSource;
    private final boolean mayMove;
    private final transient Refusals refusals;
    private transient @Nullable Runnable queryCheck;
    private transient @Nullable BootMapping boot;
    private transient @Nullable SessionFactoryImplementor factory;
    private transient volatile @Nullable Mapping mapping;
    private transient volatile @Nullable Datastore datastore;
    private transient volatile @Nullable UnitTables tables;
    private transient @Nullable SqlMode sqlMode;
    private final transient ThreadTransactions transactions = new ThreadTransactions();
    private final transient List<Consumer<SessionFactoryImplementor>> awaitingStart = new ArrayList<>();
    private volatile boolean started;
    private volatile @Nullable String unusable;

    /**
     * @param dataSource gives the application's, if the unit has one
     * @param mayMove whether stored entities may be moved to where the mapping looks for them
     */
    public Unit(
            Supplier<Datastore> opener, Supplier<@Nullable DataSource> dataSource, boolean mayMove, Refusals refusals) {
        this.dataSource = dataSource;
        this.refusals = refusals;
        this.opener = opener;
        this.mayMove = mayMove;
    }

    public static Unit of(SessionFactoryImplementor factory) {
        Unit unit = factory.getServiceRegistry().requireService(Unit.class);
        if (unit.factory == null) {
            unit.factory = factory;
        }
        return unit;
    }

    public void prepare(BootMapping bootMapping) {
        if (boot != null) {
            throw new BootException("A Kindred unit's service registry builds one factory. Build another registry.");
        }
        boot = bootMapping;
    }

    public boolean hasTenantNamespaces() {
        return Tenants.areNamespaces(requireNonNull(factory).getProperties());
    }

    public Refusals refusals() {
        return refusals;
    }

    /** Adds the check of the named queries to {@link #verify}. */
    public void checkQueriesBy(Runnable check) {
        queryCheck = check;
    }

    /** Throws all that is wrong with the unit's settings, mapping and named queries. */
    public synchronized void verify() {
        if (factory != null) {
            refusals.attempt(this::mapping);
        }
        if (queryCheck != null) {
            refusals.attempt(queryCheck);
            queryCheck = null;
        }
        refusals.throwIfAny();
    }

    public boolean isStarted() {
        return started;
    }

    public Mapping mapping() {
        Mapping known = mapping;
        return known != null ? known : readMapping();
    }

    private synchronized Mapping readMapping() {
        Mapping read = mapping != null
                ? mapping
                : Mapping.read(requireNonNull(boot), requireNonNull(factory), () -> tables().engine());
        mapping = read;
        return read;
    }

    public ClassModel model(String entityName) {
        return mapping().of(entityName).model();
    }

    public EntityPersister persister(ClassModel model) {
        return mapping().of(model).persister();
    }

    /** Without this, it is that of the database which the store lies in. */
    public void setSqlMode(SqlMode mode) {
        sqlMode = mode;
    }

    public ThreadTransactions transactions() {
        return transactions;
    }

    public UnitTables tables() {
        UnitTables known = tables;
        return known != null ? known : openTables();
    }

    private synchronized UnitTables openTables() {
        datastore();
        UnitTables opened = tables != null ? tables : new UnitTables(mapping(), requireNonNull(sqlMode));
        tables = opened;
        return opened;
    }

    /** Has all use of the store fail with a message; null ends that. */
    public void refuseUse(@Nullable String reason) {
        unusable = reason;
    }

    public Datastore datastore() {
        String reason = unusable;
        if (reason != null) {
            throw new PersistenceException(reason);
        }
        return store();
    }

    /** The datastore, even while its use is refused. */
    public Datastore store() {
        Datastore known = datastore;
        return known != null ? known : open();
    }

    /** Where the application's tables are: in the unit's data source, or else beside the store. */
    public Optional<DataSource> database() {
        return Optional.ofNullable(dataSource.get()).or(store()::dataSource);
    }

    private synchronized Datastore open() {
        verify();
        Datastore opened = datastore;
        if (opened == null) {
            opened = opener.get();
            datastore = opened;
            // Later, every connection may be in the hands of a transaction that waits for this.
            sqlMode = sqlMode == null ? SqlMode.of(opened) : sqlMode;
            followRenamedClasses(opened);
        }
        return opened;
    }

    /** Only the store can tell that a class was renamed, and its kind is a part of the whole model. */
    private void followRenamedClasses(Datastore opened) {
        if (boot != null && factory != null) {
            Map<String, String> storedNames = ClassRenames.find(opened, boot.tables());
            if (!storedNames.isEmpty()) {
                mapping = Mapping.read(boot.storedAs(storedNames), factory, () -> tables().engine());
                refusals.throwIfAny();
            }
        }
    }

    /** Declares the unit's kinds, unless the store holds entities whose keys were made by other rules. */
    public void start(Supplier<List<Query>> namedQueries, UnaryOperator<KindSchema> additions) {
        datastore();
        mapping().sql().verify(refusals);
        refusals.throwIfAny();
        try {
            Evolution.start(
                    datastore(),
                    mapping().kinds(),
                    mapping().schemas().stream().map(additions).toList(),
                    mayMove);
            declareIndexesFor(namedQueries.get());
            started = true;
        } catch (DatastoreException | IllegalArgumentException e) {
            throw new BootException(String.valueOf(e.getMessage()), e);
        }
        awaitingStart.forEach(this::onceStarted);
        awaitingStart.clear();
    }

    /** Runs work that needs the unit's kinds to be declared. Hibernate's schema actions come before that. */
    public void onceStarted(Consumer<SessionFactoryImplementor> work) {
        if (started) {
            work.accept(requireNonNull(factory));
        } else {
            awaitingStart.add(work);
        }
    }

    /** Strict mode leaves that to the application, which has to know the indexes that it needs. */
    public void declareIndexesFor(List<Query> queries) {
        if (!queries.isEmpty() && !datastore().settings().mode().limitsQueries()) {
            datastore().declareFor(queries);
        }
    }

    /** Deletes the classes' entities; a drop also retracts whatever other versions of the mapping have declared. */
    public void empty(List<TableMapping> classes, boolean drop) {
        unusable = drop ? null : unusable;
        Map<String, String> storedNames = ClassRenames.find(datastore(), classes);
        List<String> kinds = classes.stream()
                .filter(TableMapping::isRoot)
                .map(root -> storedNames.getOrDefault(root.name(), root.storedName()))
                .toList();
        datastore().truncate(kinds);
        if (drop) {
            datastore()
                    .retract(datastore().kinds().stream()
                            .filter(kind -> kinds.contains(kind.kind()))
                            .toList());
            if (started) {
                Evolution.start(datastore(), mapping().kinds(), mapping().schemas(), false);
            }
        }
    }

    @Override
    public synchronized void stop() {
        if (tables != null) {
            tables.engine().close();
        }
        if (datastore != null) {
            datastore.close();
        }
    }
}
