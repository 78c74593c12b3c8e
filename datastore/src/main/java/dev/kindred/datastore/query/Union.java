package dev.kindred.datastore.query;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** The entries that any input has, each once. */
final class Union implements Entries {
    private final List<Entries> inputs;
    private final Fetcher fetcher;
    private final PriorityQueue<Head> heads =
            new PriorityQueue<>(Comparator.comparing(head -> head.entry().position()));
    /** Inputs whose next entry has not been looked at, since looking may cost a round trip that nobody needs. */
    private final List<Entries> unseen;

    private record Head(Entry entry, Entries input) {}

    private Union(List<Entries> inputs, Fetcher fetcher) {
        this.inputs = inputs;
        this.fetcher = fetcher;
        this.unseen = new ArrayList<>(inputs);
    }

    static Entries of(List<Entries> inputs, Fetcher fetcher) {
        return inputs.size() == 1 ? inputs.get(0) : new Union(inputs, fetcher);
    }

    @Override
    public @Nullable Entry peek() {
        if (unseen.size() > 1) {
            fetcher.fillEmpty(unseen);
        }
        for (Entries input : unseen) {
            Entry entry = input.peek();
            if (entry != null) {
                heads.add(new Head(entry, input));
            }
        }
        unseen.clear();
        return heads.isEmpty() ? null : heads.element().entry();
    }

    @Override
    public void pop() {
        Position given = heads.element().entry().position();
        while (!heads.isEmpty() && heads.element().entry().position().isAt(given)) {
            Entries input = heads.remove().input();
            input.pop();
            unseen.add(input);
        }
    }

    @Override
    public void seek(Position target) {
        while (!heads.isEmpty() && heads.element().entry().position().compareTo(target) < 0) {
            unseen.add(heads.remove().input());
        }
        unseen.forEach(input -> input.seek(target));
    }

    @Override
    public List<RangeReader> readers() {
        return inputs.stream().flatMap(input -> input.readers().stream()).toList();
    }
}
