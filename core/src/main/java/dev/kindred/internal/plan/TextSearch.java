package dev.kindred.internal.plan;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.SearchFields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether an entity's searchable text has what a search asks for; or, if {@code ranks}, how well it fits.
 *
 * @param text gives the search, as a user would type it
 */
public record TextSearch(int slot, SearchFields fields, Expr text, boolean ranks) implements Expr {
    @Override
    public @Nullable Object eval(Object[] row, ExecutionState state) {
        Object wanted = text.eval(row, state);
        if (wanted == null || !(row[slot] instanceof Entity entity)) {
            return null;
        }
        long rank = fields.rank(entity, wanted.toString());
        return ranks ? (Object) rank : (Object) (rank > 0);
    }

    @Override
    public List<Expr> operands() {
        return List.of(text);
    }

    @Override
    public void addTo(SlotUsage usage) {
        usage.addContent(slot);
        text.addTo(usage);
    }

    /** The search that a condition is, in any of the ways to say that it is true; null if it is none. */
    static @Nullable TextSearch in(Expr condition) {
        if (condition instanceof BooleanExpr.IsTrue isTrue) {
            return in(isTrue.condition());
        }
        if (condition instanceof BooleanExpr.Compare compare
                && compare.comparison() == Comparison.EQUAL
                && compare.right().equals(Constant.TRUE)) {
            return in(compare.left());
        }
        return condition instanceof TextSearch search && !search.ranks ? search : null;
    }

    /** Whether this is the rank that the datastore gives: that of the one search of its entity, which must hold. */
    boolean isRankUnder(List<Expr> conditions) {
        TextSearch search = new TextSearch(slot, fields, text, false);
        return ranks
                && conditions.stream().map(TextSearch::in).anyMatch(search::equals)
                && conditions.stream().mapToLong(this::searchesIn).sum() == 1;
    }

    private long searchesIn(Expr expression) {
        return expression instanceof TextSearch other && other.slot == slot && !other.ranks
                ? 1
                : expression.operands().stream().mapToLong(this::searchesIn).sum();
    }
}
