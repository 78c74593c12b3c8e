package dev.kindred.internal.hibernate.sql;

import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.hibernate.write.IdGenerator;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.work.Tenancy;
import jakarta.persistence.PersistenceException;
import java.util.LinkedHashMap;
import java.util.Map;

/** The sequences and identity columns that SQL names. Each stands for the id counters of the kinds that use it. */
record Sequences(Unit unit) {
    private Map<KindModel, IdGenerator> using(String name) {
        Map<KindModel, IdGenerator> found = new LinkedHashMap<>();
        for (KindModel kind : unit.mapping().kinds().values()) {
            if (unit.persister(kind.root()).getGenerator() instanceof IdGenerator counter
                    && plain(name).equalsIgnoreCase(counter.sequence())) {
                found.put(kind, counter);
            }
        }
        if (found.isEmpty()) {
            throw new PersistenceException("No entity takes its ids from the sequence " + name
                    + ", and Kindred has no others. Use a DenseSequence.");
        }
        return found;
    }

    private static String plain(String name) {
        return name.substring(name.lastIndexOf('.') + 1).replaceAll("[\"`]", "");
    }

    /** A number that none of the kinds will generate. */
    long next(String name, Tenancy tenancy) {
        Map<KindModel, IdGenerator> kinds = using(name);
        long next = kinds.values().stream()
                .mapToLong(counter -> counter.nextNumber(tenancy))
                .max()
                .orElseThrow();
        if (kinds.size() > 1) {
            kinds.keySet().forEach(kind -> unit.datastore().allocateIdsThrough(kind.name(), next));
        }
        return next;
    }

    /** Has ids go on from a number, unless they are past it. */
    void restartSequence(String name, long first) {
        using(name).keySet().forEach(kind -> restart(kind, first));
    }

    void restartIdentity(String table, long first) {
        restart(
                unit.mapping().tables().stream()
                        .filter(each -> each.table().name().equalsIgnoreCase(plain(table)))
                        .findFirst()
                        .orElseThrow(() -> new PersistenceException("There is no table " + table + "."))
                        .model()
                        .type()
                        .kind(),
                first);
    }

    private void restart(KindModel kind, long first) {
        if (first > 1) {
            unit.datastore().allocateIdsThrough(kind.name(), first - 1);
        }
    }
}
