package dev.kindred.internal.hibernate.query;

import java.util.ArrayList;
import java.util.List;
import org.hibernate.ScrollMode;
import org.hibernate.query.spi.ScrollableResultsImplementor;
import org.jspecify.annotations.Nullable;

/** Results that are read as they are reached. Unless it goes forward only, it keeps those that it has passed. */
final class ResultScroll<R> implements ScrollableResultsImplementor<R> {
    /** Where the results come from. */
    interface ResultSource<R> {
        /** The next results; none at the end. */
        List<R> more();

        void close();
    }

    private final boolean forwardOnly;
    private final ResultSource<R> source;
    private final List<R> held = new ArrayList<>();
    private int dropped;

    /** From 1; 0 is before the first result. */
    private int position;

    private boolean exhausted;
    private boolean closed;
    private boolean cutOff;

    ResultScroll(ScrollMode mode, ResultSource<R> source) {
        this.forwardOnly = mode == ScrollMode.FORWARD_ONLY;
        this.source = source;
    }

    private int known() {
        return dropped + held.size();
    }

    /** Reads until a position is known or the results end, keeping the current result and those after it. */
    private boolean reach(long wanted) {
        while (!exhausted && known() < wanted) {
            if (forwardOnly) {
                int passed = Math.max(0, held.size() - 1);
                held.subList(0, passed).clear();
                dropped += passed;
            }
            try {
                if (!held.addAll(source.more())) {
                    release();
                }
            } catch (RuntimeException e) {
                close();
                throw e;
            }
        }
        if (cutOff && wanted > known()) {
            throw new IllegalStateException(
                    "The entity manager was closed before these results were read. Read them while it is open; under Spring, in a @Transactional method.");
        }
        return wanted <= known();
    }

    private boolean moveTo(long wanted) {
        checkOpen();
        if (forwardOnly && wanted < position) {
            throw new IllegalStateException(
                    "These results go forward only. Scroll with ScrollMode.SCROLL_INSENSITIVE.");
        }
        position = (int) (reach(wanted) ? Math.max(0, wanted) : known() + 1);
        return isOnResult();
    }

    private boolean isOnResult() {
        return position > 0 && position <= known();
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("The results are closed.");
        }
    }

    /** Gives back what the results hold. Closing them would make a stream end early, as if it were complete. */
    void cutOff() {
        cutOff = !exhausted;
        release();
    }

    private void release() {
        if (!exhausted) {
            exhausted = true;
            source.close();
        }
    }

    @Override
    public @Nullable R get() {
        checkOpen();
        return isOnResult() ? held.get(position - dropped - 1) : null;
    }

    @Override
    public void close() {
        closed = true;
        release();
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public boolean next() {
        return scroll(1);
    }

    @Override
    public boolean previous() {
        return scroll(-1);
    }

    @Override
    public boolean scroll(int positions) {
        return moveTo((long) position + positions);
    }

    /** A negative position counts from the end. */
    @Override
    public boolean position(int wanted) {
        if (wanted < 0) {
            reach(Long.MAX_VALUE);
        }
        return moveTo(wanted < 0 ? known() + 1L + wanted : wanted);
    }

    @Override
    public int getPosition() {
        return isOnResult() ? position : 0;
    }

    @Override
    public boolean last() {
        return position(-1);
    }

    @Override
    public boolean first() {
        return position(1);
    }

    @Override
    public void beforeFirst() {
        moveTo(0);
    }

    @Override
    public void afterLast() {
        moveTo(Long.MAX_VALUE);
    }

    @Override
    public boolean isFirst() {
        return position == 1 && isOnResult();
    }

    @Override
    public boolean isLast() {
        return isOnResult() && !reach(position + 1L);
    }

    @Override
    @SuppressWarnings("removal") // the interface still has it
    public int getRowNumber() {
        return getPosition() - 1;
    }

    @Override
    @SuppressWarnings("removal") // the interface still has it
    public boolean setRowNumber(int number) {
        return position(number);
    }

    /** The datastore decides how far it reads ahead. */
    @Override
    public void setFetchSize(int size) {}
}
