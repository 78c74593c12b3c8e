package dev.kindred.internal.hibernate.query;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockRequest;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.query.compile.LockTargets;
import dev.kindred.internal.plan.ExecutionState;
import dev.kindred.internal.plan.LockedSources;
import dev.kindred.internal.work.UnitOfWork;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads the rows of a SELECT that has a pessimistic mode, as they are once their entities are locked. */
final class LockingSelect {
    private final LockTargets targets;
    private final LockRequest request;
    private final UnitOfWork work;
    private final Mapping mapping;

    private record Found(List<Object[]> rows, Set<Key> references) {}

    LockingSelect(LockTargets targets, LockRequest request, UnitOfWork work, Mapping mapping) {
        this.targets = targets;
        this.request = request;
        this.work = work;
        this.mapping = mapping;
    }

    /** @param read runs the plan in a state, as often as it takes */
    List<Object[]> rows(Supplier<ExecutionState> start, Function<ExecutionState, List<Object[]>> read) {
        Isolation isolation = LockedSources.isolationFor(work.transaction().isolation(), request);
        return work.locks()
                .lockFound(
                        request,
                        eligible -> {
                            Set<Key> references = new HashSet<>();
                            ExecutionState state = start.get();
                            state.lock(new LockedSources(
                                    targets.slots(),
                                    eligible,
                                    isolation,
                                    targets.outputs().isEmpty() ? references::add : unused -> {}));
                            List<Object[]> rows = new ArrayList<>(read.apply(state));
                            // An entity that is selected through a reference has no source that could have left it out.
                            Map<Key, Key> keys = work.locate(
                                    rows.stream().flatMap(this::referencesIn).toList());
                            rows.removeIf(row -> !referencesIn(row)
                                    .map(keys::get)
                                    .filter(Objects::nonNull)
                                    .allMatch(eligible));
                            rows.stream().flatMap(this::referencesIn).forEach(references::add);
                            return new Found(rows, references);
                        },
                        Found::references)
                .rows();
    }

    private Stream<Key> referencesIn(Object[] row) {
        return targets.outputs().stream()
                .map(output -> row[output])
                .filter(Objects::nonNull)
                .map(held -> held instanceof Entity entity
                        ? mapping.of(entity).model().kind().referenceTo(entity.key())
                        : (Key) held);
    }
}
