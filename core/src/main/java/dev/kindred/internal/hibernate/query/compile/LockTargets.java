package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.Select;
import dev.kindred.internal.plan.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a SELECT locks under a pessimistic mode: the entities among its results or, if it selects none, those that its
 * results come from.
 *
 * @param slots the sources of those entities
 * @param outputs the outputs of {@code select} that give them; none if its rows cannot tell, so that all that the sources give is locked
 * @param select null for a set operation
 */
public record LockTargets(
        Set<Integer> slots, List<Integer> outputs, @Nullable Select select) {
    static LockTargets of(@Nullable Select select, List<CompiledSelect.Output> selected) {
        List<Integer> entities = IntStream.range(0, selected.size())
                .filter(i -> selected.get(i).model() instanceof ValueModel.Reference)
                .boxed()
                .toList();
        if (select == null) {
            if (entities.isEmpty()) {
                throw Unsupported.anywhere(
                        "a pessimistic lock on a set operation that selects no entity",
                        "Select the entities, or lock in a query of its own.");
            }
            return new LockTargets(Set.of(), entities, null);
        }
        if (!entities.isEmpty()) {
            return new LockTargets(
                    entities.stream()
                            .map(select.outputs()::get)
                            .filter(output -> output instanceof Access.Slot || output instanceof Access.ReferenceAccess)
                            .map(output -> ((Access) output).slot())
                            .collect(Collectors.toSet()),
                    entities,
                    select);
        }
        List<Source.Entities> sources = select.from().sources().stream()
                .filter(Source.Entities.class::isInstance)
                .map(Source.Entities.class::cast)
                .toList();
        Set<Integer> slots = sources.stream().map(Source.Entities::slot).collect(Collectors.toSet());
        if (select.grouping() != null || select.distinct() != null) {
            return new LockTargets(slots, List.of(), select);
        }
        List<Expr> all = new ArrayList<>(select.outputs());
        sources.forEach(source ->
                all.add(new Access.ReferenceAccess(source.slot(), source.type().kind())));
        return new LockTargets(
                slots,
                IntStream.range(select.outputs().size(), all.size()).boxed().toList(),
                new Select(select.from(), null, all, null, select.orderAndLimit()));
    }
}
