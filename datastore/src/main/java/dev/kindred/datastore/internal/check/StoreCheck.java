package dev.kindred.datastore.internal.check;

import dev.kindred.datastore.Checker;
import dev.kindred.datastore.Checker.Fault;
import dev.kindred.datastore.Checker.Problem;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.spi.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of the checker: what it has found, and the repairs that wait for a commit. */
public final class StoreCheck {
    private static final int REPAIRS_PER_COMMIT = 200;

    private final Catalogs catalogs;
    private final boolean repairs;
    private final List<Problem> problems = new ArrayList<>();
    private final List<Problem> pending = new ArrayList<>();
    private Batch batch = new Batch();
    private long found;
    private long repaired;

    private StoreCheck(Catalogs catalogs, boolean repairs) {
        this.catalogs = catalogs;
        this.repairs = repairs;
    }

    public static Checker.Report run(Catalogs catalogs, boolean repairs) {
        StoreCheck check = new StoreCheck(catalogs, repairs);
        long entities;
        try (View view = catalogs.view()) {
            EntityPass pass = new EntityPass(view, check);
            entities = pass.run();
            check.commitRepairs();
            if (check.repaired == 0) {
                new RowPass(view, check, pass.confirmed).run();
                check.commitRepairs();
                return check.result(entities);
            }
        }
        // The first view lacks the repairs.
        try (View view = catalogs.view()) {
            new RowPass(view, check, new RowCounts()).run();
            check.commitRepairs();
        }
        return check.result(entities);
    }

    private Checker.Report result(long entities) {
        return new Checker.Report(entities, found, repaired, List.copyOf(problems));
    }

    void report(Fault fault, @Nullable Key key, String message) {
        add(new Problem(fault, key, message, false));
    }

    /** Reports a problem that {@code repair} mends, as long as the catalog and the entity stay as the view shows them. */
    void reportRepairable(Fault fault, View view, @Nullable Key key, String message, Consumer<Batch> repair) {
        if (!repairs) {
            report(fault, key, message);
            return;
        }
        view.exactCatalog().guard(batch);
        byte[] headRow = key == null ? null : view.catalog().headRow(key);
        if (headRow != null) {
            byte[] head = view.snapshot().get(headRow);
            batch.expect(headRow, head == null ? null : Arrays.copyOf(head, Math.min(head.length, Long.BYTES)));
        }
        repair.accept(batch);
        pending.add(new Problem(fault, key, message, false));
        if (pending.size() == REPAIRS_PER_COMMIT) {
            commitRepairs();
        }
    }

    /** Whether a repair that waits has written the row. */
    boolean isBeingRepaired(byte[] row) {
        return batch.writes().containsKey(row);
    }

    private void commitRepairs() {
        boolean made = !pending.isEmpty() && catalogs.store().commit(batch);
        pending.forEach(problem -> add(new Problem(problem.fault(), problem.key(), problem.message(), made)));
        pending.clear();
        batch = new Batch();
    }

    private void add(Problem problem) {
        found++;
        repaired += problem.repaired() ? 1 : 0;
        if (problems.size() < Checker.LISTED_PROBLEMS) {
            problems.add(problem);
        }
    }

    static String hex(byte[] row) {
        return HexFormat.of().formatHex(row);
    }
}
