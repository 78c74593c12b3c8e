package dev.kindred.internal.plan;

import dev.kindred.datastore.Explanation;
import dev.kindred.datastore.Index;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects the steps of a run, in the order in which they began, and what they read. */
public final class Trace {
    private final IdentityHashMap<Object, Integer> lineByPart = new IdentityHashMap<>();
    private final Set<Object> explained = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<String> lines = new ArrayList<>();
    private final Set<Index> indexes = new LinkedHashSet<>();
    private long indexEntries;
    private long entities;
    private @Nullable Index suggestion;

    void note(Object part, String description) {
        if (lineByPart.putIfAbsent(part, lines.size()) == null) {
            lines.add(description);
        }
    }

    void add(Object part, Explanation read) {
        Integer line = lineByPart.get(part);
        if (line != null && explained.add(part)) {
            lines.set(line, lines.get(line) + ": " + read.plan());
        }
        indexes.addAll(read.indexes());
        indexEntries += read.indexEntriesRead();
        entities += read.entitiesRead();
        suggestion = suggestion == null ? read.suggestedIndex() : suggestion;
    }

    void addEntities(int count) {
        entities += count;
    }

    public Explanation explanation() {
        return new Explanation(String.join("\n", lines), List.copyOf(indexes), indexEntries, entities, suggestion);
    }
}
