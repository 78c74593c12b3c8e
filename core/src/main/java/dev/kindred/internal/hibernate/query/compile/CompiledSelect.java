package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Plan;
import dev.kindred.internal.plan.Planner;
import dev.kindred.internal.plan.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.query.sqm.tree.select.SqmJpaCompoundSelection;
import org.hibernate.query.sqm.tree.select.SqmSelectStatement;
import org.hibernate.query.sqm.tree.select.SqmSelectableNode;
import org.jspecify.annotations.Nullable;

/** A SELECT statement, ready for any number of runs in any session. */
public final class CompiledSelect {
    private final StatementLayout layout;
    private final Selects.QueryPart part;
    private final List<Output> outputs = new ArrayList<>();
    private final List<ResultShape> shapes;
    private final List<FilteredFetch> filteredFetches;
    private final List<Integer> resultKey;
    private volatile @Nullable Plan paged;
    private volatile @Nullable LockingPlan locking;

    /** A plan whose rows also tell what to lock. */
    public record LockingPlan(Plan plan, LockTargets targets) {}

    /** One selected value. */
    public record Output(ValueModel model, Class<?> javaType, List<Fetch> fetches) {}

    public CompiledSelect(SqmSelectStatement<?> statement, SessionFactoryImplementor factory, Types types) {
        Compilation compilation = new Compilation(factory, types);
        SelectedItems items = new SelectedItems(statement);
        part = Selects.compile(statement.getQueryPart(), new Scope(compilation, null), items);
        for (TypedExpr term : part.outputs()) {
            outputs.add(new Output(types.modelOf(term), term.javaType(), items.fetches(outputs.size())));
        }
        ResultShapes builder = new ResultShapes(part.outputs(), compilation);
        shapes = Selects.selection(statement.getQueryPart().getFirstQuerySpec()).stream()
                .<SqmSelectableNode<?>>flatMap(node ->
                        node instanceof SqmJpaCompoundSelection ? Selects.components(node).stream() : Stream.of(node))
                .map(builder::of)
                .toList();
        filteredFetches = items.filteredFetches();
        resultKey = items.resultKey();
        layout = compilation.layout();
    }

    public StatementLayout layout() {
        return layout;
    }

    public Plan plan() {
        return part.plan();
    }

    /** The plan that takes and gives cursors. */
    public Plan pagedPlan() {
        Plan plan = paged;
        if (plan == null) {
            Select select = part.select();
            if (select == null) {
                throw Planner.noCursor("is a set operation");
            }
            plan = Planner.paged(select);
            paged = plan;
        }
        return plan;
    }

    public LockingPlan lockingPlan(boolean paging) {
        LockingPlan known = paging ? null : locking;
        if (known == null) {
            LockTargets targets = LockTargets.of(part.select(), outputs);
            Select select = targets.select();
            known = new LockingPlan(
                    select == null
                            ? (paging ? pagedPlan() : plan())
                            : paging ? Planner.paged(select) : Planner.plan(select),
                    targets);
            locking = paging ? locking : known;
        }
        return known;
    }

    /** What the plan's first outputs are. Those of the filtered fetches follow them. */
    public List<Output> outputs() {
        return outputs;
    }

    /** The items of each result. */
    public List<ResultShape> shapes() {
        return shapes;
    }

    public List<FilteredFetch> filteredFetches() {
        return filteredFetches;
    }

    /** The outputs that tell one result from the next, if a fetch join gives each several rows; else none. */
    public List<Integer> resultKey() {
        return resultKey;
    }
}
