package dev.kindred.internal.evolution;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnMapping;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.rules.StoredNames;
import jakarta.persistence.DiscriminatorColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers an embedded value from the properties of its entity. The plugin stores {@code address.city} as its column or as
 * {@code city}, and a list as {@code lines.size}, {@code sku.0} and so on. Objectify before version 5 stores
 * {@code address.city}, a list as one list for each attribute, and a map as one property for each key.
 */
final class FlattenedProperties {
    private final Entity entity;
    private final ClassModel type;
    private final Set<String> taken = new HashSet<>();

    /** The properties that no attribute has. */
    private final List<String> unclaimed = new ArrayList<>();

    /** The same by their loose names. */
    private final Map<String, String> free = new HashMap<>();

    FlattenedProperties(Entity entity, ClassModel type) {
        this.entity = entity;
        this.type = type;
        // An expando has all that are left.
        if (type.attributes().stream().noneMatch(attribute -> attribute.link() instanceof Link.Rest)) {
            entity.properties().keySet().stream()
                    .filter(name ->
                            type.attributes().stream().noneMatch(attribute -> name.equals(attribute.storedName())))
                    .forEach(unclaimed::add);
            unclaimed.forEach(name -> free.put(StoredNames.loosely(name), name));
        }
    }

    /** The properties that have been gathered. */
    Set<String> taken() {
        return taken;
    }

    static boolean isMap(Attribute attribute) {
        Plural plural = attribute.plural();
        return plural != null && plural.shape() == Plural.Shape.MAP;
    }

    @Nullable
    Object gather(Attribute attribute) {
        String path = attribute.storedName();
        if (isMap(attribute) || !(attribute.value() instanceof ValueModel.Embedded embedded)) {
            return allBelow(path, attribute.value() instanceof ValueModel.Embedded);
        }
        if (attribute.plural() == null) {
            return element(path, embedded, "", UnaryOperator.identity());
        }
        List<@Nullable Object> elements = new ArrayList<>();
        if (entity.get(path + ".size") instanceof Long size) {
            taken.add(path + ".size");
            for (int i = 0; i < Math.min(size, entity.properties().size()); i++) {
                elements.add(element(path, embedded, "." + i, UnaryOperator.identity()));
            }
            return elements;
        }
        int size = entity.properties().keySet().stream()
                .filter(name -> name.startsWith(path + "."))
                .mapToInt(name -> Attribute.elementsOf(entity.get(name)).size())
                .max()
                .orElse(0);
        for (int i = 0; i < size; i++) {
            int index = i;
            elements.add(element(
                    path,
                    embedded,
                    "",
                    all -> index < Attribute.elementsOf(all).size()
                            ? Attribute.elementsOf(all).get(index)
                            : null));
        }
        return size == 0 ? null : elements;
    }

    /**
     * A map in the form that later versions of Objectify give it, or null.
     *
     * @param nested whether a further dot leads into a value, and is no part of a key
     */
    private @Nullable EmbeddedEntity allBelow(String path, boolean nested) {
        Map<String, @Nullable Object> found = new LinkedHashMap<>();
        for (String name : unclaimed) {
            if (name.startsWith(path + ".")) {
                String rest = name.substring(path.length() + 1);
                int dot = nested ? rest.indexOf('.') : -1;
                if (dot >= 0) {
                    found.computeIfAbsent(rest.substring(0, dot), key -> allBelow(path + "." + key, true));
                } else if (found.putIfAbsent(rest, entity.get(name)) == null) {
                    taken.add(name);
                }
            }
        }
        EmbeddedEntity.Builder gathered = EmbeddedEntity.builder();
        found.forEach(gathered::set);
        return found.isEmpty() ? null : gathered.build();
    }

    private @Nullable EmbeddedEntity element(
            String path, ValueModel.Embedded embedded, String suffix, UnaryOperator<@Nullable Object> pick) {
        EmbeddedEntity.Builder gathered = EmbeddedEntity.builder();
        for (Attribute part : embedded.attributes()) {
            if (part.storedName().equals(KindModel.CLASS_PROPERTY)) {
                continue;
            }
            String inner = path + "." + part.storedName();
            Object value;
            if (part.value() instanceof ValueModel.Embedded nested && part.plural() == null) {
                value = element(inner, nested, suffix, pick);
                value = value == null ? take(inner, part, suffix) : value;
            } else {
                value = pick.apply(take(inner, part, suffix));
                if (value == null && isMap(part)) {
                    value = pick.apply(allBelow(inner, part.value() instanceof ValueModel.Embedded));
                }
            }
            gathered.set(part.storedName(), value, part.is(Attribute.Trait.INDEXED));
        }
        Object className = pick.apply(takeDiscriminator(path, embedded, suffix));
        if (className != null) {
            gathered.set(AppEngineClasses.CLASS, className);
        }
        return PropertyPaths.orNull(gathered.build());
    }

    /** The plugin names a list's after the column alone, so beside another list with subclasses it may be that one's. */
    private @Nullable Object takeDiscriminator(String path, ValueModel.Embedded embedded, String suffix) {
        DiscriminatorColumn column = embedded.javaType().getAnnotation(DiscriminatorColumn.class);
        boolean mayBeBare = !suffix.isEmpty()
                && (embedded.classes().size() > 1
                        || type.attributes().stream()
                                .noneMatch(other -> other.value() instanceof ValueModel.Embedded rival
                                        && rival.classes().size() > 1));
        return takeFirst(
                Stream.concat(
                                Stream.ofNullable(column).map(DiscriminatorColumn::name),
                                AppEngineClasses.USUAL_DISCRIMINATORS.stream())
                        .flatMap(name -> mayBeBare ? Stream.of(path + "." + name, name) : Stream.of(path + "." + name)),
                suffix);
    }

    private @Nullable Object take(String path, Attribute part, String suffix) {
        List<String> columns = type.columns().stream()
                .filter(column -> column.path().equals(path))
                .map(ColumnMapping::column)
                .toList();
        return takeFirst(
                Stream.of(
                                Stream.of(path),
                                columns.stream(),
                                Stream.of(part.storedName()).filter(name -> !isAnothersColumn(name, path)))
                        .flatMap(names -> names),
                suffix);
    }

    private @Nullable Object takeFirst(Stream<String> names, String suffix) {
        String source = names.map(name -> free.get(StoredNames.loosely(name + suffix)))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (source == null) {
            return null;
        }
        taken.add(source);
        return entity.get(source);
    }

    private boolean isAnothersColumn(String name, String path) {
        return type.columns().stream()
                .anyMatch(column -> !column.path().equals(path)
                        && column.collectionDepth() == 0
                        && StoredNames.loosely(column.column()).equals(StoredNames.loosely(name)));
    }
}
