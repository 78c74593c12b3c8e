package dev.kindred.datastore.internal.cache;

import com.github.benmanes.caffeine.cache.Cache;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A shelf across the network, with copies of its answers on the heap. Tokens always come from afar, so a copy is
 * exactly as current as its original.
 */
record NearShelf(Shelf far, Cache<String, Shelf.Stamped> copies) implements Shelf {
    @Override
    public Found find(Collection<String> tokens, Collection<String> answers) {
        Map<String, Stamped> known = new HashMap<>(copies.getAllPresent(answers));
        List<String> unknown = new ArrayList<>(answers);
        unknown.removeIf(known::containsKey);
        Found found = fetch(tokens, unknown);

        Set<Long> current = new HashSet<>(found.tokens().values());
        List<String> outdated = new ArrayList<>();
        known.forEach((name, copy) -> {
            if (!current.containsAll(copy.tokens())) {
                outdated.add(name);
            }
        });
        if (!outdated.isEmpty()) {
            // Another process may have put newer ones there.
            known.putAll(fetch(List.of(), outdated).answers());
        }
        known.putAll(found.answers());
        return new Found(found.tokens(), known);
    }

    private Found fetch(Collection<String> tokens, Collection<String> answers) {
        Found found = far.find(tokens, answers);
        copies.putAll(found.answers());
        return found;
    }

    @Override
    public Map<String, Long> addTokens(Collection<String> names) {
        return far.addTokens(names);
    }

    @Override
    public void endTokens(Collection<String> names) {
        far.endTokens(names);
    }

    @Override
    public void put(String name, Stamped answer) {
        copies.put(name, answer);
        far.put(name, answer);
    }
}
