package dev.kindred.processor;

import static dev.kindred.internal.rules.Annotated.HIBERNATE;
import static dev.kindred.internal.rules.Annotated.JPA;

import dev.kindred.internal.rules.Annotated;
import dev.kindred.internal.rules.AnnotationUse;
import dev.kindred.internal.rules.DeclaredIndex.Role;
import dev.kindred.internal.rules.DeclaredIndex.Target;
import dev.kindred.internal.rules.MappedAttribute.AttributeForm;
import dev.kindred.internal.rules.RelationRules;
import dev.kindred.internal.rules.StoredNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What an entity's indexes may name, each with its property. At boot Hibernate knows the columns; here they follow
 * from the annotations and from Jakarta Persistence's defaults.
 */
record IndexTargets(SourceModel model) {
    List<Target<String>> of(SourceEntity entity) {
        List<Target<String>> targets = new ArrayList<>();
        for (SourceEntity each : model.entities()) {
            if (each.isA(entity)) {
                each.attributes().stream()
                        .filter(attribute -> attribute.form() != AttributeForm.EMBEDDED
                                && !attribute.mapped().isInCollection())
                        .forEach(attribute -> targets.add(target(each, attribute)));
            }
        }
        for (SourceEntity holder : model.entities()) {
            for (SourceAttribute attribute : holder.declared) {
                SourceEntity element = model.entity(attribute.held());
                if (element != null
                        && (element.isA(entity) || entity.isA(element))
                        && attribute.annotated().has(JPA + "OneToMany")) {
                    addHidden(holder, attribute, targets);
                }
            }
        }
        String discriminator = SourceAnnotations.of(entity.root().type)
                .text(JPA + "DiscriminatorColumn", "name")
                .orElse("DTYPE");
        targets.add(new Target<>("$class", "", List.of(discriminator), Role.VALUE));
        targets.add(new Target<>(StoredNames.OWNER, "__ancestor__", List.of(), Role.PARENT));
        return targets;
    }

    private Target<String> target(SourceEntity entity, SourceAttribute attribute) {
        Annotated annotated = attribute.annotated();
        boolean keptByTargets = !RelationRules.mappedBy(annotated).isEmpty()
                || (attribute.form() == AttributeForm.TO_MANY
                        && (model.leadsDown(attribute)
                                || annotated.each(JPA + "JoinColumn").findAny().isPresent()));
        Role role = model.leadsUp(entity, attribute)
                ? Role.PARENT
                : keptByTargets
                        ? Role.NOT_STORED
                        : annotated.has(JPA + "Lob")
                                ? Role.LOB
                                : attribute.mapped().inId() ? Role.ID : Role.VALUE;
        String idType = entity.idType();
        boolean inKeyOnly = attribute.mapped().inId()
                && (idType.equals(SourceEntity.IdTypes.KEY)
                        || SourceEntity.IdTypes.NUMBERS.contains(idType)
                        || SourceEntity.IdTypes.NAMES.contains(idType));
        String keyColumn =
                model.owner(entity) == null || idType.equals(SourceEntity.IdTypes.KEY) ? "__key__" : "__id__";
        return new Target<>(
                role == Role.PARENT ? StoredNames.OWNER : inKeyOnly ? keyColumn : attribute.property(),
                attribute.mapped().path(),
                keptByTargets
                        ? List.of()
                        : inKeyOnly
                                ? Stream.concat(columns(entity, attribute).stream(), Stream.of(keyColumn))
                                        .toList()
                                : columns(entity, attribute),
                role);
    }

    private List<String> columns(SourceEntity entity, SourceAttribute attribute) {
        if (attribute.form() == AttributeForm.ELEMENTS || attribute.form() == AttributeForm.TO_MANY) {
            return List.of();
        }
        // The outermost override wins.
        List<String> overridden =
                overrides(SourceAnnotations.of(entity.type), attribute.mapped().path());
        List<String> named = own(attribute);
        List<String> inner = List.of();
        String path = attribute.mapped().name();
        for (SourceAttribute above = attribute.enclosing(); above != null; above = above.enclosing()) {
            List<String> found = overrides(above.annotated(), path);
            inner = found.isEmpty() ? inner : found;
            String holder = above.mapped().name();
            String pattern = above.annotated().has(HIBERNATE + "EmbeddedColumnNaming")
                    ? above.annotated()
                            .text(HIBERNATE + "EmbeddedColumnNaming", "value")
                            .orElse(holder + "_%s")
                    : "%s";
            // Some naming strategies put the embeddable's attribute first.
            named = named.stream()
                    .flatMap(name -> Stream.of(pattern.replace("%s", name), holder + "_" + name))
                    .toList();
            path = holder + "." + path;
        }
        return !overridden.isEmpty() ? overridden : !inner.isEmpty() ? inner : named;
    }

    private List<String> own(SourceAttribute attribute) {
        Annotated annotated = attribute.annotated();
        SourceEntity target = model.entity(attribute.held());
        if (attribute.form() != AttributeForm.TO_ONE || target == null) {
            return List.of(annotated
                    .text(JPA + "Column", "name")
                    .orElse(attribute.mapped().name()));
        }
        return joinColumns(annotated, attribute.mapped().name(), target);
    }

    private List<String> joinColumns(Annotated annotated, String prefix, SourceEntity target) {
        List<String> named = names(annotated.each(JPA + "JoinColumn"));
        if (!named.isEmpty()) {
            return named;
        }
        Stream<String> referenced = Stream.concat(
                annotated
                        .each(JPA + "JoinColumn")
                        .map(column -> column.text("referencedColumnName"))
                        .filter(name -> !name.isEmpty()),
                target.attributes().stream()
                        .filter(id -> id.mapped().inId()
                                && id.form() != AttributeForm.EMBEDDED
                                && !Objects.equals(model.entity(id.held()), target))
                        .flatMap(id -> columns(target, id).stream()));
        return referenced.map(column -> prefix + "_" + column).toList();
    }

    private static List<String> overrides(Annotated annotated, String path) {
        Predicate<AnnotationUse> applies = override -> override.text("name").equals(path);
        return names(Stream.concat(
                annotated
                        .each(JPA + "AttributeOverride")
                        .filter(applies)
                        .flatMap(override -> override.nested("column")),
                annotated
                        .each(JPA + "AssociationOverride")
                        .filter(applies)
                        .flatMap(override -> override.nested("joinColumns"))));
    }

    private static List<String> names(Stream<AnnotationUse> columns) {
        return columns.map(column -> column.text("name"))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** The columns that a collection keeps in its elements, which have no attribute for them. */
    private void addHidden(SourceEntity holder, SourceAttribute collection, List<Target<String>> targets) {
        Annotated annotated = collection.annotated();
        String name = collection.mapped().name();
        String attribute = holder.name + "." + collection.mapped().path();
        if (RelationRules.mappedBy(annotated).isEmpty()) {
            boolean owns = model.leadsDown(collection);
            targets.add(new Target<>(
                    owns ? StoredNames.OWNER : StoredNames.hidden(attribute),
                    "",
                    joinColumns(annotated, name, holder),
                    owns ? Role.PARENT : Role.VALUE));
        }
        List<String> positions = List.of(
                annotated.text(JPA + "OrderColumn", "name").orElse(name + "_ORDER"),
                annotated
                        .text(JPA + "MapKeyColumn", "name")
                        .or(() -> annotated.text(JPA + "MapKeyJoinColumn", "name"))
                        .orElse(name + "_KEY"));
        targets.add(new Target<>(StoredNames.hiddenKey(attribute), "", positions, Role.VALUE));
    }
}
