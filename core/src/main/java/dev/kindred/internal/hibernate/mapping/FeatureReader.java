package dev.kindred.internal.hibernate.mapping;

import dev.kindred.annotations.ExpiresAt;
import dev.kindred.annotations.History;
import dev.kindred.annotations.Searchable;
import dev.kindred.datastore.HistoryLimit;
import dev.kindred.datastore.KindFeatures;
import dev.kindred.datastore.SearchFields;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.rules.FeatureRules;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads what a kind's classes ask the datastore for: a history, search, expiry and caching. */
final class FeatureReader {
    private static final Set<Class<?>> INSTANTS = Set.of(Instant.class, OffsetDateTime.class, ZonedDateTime.class);

    private final KindModel kind;
    private final Mapping mapping;
    private final BootMapping boot;
    private final Map<String, Integer> weights = new HashMap<>();
    private final Set<String> languages = new TreeSet<>();
    private final Set<String> expiries = new TreeSet<>();

    FeatureReader(KindModel kind, Mapping mapping, BootMapping boot) {
        this.kind = kind;
        this.mapping = mapping;
        this.boot = boot;
    }

    KindFeatures read() {
        boolean cached = true;
        for (ClassModel type : kind.classes()) {
            read(type.javaType(), type.name(), "", type.idAttributes());
            read(type.javaType(), type.name(), "", type.attributes());
            cached &= boot.entity(mapping.of(type).persister().getEntityName()).isCached();
        }
        kind.setCached(cached);
        if (languages.size() > 1) {
            throw new BootException(
                    "The @Searchable attributes of %s name the languages %s, but a search has one. Name one, or none."
                            .formatted(kind, languages));
        }
        if (expiries.size() > 1) {
            throw new BootException("%s has @ExpiresAt on %s. Keep it on one attribute.".formatted(kind, expiries));
        }
        try {
            return new KindFeatures(
                    history(),
                    weights.isEmpty() ? null : new SearchFields(String.join("", languages), weights),
                    expiries.stream().findFirst().orElse(null),
                    cached);
        } catch (IllegalArgumentException e) {
            throw new BootException(kind + ": " + e.getMessage(), e);
        }
    }

    private @Nullable HistoryLimit history() {
        History history = historyOf(kind.root());
        for (ClassModel type : kind.classes()) {
            if (!Objects.equals(historyOf(type), history)) {
                throw new BootException("%s has its own @History, but a hierarchy is one kind. Put it on %s."
                        .formatted(type, kind.root()));
            }
        }
        return history == null
                ? null
                : new HistoryLimit(history.revisions(), history.days() == 0 ? null : Duration.ofDays(history.days()));
    }

    private @Nullable History historyOf(ClassModel type) {
        History found = null;
        for (Class<?> each = type.javaType(); each != null && found == null; each = each.getSuperclass()) {
            found = each.getAnnotation(History.class);
        }
        return found;
    }

    private void read(Class<?> holder, String where, String prefix, List<Attribute> attributes) {
        for (Attribute attribute : attributes) {
            Annotations annotations = boot.annotations(holder, attribute.name());
            Plural plural = attribute.plural();
            String name = where + "." + attribute.name();
            String property = prefix
                    + attribute.property()
                    + (plural != null && plural.hasEntries() ? "." + Plural.ENTRY_VALUE : "");
            Class<?> stored = attribute.property() != null && attribute.value() instanceof ValueModel.Basic basic
                    ? basic.codec().storedType()
                    : Object.class;
            Searchable searchable = annotations.get(Searchable.class);
            if (searchable != null) {
                if (stored != String.class) {
                    throw new BootException(FeatureRules.notText(name));
                }
                weights.merge(property, searchable.weight(), Math::max);
                if (!searchable.language().isEmpty()) {
                    languages.add(searchable.language());
                }
            }
            if (annotations.has(ExpiresAt.class)) {
                if (plural != null || !INSTANTS.contains(stored)) {
                    throw new BootException(FeatureRules.notAnInstant(name));
                }
                expiries.add(property);
            }
            if (attribute.value() instanceof ValueModel.Embedded embedded) {
                read(embedded.javaType(), name, property + ".", embedded.attributes());
            }
        }
    }
}
