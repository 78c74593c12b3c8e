package dev.kindred.datastore.internal.catalog;

import dev.kindred.datastore.HistoryLimit;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.KindFeatures;
import dev.kindred.datastore.Sort;
import java.util.Objects;

/** Changes the {@link KindFeatures} of a kind, and the indexes that they need. */
final class FeatureDeclarations {
    private final CatalogEditor editor;
    private final Declarations declarations;

    FeatureDeclarations(CatalogEditor editor, Declarations declarations) {
        this.editor = editor;
        this.declarations = declarations;
    }

    void declare(String kind, KindFeatures more) {
        HistoryLimit history = more.history();
        if (history != null && RevisionEntities.isRevisionKind(kind)) {
            throw new IllegalArgumentException("The revisions in " + kind + " cannot have a history of their own.");
        }
        set(kind, editor.kind(kind).features.with(more));
        if (more.search() != null) {
            declarations.addIndex(IndexInfo.postingsOf(kind));
        }
        String expiresAt = more.expiresAt();
        if (expiresAt != null) {
            // The sweeper finds what is due through this index.
            declarations.addIndex(Index.of(kind, Sort.asc(expiresAt)));
        }
        if (history != null && history.age() != null) {
            declare(RevisionEntities.kindFor(kind), new KindFeatures(null, null, RevisionEntities.EXPIRES, false));
        }
    }

    void retract(String kind, KindFeatures less) {
        set(kind, editor.kind(kind).features.without(less));
    }

    private void set(String kind, KindFeatures features) {
        KindFeatures before = editor.kind(kind).features;
        if (!before.equals(features)) {
            editor.edit(kind).features = features;
        }
        if (!Objects.equals(before.search(), features.search())) {
            declarations.dropIndex(IndexInfo.postingsOf(kind));
        }
    }

    /** Refuses a catalog in which something that must exist could expire. */
    static void checkReferences(Catalog catalog) {
        for (KindInfo kind : catalog.kinds().values()) {
            kind.references().forEach((property, target) -> {
                if (catalog.mayExpire(target)) {
                    throw new IllegalArgumentException(
                            "Property '%s' of %s is a checked reference to %s, whose entities can expire. Let it dangle (in JPA, with @NotFound(action = IGNORE)) and retract the reference, or make %s an owned child."
                                    .formatted(property, kind.name(), target, kind.name()));
                }
            });
        }
    }
}
