package dev.kindred.hibernate.query.compile;

import dev.kindred.plan.Aggregate;
import dev.kindred.plan.Block;
import dev.kindred.plan.Expr;
import dev.kindred.plan.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.hibernate.query.sqm.tree.from.SqmFrom;
import org.hibernate.spi.NavigablePath;
import org.jspecify.annotations.Nullable;

/** The variables of one query or subquery, and the sources and conditions that it gathers. */
final class Scope {
    final Compilation compilation;
    final List<Aggregate> aggregates = new ArrayList<>();

    /** The variables that a path has started from. */
    final Set<SqmFrom<?, ?>> mentioned = Collections.newSetFromMap(new IdentityHashMap<>());

    private final @Nullable Scope outer;
    private final IdentityHashMap<SqmFrom<?, ?>, Place> variables = new IdentityHashMap<>();
    private final Map<NavigablePath, Place> variablesByPath = new HashMap<>();
    private final Deque<Gathering> open = new ArrayDeque<>(List.of(new Gathering()));

    private static final class Gathering {
        final List<Source> sources = new ArrayList<>();
        final List<Expr> conditions = new ArrayList<>();
        final Map<Object, Place> implicitJoins = new HashMap<>();
    }

    Scope(Compilation compilation, @Nullable Scope outer) {
        this.compilation = compilation;
        this.outer = outer;
    }

    Scope inner() {
        return new Scope(compilation, this);
    }

    void declare(SqmFrom<?, ?> variable, Place place) {
        variables.put(variable, place);
        variablesByPath.put(variable.getNavigablePath(), place);
    }

    /** Copies of a Criteria tree may hold several instances of one variable, which then share their path. */
    @Nullable
    Place find(SqmFrom<?, ?> variable) {
        mentioned.add(variable);
        Place place = variables.get(variable);
        place = place == null && outer != null ? outer.find(variable) : place;
        return place != null ? place : variablesByPath.get(variable.getNavigablePath());
    }

    void add(Source source) {
        open.element().sources.add(source);
    }

    void require(Expr condition) {
        open.element().conditions.add(condition);
    }

    /** Makes a join once for each key, however many paths need it. */
    Place implicitJoin(Object key, Supplier<Place> join) {
        for (Gathering gathering : open) {
            Place known = gathering.implicitJoins.get(key);
            if (known != null) {
                return known;
            }
        }
        Place made = join.get();
        open.element().implicitJoins.put(key, made);
        return made;
    }

    /** Makes a left join of all that is added and required meanwhile. */
    Place leftJoin(boolean dispensable, Supplier<Place> join) {
        open.push(new Gathering());
        Place place = join.get();
        Block block = block();
        open.pop();
        add(new Source.Outer(compilation.newSlot(), block, dispensable));
        return place;
    }

    /** Turns all that has been gathered into a left join of one of its sources. */
    void rightJoin(int keptSlot) {
        Gathering all = open.pop();
        open.push(new Gathering());
        List<Source> optional = new ArrayList<>();
        for (Source source : all.sources) {
            (source instanceof Source.Entities entities && entities.slot() == keptSlot
                            ? open.element().sources
                            : optional)
                    .add(source);
        }
        add(new Source.Outer(compilation.newSlot(), new Block(optional, all.conditions), false));
    }

    Block block() {
        return new Block(open.element().sources, open.element().conditions);
    }
}
