package dev.kindred.datastore.internal.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entries that every input has. Each input in turn skips to the furthest position seen so far. */
final class ZigzagJoin implements Entries {
    private final List<Entries> inputs;
    private final Fetcher fetcher;
    private boolean started;

    ZigzagJoin(List<Entries> inputs, Fetcher fetcher) {
        this.inputs = inputs;
        this.fetcher = fetcher;
    }

    @Override
    public @Nullable Entry peek() {
        if (!started) {
            started = true;
            fetcher.fillEmpty(inputs);
        }
        Entry furthest = inputs.get(0).peek();
        for (int agreeing = 1, turn = 1; furthest != null && agreeing < inputs.size(); turn++) {
            Entries input = inputs.get(turn % inputs.size());
            input.seek(furthest.position());
            Entry entry = input.peek();
            agreeing = entry != null && entry.position().isAt(furthest.position()) ? agreeing + 1 : 1;
            furthest = entry;
        }
        return furthest;
    }

    @Override
    public void pop() {
        inputs.forEach(Entries::pop);
    }

    @Override
    public void seek(Position target) {
        inputs.forEach(input -> input.seek(target));
    }

    @Override
    public List<RangeReader> readers() {
        return inputs.stream().flatMap(input -> input.readers().stream()).toList();
    }
}
