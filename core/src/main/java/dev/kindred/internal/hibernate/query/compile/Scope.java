package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.internal.fragment.FragmentRow;
import dev.kindred.internal.fragment.RowConditions;
import dev.kindred.internal.plan.Aggregate;
import dev.kindred.internal.plan.BooleanExpr;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.QueryBlock;
import dev.kindred.internal.plan.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.hibernate.query.sqm.tree.SqmJoinType;
import org.hibernate.query.sqm.tree.domain.SqmPath;
import org.hibernate.query.sqm.tree.from.SqmFrom;
import org.hibernate.query.sqm.tree.from.SqmRoot;
import org.hibernate.spi.NavigablePath;
import org.jspecify.annotations.Nullable;

/**
 * The variables of one query or subquery, and the sources and conditions that it gathers.
 *
 * <p>Compiling an expression adds the joins that its paths need to the innermost open block: the query's own, or that
 * of the left join being declared. A variable of an outer query is found there, but a path from it is joined here, as
 * in Hibernate's SQL.
 */
final class Scope {
    final Compilation compilation;
    final List<Aggregate> aggregates = new ArrayList<>();

    /** The variables that a path has started from, other than a root through TREAT. */
    final Set<SqmFrom<?, ?>> mentioned = Collections.newSetFromMap(new IdentityHashMap<>());

    /** For each root, the tests for the subclasses that paths have treated it as. */
    final IdentityHashMap<SqmFrom<?, ?>, List<Expr>> treatedRoots = new IdentityHashMap<>();

    /** The tests for the subclasses that paths have treated embeddables as. */
    final List<Expr> treatedEmbeddables = new ArrayList<>();

    private final @Nullable Scope outer;
    private final IdentityHashMap<SqmFrom<?, ?>, PathTarget> variables = new IdentityHashMap<>();
    private final Map<NavigablePath, PathTarget> variablesByPath = new HashMap<>();
    private final Deque<PendingBlock> open = new ArrayDeque<>(List.of(new PendingBlock()));

    private int rootSources;
    private int rootConditions;

    private static final class PendingBlock {
        final List<Source> sources = new ArrayList<>();
        final List<Expr> conditions = new ArrayList<>();
        final Map<Object, PathTarget> implicitJoins = new HashMap<>();
    }

    Scope(Compilation compilation, @Nullable Scope outer) {
        this.compilation = compilation;
        this.outer = outer;
    }

    Scope inner() {
        return new Scope(compilation, this);
    }

    void declare(SqmFrom<?, ?> variable, PathTarget place) {
        variables.put(variable, place);
        variablesByPath.put(variable.getNavigablePath(), place);
    }

    /** Copies of a Criteria tree may hold several instances of one variable, which then share their path. */
    @Nullable
    PathTarget find(SqmFrom<?, ?> variable) {
        mentioned.add(variable);
        PathTarget place = variables.get(variable);
        place = place == null && outer != null ? outer.find(variable) : place;
        return place != null ? place : variablesByPath.get(variable.getNavigablePath());
    }

    /** The entity, if the path is a root of this very query. */
    PathTarget.@Nullable InRow ownRoot(SqmPath<?> path) {
        return path instanceof SqmRoot<?> root && variables.get(root) instanceof PathTarget.InRow entity
                ? entity
                : null;
    }

    /**
     * Leaves out the entities that no TREAT fits, for each root that has been reached in no other way.
     *
     * @param despiteJoins whether an inner join from the root does not count as such a way
     */
    void restrictTreatedRoots(boolean despiteJoins) {
        treatedRoots.forEach((root, guards) -> {
            boolean joined = root.getSqmJoins().stream().anyMatch(join -> join.getSqmJoinType() != SqmJoinType.LEFT);
            if (!mentioned.contains(root) && (despiteJoins || !joined)) {
                require(BooleanExpr.or(guards));
            }
        });
    }

    void add(Source source) {
        open.element().sources.add(source);
    }

    void require(Expr condition) {
        open.element().conditions.add(condition);
    }

    void require(RowConditions conditions, FragmentRow row) {
        conditions.at(row).forEach(this::require);
    }

    /** Makes a join once for each key, however many paths need it. */
    PathTarget implicitJoin(Object key, Supplier<PathTarget> join) {
        for (PendingBlock pending : open) {
            PathTarget known = pending.implicitJoins.get(key);
            if (known != null) {
                return known;
            }
        }
        PathTarget made = join.get();
        open.element().implicitJoins.put(key, made);
        return made;
    }

    /** Makes a left join of all that is added and required meanwhile. */
    PathTarget leftJoin(boolean dispensable, Supplier<PathTarget> join) {
        open.push(new PendingBlock());
        PathTarget place = join.get();
        QueryBlock block = block();
        open.pop();
        add(new Source.Outer(compilation.newSlot(), block, dispensable));
        return place;
    }

    /** Marks where the sources of the next root begin. */
    void beginRoot() {
        rootSources = open.element().sources.size();
        rootConditions = open.element().conditions.size();
    }

    /** Turns all that the current root has gathered into a left join of one of its sources. */
    void rightJoin(PathTarget.InRow kept) {
        List<Source> sources = open.element()
                .sources
                .subList(rootSources, open.element().sources.size());
        List<Expr> conditions = open.element()
                .conditions
                .subList(rootConditions, open.element().conditions.size());
        Predicate<Source> isOptional =
                source -> !(source instanceof Source.Entities entities && entities.slot() == kept.slot());
        QueryBlock optional = new QueryBlock(sources.stream().filter(isOptional).toList(), conditions);
        sources.removeIf(isOptional);
        conditions.clear();
        open.element().implicitJoins.clear();
        add(new Source.Outer(compilation.newSlot(), optional, false));
    }

    QueryBlock block() {
        return new QueryBlock(open.element().sources, open.element().conditions);
    }
}
