package dev.kindred.internal.hibernate.tables;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kindred.TableCopy;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.internal.collect.Enums;
import dev.kindred.internal.ddl.SqlDatabase;
import dev.kindred.internal.ddl.TableName;
import dev.kindred.internal.hibernate.compat.Internals;
import dev.kindred.internal.hibernate.mapping.BootException;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.model.KindModel;
import jakarta.persistence.PersistenceException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.hibernate.engine.spi.SessionFactoryImplementor;

/** Keeps a unit from starting beside rows that it would miss, and imports them where it is told to.
 *
 * <p>Only a kind that is new to the store, or whose import has not finished, is ever imported at boot. So the setting may stay, and what the application has deleted since does not come back. */
public final class TablesAtBoot {
    static final String TABLES = "kindred.tables";
    static final String ANYWAY = "kindred.import_anyway";
    /** How long an import of another process's may stand still before this one goes on with it. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private enum Choice {
        REFUSE,
        IMPORT,
        IGNORE
    }

    private final SessionFactoryImplementor factory;
    private final Unit unit;
    private final Choice choice;
    /** The kinds that are new, or whose import has not finished. */
    private final Set<String> open = new TreeSet<>();

    private final Map<String, ImportState> states;
    private final Map<String, List<TableName>> tables = new TreeMap<>();
    private final Set<String> withRows = new TreeSet<>();
    private boolean inMemory;

    private TablesAtBoot(SessionFactoryImplementor factory) {
        this.factory = factory;
        this.unit = Unit.of(factory);
        this.choice = choiceIn(factory);
        List<KindSchema> stored = unit.store().kinds();
        this.states = ImportState.allIn(stored);
        open.addAll(unit.mapping().kinds().keySet());
        for (KindSchema kind : stored) {
            ImportState state = states.get(kind.kind());
            if (state != ImportState.IMPORTING
                    && open.contains(kind.kind())
                    && (state != null
                            || kind.keyRule() != null
                            || TableImport.hasEntities(unit.store(), kind.kind()))) {
                open.remove(kind.kind());
            }
        }
    }

    private static Choice choiceIn(SessionFactoryImplementor factory) {
        String text = String.valueOf(UnitSources.of(factory).settings.getOrDefault(TABLES, "refuse"))
                .strip();
        return Enums.named(Choice.class, text)
                .orElseThrow(() -> new BootException(TABLES + " is '" + text + "'. Use refuse, import or ignore."));
    }

    static boolean goesOnAnyway(SessionFactoryImplementor factory) {
        return Internals.flag(UnitSources.of(factory).settings, ANYWAY, false);
    }

    /** Starts a unit, with an import if one is due.
     *
     * @param declare declares the unit's kinds with some additions, after which they are no longer new */
    public static void start(SessionFactoryImplementor factory, Consumer<UnaryOperator<KindSchema>> declare) {
        try {
            while (true) {
                try {
                    new TablesAtBoot(factory).start(declare);
                    return;
                } catch (ImportCheckpoint.TakenOver e) {
                    awaitOtherImport(Unit.of(factory));
                }
            }
        } catch (TableCopy.Stopped | BootException e) {
            throw e;
        } catch (PersistenceException | DatastoreException e) {
            throw new BootException(String.valueOf(e.getMessage()), e);
        }
    }

    private void start(Consumer<UnaryOperator<KindSchema>> declare) {
        DataSource source = unit.database().orElse(null);
        boolean unfinished = open.stream().anyMatch(states::containsKey);
        unit.refuseUse(null);
        if (source != null && choice != Choice.IGNORE) {
            look(source);
        }
        List<String> waiting = open.stream()
                .filter(kind -> withRows.contains(kind) || (states.containsKey(kind) && tables.containsKey(kind)))
                .toList();
        if (source != null && !waiting.isEmpty()) {
            if (choice == Choice.REFUSE && !inMemory) {
                throw new BootException(unfinished ? TableImport.UNFINISHED : refusal(waiting));
            }
            TableImport.run(
                    factory,
                    source,
                    open,
                    TableCopy.Options.DEFAULTS.withAnyway(inMemory || goesOnAnyway(factory)),
                    begun -> declare.accept(
                            kind -> begun.contains(kind.kind()) ? ImportState.IMPORTING.notedIn(kind) : kind));
            return;
        }
        declare.accept(kind -> source != null && choice == Choice.IGNORE && !states.containsKey(kind.kind())
                ? ImportState.IGNORED.notedIn(kind)
                : kind);

        if (unfinished) {
            unit.refuseUse(TableImport.UNFINISHED);
        }
        warn();
    }

