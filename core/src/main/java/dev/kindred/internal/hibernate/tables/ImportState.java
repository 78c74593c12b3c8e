package dev.kindred.internal.hibernate.tables;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.KindSchema;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** What has become of the rows in a kind's tables, as a note in the catalog records it. The names are stored. */
enum ImportState {
    /** Some of them may be in the store, which must not be used meanwhile. */
    IMPORTING,
    /** They are never imported again, so that what has been deleted since stays deleted. */
    IMPORTED,
    IGNORED;
    private static final String NOTE = "__import__";
    /** By kind, for those that have one. */
    static Map<String, ImportState> allIn(Collection<KindSchema> kinds) {
        Map<String, ImportState> states = new HashMap<>();
        for (KindSchema kind : kinds) {
            String note = kind.notes().get(NOTE);
            if (note != null) {
                states.put(kind.kind(), valueOf(note.toUpperCase(Locale.ROOT)));
            }
        }
        return states;
    }

    static boolean isUnderWay(Datastore datastore) {
        return allIn(datastore.kinds()).containsValue(IMPORTING);
    }

    /** Records it for all of the kinds in one commit. */
    void record(Datastore datastore, Collection<String> kinds) {
        datastore.declare(
                kinds.stream().map(kind -> notedIn(KindSchema.of(kind))).toList());
    }

    KindSchema notedIn(KindSchema kind) {
        return kind.withNote(NOTE, name().toLowerCase(Locale.ROOT));
    }
}
