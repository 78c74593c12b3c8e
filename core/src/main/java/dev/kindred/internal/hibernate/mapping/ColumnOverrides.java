package dev.kindred.internal.hibernate.mapping;

import jakarta.persistence.AttributeOverride;
import jakarta.persistence.AttributeOverrides;
import jakarta.persistence.Column;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.hibernate.models.spi.AnnotationTarget;
import org.jspecify.annotations.Nullable;

/** The {@code @AttributeOverride}s that reach one entity class or embeddable, by the dotted way from there. */
record ColumnOverrides(Map<String, Entry> byPath) {
    static final ColumnOverrides NONE = new ColumnOverrides(Map.of());

    /** @param statesLength whether the length is written out, and is not the annotation's default */
    record Entry(Column column, BooleanSupplier statesLength) {}

    @Nullable
    Entry of(String attribute) {
        return byPath.get(attribute);
    }

    /** Adds those of a class or attribute that lies further in, and so gives way. */
    ColumnOverrides and(Annotations annotations) {
        Map<String, Entry> all = new HashMap<>(byPath);
        for (AnnotationTarget target : annotations.targets()) {
            AttributeOverrides several = target.getDirectAnnotationUsage(AttributeOverrides.class);
            Stream.concat(
                            Stream.ofNullable(target.getDirectAnnotationUsage(AttributeOverride.class)),
                            several == null ? Stream.empty() : Stream.of(several.value()))
                    .forEach(override -> all.putIfAbsent(
                            override.name(),
                            new Entry(override.column(), () -> StatedLengths.inOverride(target, override.name()))));
        }
        return new ColumnOverrides(all);
    }

    /** Those that lead through an attribute. */
    ColumnOverrides within(String attribute) {
        Map<String, Entry> inner = new HashMap<>();
        byPath.forEach((path, entry) -> {
            if (path.startsWith(attribute + ".")) {
                inner.put(path.substring(attribute.length() + 1), entry);
            }
        });
        return new ColumnOverrides(inner);
    }

    /** Of those within a collection, the ones for its elements, which may go without a prefix. */
    ColumnOverrides ofElements() {
        Map<String, Entry> inner = new HashMap<>(byPath);
        inner.putAll(within("element").byPath);
        inner.putAll(within("value").byPath);
        return new ColumnOverrides(inner);
    }
}
