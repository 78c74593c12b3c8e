package dev.kindred;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Retry;
import dev.kindred.internal.evolution.Evolution;
import dev.kindred.internal.hibernate.session.Failures;
import dev.kindred.internal.hibernate.session.NewInstances;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.sql.EntityDataSource;
import dev.kindred.internal.hibernate.tables.TableExport;
import dev.kindred.internal.hibernate.tables.TableImport;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceConfiguration;
import jakarta.persistence.PersistenceException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens a store as an {@link EntityManagerFactory}, and runs transactions that retry. */
public final class Kindred {
    /** The property that names the store: {@code kindred:file:DIR}, {@code kindred:mem:NAME} or a {@code jdbc:} URL. */
    public static final String URL = "kindred.url";

    private static final String ENTITY_LIST = "META-INF/kindred/entities";

    private Kindred() {}

    /** Opens a store for the given classes or, if none are given, for those that the annotation processor listed. */
    public static EntityManagerFactory open(String url, Class<?>... classes) {
        return open(url, Map.of(), classes);
    }

    /** Like {@link #open(String, Class...)}, with properties as they would stand in {@code persistence.xml}. */
    public static EntityManagerFactory open(String url, Map<String, ?> properties, Class<?>... classes) {
        PersistenceConfiguration configuration = new PersistenceConfiguration("kindred")
                .provider(KindredPersistenceProvider.class.getName())
                .properties(properties)
                .property(URL, url);
        (classes.length > 0 ? List.of(classes) : listedClasses()).forEach(configuration::managedClass);
        return requireNonNull(new KindredPersistenceProvider().createEntityManagerFactory(configuration));
    }

    /**
     * Moves stored entities to where these classes look for them, after a change of ownership or of an id's type. Stop the
     * application first. A move that is interrupted goes on when it is called again.
     */
    public static void moveData(String url, Class<?>... classes) {
        open(url, Map.of(Evolution.MOVE_DATA, true), classes).close();
    }

    /** Copies the tables that the factory's classes map into its store, from one snapshot, and compares both sides. It never changes the tables, and runs no callback. The factory refuses other work meanwhile. An import that is interrupted goes on when it is called again, and kinds that have been imported are passed over.
     *
     * @throws TableCopy.Stopped if the tables have something that the mapping lacks, so that results would change or data be lost */
    public static TableCopy.Report importTables(EntityManagerFactory factory, DataSource source) {
        return importTables(factory, source, TableCopy.Options.DEFAULTS);
    }

    public static TableCopy.Report importTables(
            EntityManagerFactory factory, DataSource source, TableCopy.Options options) {
        return TableImport.run(factory, source, options);
    }

    /** Creates the tables that plain Hibernate would for the factory's classes, fills them from one snapshot of the store, and compares both sides. None of the tables may exist yet. */
    public static TableCopy.Report exportTables(EntityManagerFactory factory, DataSource target) {
        return exportTables(factory, target, TableCopy.Options.DEFAULTS);
    }

    public static TableCopy.Report exportTables(
            EntityManagerFactory factory, DataSource target, TableCopy.Options options) {
        return TableExport.run(factory, target, options);
    }

    private static List<Class<?>> listedClasses() {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        List<Class<?>> classes = new ArrayList<>();
        try {
            for (URL list : Collections.list(loader.getResources(ENTITY_LIST))) {
                try (InputStream in = list.openStream()) {
                    for (String name :
                            new String(in.readAllBytes(), UTF_8).lines().toList()) {
                        classes.add(Class.forName(name, false, loader));
                    }
                }
            }
        } catch (IOException | ClassNotFoundException e) {
            throw new PersistenceException(
                    "The entity list " + ENTITY_LIST + " is out of date (" + e + "). Rebuild.", e);
        }
        if (classes.isEmpty()) {
            throw new PersistenceException(
                    "No entity classes are listed. Pass them to Kindred.open, or compile them with kindred-processor.");
        }
        return classes;
    }

    /**
     * Runs work in a new entity manager and transaction, and commits. If another transaction changed what this one
     * read, and in no other case, the work is run again after a short random wait, up to {@code kindred.attempts} times.
     * The instances that a failed attempt persisted are new again for the next. Work that keeps losing takes locks.
     */
    public static <T extends @Nullable Object> T transact(
            EntityManagerFactory factory, Function<EntityManager, T> work) {
        int attempts = factory.unwrap(Datastore.class).settings().attempts();
        Losses losses = new Losses();
        return Retry.onConflict(attempts, Kindred::isConflict, () -> attempt(factory, work, losses));
    }

    /** The conflicts of the attempts so far. */
    private static final class Losses {
        int count;

        @Nullable
        ConflictException last;
    }

    private static <T extends @Nullable Object> T attempt(
            EntityManagerFactory factory, Function<EntityManager, T> work, Losses losses) {
        AtomicReference<@Nullable NewInstances> persisted = new AtomicReference<>();
        try {
            return factory.callInTransaction(manager -> {
                persisted.set(SessionWork.behind(manager).expectRetry());
                if (losses.last != null) {
                    SessionWork.behind(manager).prepareRetry(losses.last, losses.count);
                }
                return work.apply(manager);
            });
        } catch (RuntimeException e) {
            // The conflict may also have come from the native API, or from another transaction.
            losses.last = Failures.conflictIn(e).orElse(null);
            losses.count++;
            NewInstances instances = persisted.get();
            if (instances != null && isConflict(e)) {
                instances.reset();
            }
            throw e;
        }
    }

    /** {@link #transact} for work without a result. */
    public static void runInTransaction(EntityManagerFactory factory, Consumer<EntityManager> work) {
        transact(factory, manager -> {
            work.accept(manager);
            return true;
        });
    }

    /**
     * For a framework that retries transactions itself. If the manager's current transaction fails in a conflict, the
     * instances that it persists from now on are new again, as under {@link #transact}.
     */
    public static void expectRetry(EntityManager manager) {
        SessionWork.behind(manager).expectRetry();
    }

    /** For a framework that suspends transactions. While the condition holds, {@link #sql} does not join the manager's current one. */
    public static void suspendWhile(EntityManager manager, BooleanSupplier suspended) {
        SessionWork.behind(manager).suspendWhile(suspended);
    }

    /** Makes the transaction that the manager has just begun refuse every write. */
    public static void refuseWrites(EntityManager manager) {
        SessionWork.behind(manager).refuseWrites();
    }

    /** Sets the level of the transaction that the manager has begun, for its reads from now on. */
    public static void setIsolation(EntityManager manager, Isolation level) {
        SessionWork.behind(manager).setIsolation(level);
    }

    /** Whether a failure comes from a conflict, so that running the whole transaction again may succeed. */
    public static boolean isConflict(Throwable failure) {
        return Failures.isConflict(failure);
    }

    /**
     * The unit's entities as SQL tables, for libraries such as JdbcTemplate and jOOQ. A statement joins the transaction that
     * its thread has under way in one of the factory's entity managers, and sees what has been flushed.
     */
    public static DataSource sql(EntityManagerFactory factory) {
        return new EntityDataSource(factory);
    }
}
