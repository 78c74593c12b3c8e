package dev.kindred.internal.fragment;

import dev.kindred.internal.plan.Expr;

/** An expression over the columns of one row, which can be put into any plan. */
public interface Fragment {
    /** The alias that stands for the row in a fragment's SQL. */
    String ROW = "row_";

    Expr at(FragmentRow row);
}