    private String refusal(List<String> kinds) {
        return "These tables have rows, and their entities are new to the store, which would start without them: %s. To copy them in, start once with %s=import. To leave them where they are, set %2$s=ignore."
                .formatted(
                        kinds.stream()
                                .flatMap(kind -> requireNonNull(tables.get(kind)).stream())
                                .map(TableName::name)
                                .collect(joining(", ")),
                        TABLES);
    }

    /** Finds the entities' own tables. A collection's has no rows without them. */
    private void look(DataSource source) {
        try (SqlDatabase database = SqlDatabase.open(source)) {
            if (database == null) {
                return;
            }
            inMemory = database.isInMemory();
            for (KindModel kind : unit.mapping().kinds().values()) {
                if (states.get(kind.name()) != ImportState.IGNORED) {
                    for (org.hibernate.mapping.Table table : tablesOf(kind)) {
                        TableName found = database.find(
                                        PlainUnit.schemaOf(factory, table.getCatalog(), table.getSchema()),
                                        table.getName())
                                .filter(name -> !name.name()
                                        .equalsIgnoreCase(
                                                unit.store().settings().table()))
                                .orElse(null);
                        if (found != null) {
                            tables.computeIfAbsent(kind.name(), unused -> new ArrayList<>())
                                    .add(found);
                            if (database.hasRows(found)) {
                                withRows.add(kind.name());
                            }
                        }
                    }
                }
            }
        } catch (SQLException e) {
            if (!open.isEmpty()) {
                throw new BootException(
                        "Kindred cannot see whether the database has rows for " + String.join(", ", open) + ": "
                                + e.getMessage() + " To start without them, set " + TABLES + "=ignore.",
                        e);
            }
            CopyProgress.LOG.log(System.Logger.Level.DEBUG, "The entities' old tables cannot be looked for", e);
        }
    }

    private List<org.hibernate.mapping.Table> tablesOf(KindModel kind) {
        return kind.classes().stream()
                .map(type -> UnitSources.of(factory)
                        .metadata()
                        .getEntityBinding(unit.persister(type).getEntityName())
                        .getTable())
                .filter(org.hibernate.mapping.Table::isPhysicalTable)
                .distinct()
                .toList();
    }

    private void warn() {
        List<String> imported = new ArrayList<>();
        List<String> missed = new ArrayList<>();
        tables.forEach((kind, names) -> {
            if (states.get(kind) == ImportState.IMPORTED) {
                names.stream()
                        .filter(name -> !inMemory && !name.isView())
                        .map(TableName::rename)
                        .forEach(imported::add);
            } else if (withRows.contains(kind)) {
                names.stream().map(TableName::name).forEach(missed::add);
            }
        });
        if (!imported.isEmpty()) {
            CopyProgress.LOG.log(
                    System.Logger.Level.WARNING,
                    "Tables that were imported still stand. They no longer change, and what SQL writes to them reaches no entity. So that nothing uses them unnoticed, run:\n"
                            + String.join("\n", imported));
        }
        if (!missed.isEmpty()) {
            CopyProgress.LOG.log(
                    System.Logger.Level.WARNING,
                    "These tables have rows that are not among the entities, since the store had their kinds first: "
                            + String.join(", ", missed)
                            + ". Kindred.importTables copies them into kinds that are empty, and " + TABLES
                            + "=ignore ends this warning.");
        }
    }

    private static void awaitOtherImport(Unit unit) {
        CopyProgress.LOG.log(
                System.Logger.Level.INFO, "Another process is importing the tables, and this one waits for it.");
        long pulse = ImportCheckpoint.pulseIn(unit.store());
        long since = System.nanoTime();
        while (pulse != 0 && System.nanoTime() - since < PATIENCE.toNanos()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
            if (Thread.currentThread().isInterrupted()) {
                throw new ImportCheckpoint.TakenOver();
            }
            long next = ImportCheckpoint.pulseIn(unit.store());
            since = next == pulse ? since : System.nanoTime();
            pulse = next;
        }
    }

    static boolean hasRows(SessionFactoryImplementor factory, DataSource source, Set<String> kinds) {
        TablesAtBoot boot = new TablesAtBoot(factory);
        boot.look(source);
        return !Collections.disjoint(kinds, boot.withRows);
    }

    static boolean ignoresTables(SessionFactoryImplementor factory) {
        return choiceIn(factory) == Choice.IGNORE;
    }
}
