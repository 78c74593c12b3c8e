package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.DeleteRule;
import dev.kindred.datastore.KindSchema;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Attribute.Trait;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ValueModel;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns {@code @OnDelete} and {@code @OrderColumn} into the rules that the datastore applies to every delete. */
record DeleteRuleReader(KindModel kind, Mapping mapping, ColumnTable columns) {
    /** @param copies the hidden properties that repeat an attribute's value */
    KindSchema addTo(KindSchema declared, Map<Attribute, List<String>> copies) {
        KindSchema schema = declared;
        Set<Attribute> seen = new HashSet<>();
        for (ClassModel type : kind.classes()) {
            for (List<Attribute> path : columns.leaves(type)) {
                Attribute attribute = Attribute.last(path);
                String property = Attribute.dottedProperty(path);
                if (property != null && seen.add(attribute)) {
                    List<String> followers = Stream.concat(
                                    sharingColumns(type, attribute), copies.getOrDefault(attribute, List.of()).stream())
                            .distinct()
                            .toList();
                    schema = addRules(schema, type, property, attribute, null, followers);
                }
            }
        }
        for (Attribute collection : mapping.byAttribute.keySet()) {
            schema = addPosition(schema, collection);
        }
        return schema;
    }

    /** @param around the collection whose embeddables have the attribute, if any */
    private KindSchema addRules(
            KindSchema declared,
            ClassModel type,
            String path,
            Attribute attribute,
            @Nullable Plural around,
            List<String> followers) {
        Plural plural = attribute.plural() != null ? attribute.plural() : around;
        String property =
                attribute.plural() != null && attribute.plural().hasEntries() ? path + "." + Plural.ENTRY_VALUE : path;
        KindSchema schema = declared;
        if (attribute.value() instanceof ValueModel.Embedded embedded) {
            for (Attribute inner : embedded.attributes()) {
                schema = addRules(schema, type, property + "." + inner.property(), inner, plural, List.of());
            }
        }
        ClassModel target = attribute.target();
        DeleteRule.Action action = actionOf(attribute, plural);
        return target == null || action == null
                ? schema
                : schema.onDelete(new DeleteRule(property, target.kind().name(), action, classesOf(type), followers));
    }

    /** A database deletes the row that has the foreign key, which in a collection's table is no entity. */
    private DeleteRule.@Nullable Action actionOf(Attribute attribute, @Nullable Plural plural) {
        boolean cascades = attribute.is(Trait.DELETED_WITH_TARGET);
        if (!cascades && (!attribute.is(Trait.CLEARED_WITH_TARGET) || attribute.is(Trait.REQUIRED))) {
            return null;
        }
        if (plural != null && (cascades || attribute.plural() != null)) {
            return plural.shape() == Plural.Shape.LIST
                    ? DeleteRule.Action.VACATE_ELEMENT
                    : DeleteRule.Action.REMOVE_ELEMENT;
        }
        return cascades ? DeleteRule.Action.CASCADE : DeleteRule.Action.SET_NULL;
    }

    private List<String> classesOf(ClassModel type) {
        return type.superclass() == null
                ? List.of()
                : type.withSubclasses().flatMap(each -> each.names().stream()).toList();
    }

    private Stream<String> sharingColumns(ClassModel type, Attribute attribute) {
        return !attribute.is(Trait.CLEARED_WITH_TARGET)
                ? Stream.empty()
                : type.withSubclasses()
                        .flatMap(each -> columns.leaves(each).stream())
                        .filter(other -> !Attribute.last(other).equals(attribute)
                                && !Collections.disjoint(columns.of(Attribute.last(other)), columns.of(attribute)))
                        .map(Attribute::dottedProperty)
                        .filter(Objects::nonNull);
    }

    private KindSchema addPosition(KindSchema schema, Attribute collection) {
        Plural plural = collection.plural();
        ClassModel element = collection.target();
        String position = plural != null && plural.shape() == Plural.Shape.LIST ? plural.keyProperty() : null;
        return position == null || element == null || !element.kind().equals(kind)
                ? schema
                : schema.withPosition(
                        position, collection.link() instanceof Link.Referrers referrers ? referrers.path() : null);
    }
}
