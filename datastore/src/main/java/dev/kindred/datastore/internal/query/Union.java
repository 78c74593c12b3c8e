package dev.kindred.datastore.internal.query;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** The entries that any input has, each once. */
final class Union implements Entries {
    private final List<Entries> inputs;
    private final Fetcher fetcher;
    private final PriorityQueue<InputHead> heads =
            new PriorityQueue<>(Comparator.comparing(head -> head.entry().position()));
    /** Inputs that are not in the queue. Looking at their next entry may cost a round trip that nobody needs. */
    private final List<Entries> unqueued;

    private record InputHead(Entry entry, Entries input) {}

    private Union(List<Entries> inputs, Fetcher fetcher) {
        this.inputs = inputs;
        this.fetcher = fetcher;
        this.unqueued = new ArrayList<>(inputs);
    }

    static Entries of(List<Entries> inputs, Fetcher fetcher) {
        return inputs.size() == 1 ? inputs.get(0) : new Union(inputs, fetcher);
    }

    @Override
    public @Nullable Entry peek() {
        if (unqueued.size() > 1) {
            fetcher.fillEmpty(unqueued);
        } else if (unqueued.size() == 1) {
            // Ranges seldom interleave, so an input that keeps the lead stays out of the queue.
            Entry entry = unqueued.get(0).peek();
            if (entry != null && precedesQueue(entry)) {
                return entry;
            }
        }
        for (Entries input : unqueued) {
            Entry entry = input.peek();
            if (entry != null) {
                heads.add(new InputHead(entry, input));
            }
        }
        unqueued.clear();
        return heads.isEmpty() ? null : heads.element().entry();
    }

    private boolean precedesQueue(Entry entry) {
        return heads.isEmpty()
                || entry.position().compareTo(heads.element().entry().position()) < 0;
    }

    @Override
    public void pop() {
        if (!unqueued.isEmpty()) {
            unqueued.get(0).pop();
            return;
        }
        Position given = heads.element().entry().position();
        while (!heads.isEmpty() && heads.element().entry().position().isAt(given)) {
            Entries input = heads.remove().input();
            input.pop();
            unqueued.add(input);
        }
    }

    @Override
    public void seek(Position target) {
        while (!heads.isEmpty() && heads.element().entry().position().compareTo(target) < 0) {
            unqueued.add(heads.remove().input());
        }
        unqueued.forEach(input -> input.seek(target));
    }

    @Override
    public List<RangeReader> readers() {
        return inputs.stream().flatMap(input -> input.readers().stream()).toList();
    }
}
