package dev.kindred.cli.internal.view;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.patch.AbstractDelta;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;

/** Two texts as the spans of words that were kept, removed and added. Of a long span only the ends are shown. */
public final class Difference {
    private static final Pattern AFTER_WORD = Pattern.compile("(?<=[\\s,])");
    private static final int CONTEXT = 60;
    private static final int END_OF_A_CHANGE = 10_000;

    /** The search takes time in proportion to this. Past it, all from the first change to the last counts as one. */
    private static final int MOST_EDITS = 500;

    private final List<Span> spans = new ArrayList<>();

    /** What became of a span. */
    public enum Fate {
        KEPT,
        REMOVED,
        ADDED
    }

    /** Some text, of which {@code omitted} characters between its start and its end are not shown. */
    public record Span(Fate fate, String start, int omitted, String end) {}

    private Difference() {}

    static List<Span> between(String before, String after) {
        Difference difference = new Difference();
        if (Math.max(before.length(), after.length()) <= 2 * CONTEXT) {
            difference.add(Fate.REMOVED, before);
            difference.add(Fate.ADDED, after);
            return difference.spans;
        }
        List<String> old = List.of(AFTER_WORD.split(before));
        try {
            int at = 0;
            for (AbstractDelta<String> delta : DiffUtils.diff(old, List.of(AFTER_WORD.split(after)), new Budget())
                    .getDeltas()) {
                difference.add(
                        Fate.KEPT,
                        String.join("", old.subList(at, delta.getSource().getPosition())));
                difference.replace(
                        String.join("", delta.getSource().getLines()),
                        String.join("", delta.getTarget().getLines()));
                at = delta.getSource().getPosition() + delta.getSource().size();
            }
            difference.add(Fate.KEPT, String.join("", old.subList(at, old.size())));
        } catch (CancellationException tooMany) {
            difference.replace(before, after);
        }
        return difference.spans;
    }

    /** Text without spaces is one enormous word, whose change lies somewhere within. */
    private void replace(String removed, String added) {
        int shorter = Math.min(removed.length(), added.length());
        int start = 0;
        int end = 0;
        if (shorter > CONTEXT) {
            while (start < shorter && removed.charAt(start) == added.charAt(start)) {
                start++;
            }
            start = boundary(removed, start);
            while (end < shorter - start
                    && removed.charAt(removed.length() - 1 - end) == added.charAt(added.length() - 1 - end)) {
                end++;
            }
            if (boundary(removed, removed.length() - end) != removed.length() - end) {
                end--;
            }
        }
        add(Fate.KEPT, removed.substring(0, start));
        add(Fate.REMOVED, removed.substring(start, removed.length() - end));
        add(Fate.ADDED, added.substring(start, added.length() - end));
        add(Fate.KEPT, removed.substring(removed.length() - end));
    }

    private void add(Fate fate, String text) {
        int shown = fate == Fate.KEPT ? CONTEXT : END_OF_A_CHANGE;
        if (text.length() > 3 * shown) {
            int from = boundary(text, shown);
            int to = boundary(text, text.length() - shown);
            spans.add(new Span(fate, text.substring(0, from), to - from, text.substring(to)));
        } else if (!text.isEmpty()) {
            spans.add(new Span(fate, text, 0, ""));
        }
    }

    /** The place, or the one before if it would split a surrogate pair. */
    private static int boundary(String text, int at) {
        return at > 0 && at < text.length() && Character.isLowSurrogate(text.charAt(at)) ? at - 1 : at;
    }

    private static final class Budget implements DiffAlgorithmListener {
        private int edits;

        @Override
        public void diffStart() {}

        @Override
        public void diffStep(int value, int max) {
            if (++edits > MOST_EDITS) {
                throw new CancellationException();
            }
        }

        @Override
        public void diffEnd() {}
    }
}
