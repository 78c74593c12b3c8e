package dev.kindred.processor;

import static java.util.Objects.requireNonNull;

import dev.kindred.ownership.Ownership;
import dev.kindred.ownership.Relation;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.annotation.processing.Messager;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/** Describes entities to {@link Ownership} as the provider does at boot, and puts each problem on its attribute. */
final class OwnershipCheck {
    private static final Map<String, Relation.Cardinality> RELATIONS = Map.of(
            "OneToOne", Relation.Cardinality.ONE_TO_ONE,
            "OneToMany", Relation.Cardinality.ONE_TO_MANY,
            "ManyToOne", Relation.Cardinality.MANY_TO_ONE,
            "ManyToMany", Relation.Cardinality.MANY_TO_MANY);

    private final Messager messager;
    private final Members members;
    private final Map<TypeElement, String> names = new HashMap<>();
    private final Queue<TypeElement> unread = new ArrayDeque<>();
    private final Map<Relation, Element> relations = new LinkedHashMap<>();

    /**
     * Where in an entity some attributes lie.
     *
     * @param embeddables those that enclose the attributes
     */
    private record Place(TypeElement entity, String prefix, List<Element> embeddables) {
        Place inside(String step, Element embeddable) {
            return new Place(
                    entity,
                    prefix + step + ".",
                    Stream.concat(embeddables.stream(), Stream.of(embeddable)).toList());
        }

        /** What lies in a collection's embeddables has no key of its own to own or be owned by. */
        boolean isInCollection() {
            return prefix.contains("[");
        }
    }

    OwnershipCheck(ProcessingEnvironment environment) {
        this.messager = environment.getMessager();
        this.members = new Members(environment.getTypeUtils());
    }

    /** Checks the entities among the classes, and those that they lead to, which may come from a library. */
    void run(List<TypeElement> classes) {
        classes.stream().filter(OwnershipCheck::isEntity).forEach(this::include);
        while (!unread.isEmpty()) {
            TypeElement entity = unread.remove();
            read(new Place(entity, "", List.of()), (DeclaredType) entity.asType(), Members.hasPropertyAccess(entity));
        }
        for (Ownership.Problem problem : new Ownership(List.copyOf(relations.keySet())).problems()) {
            messager.printMessage(Diagnostic.Kind.ERROR, problem.message(), relations.get(problem.relation()));
        }
    }

    /** Gives the entity's name, and sees to it that the entity is read. */
    private String include(TypeElement entity) {
        String name = names.get(entity);
        if (name == null) {
            name = Annotations.jpaValue(entity, "Entity", "name")
                    .map(Object::toString)
                    .filter(given -> !given.isEmpty())
                    .orElse(entity.getSimpleName().toString());
            // Namesakes belong to different persistence units, and must not be taken for one kind.
            name = names.containsValue(name) ? entity.getQualifiedName().toString() : name;
            names.put(entity, name);
            unread.add(entity);
            kind(entity);
        }
        return name;
    }

    private String kind(TypeElement entity) {
        List<String> lineage = Members.lineage(entity).stream()
                .filter(OwnershipCheck::isEntity)
                .map(this::include)
                .toList();
        return lineage.get(lineage.size() - 1);
    }

    private void read(Place place, DeclaredType holder, boolean propertyAccess) {
        List<Member> all = members.of(holder, propertyAccess);
        Map<String, Member> attributes = new LinkedHashMap<>();
        all.stream().filter(Member::persistent).forEach(member -> attributes.putIfAbsent(member.name(), member));
        attributes.values().forEach(attribute -> read(place, attribute));
        for (Member member : all) {
            Member mapped = attributes.get(member.name());
            Set<Relation.Mark> marks = Annotations.marks(member.element());
            if (!member.persistent()
                    && !marks.isEmpty()
                    && (mapped == null || !Annotations.marks(mapped.element()).containsAll(marks))) {
                report(
                        place,
                        member,
                        mapped == null
                                ? "is not persistent, so its mark would have no effect. Remove the mark."
                                : "is mapped on its %s, so a mark here would have no effect. Move the mark there."
                                        .formatted(isGetter(mapped) ? "getter" : "field"));
            }
        }
    }

    private void read(Place place, Member attribute) {
        Element element = attribute.element();
        Optional<String> relation = RELATIONS.keySet().stream()
                .filter(name -> Annotations.hasJpa(element, name))
                .findFirst();
        Set<Relation.Mark> marks = Annotations.marks(element);
        if (relation.isPresent() && !place.isInCollection()) {
            describe(place, attribute, relation.get());
        } else if (marks.contains(Relation.Mark.OWNED) || marks.contains(Relation.Mark.PARENT)) {
            report(place, attribute, "is marked @Owned or @Parent, but is no relation of an entity. Remove the mark.");
        } else {
            boolean plural = Annotations.hasJpa(element, "ElementCollection");
            DeclaredType held =
                    held(attribute, plural, Annotations.jpaValue(element, "ElementCollection", "targetClass"));
            if (held != null
                    && (Annotations.hasJpa(held.asElement(), "Embeddable")
                            || Annotations.hasJpa(element, "Embedded", "EmbeddedId"))
                    && !place.embeddables().contains(held.asElement())) {
                read(
                        place.inside(attribute.name() + (plural ? "[]" : ""), held.asElement()),
                        held,
                        isGetter(attribute));
            }
        }
    }

    private void describe(Place place, Member attribute, String annotation) {
        Element element = attribute.element();
        DeclaredType held =
                held(attribute, annotation.endsWith("Many"), Annotations.jpaValue(element, annotation, "targetEntity"));
        // A target that is missing is the compiler's to report, and one that is no entity is the provider's.
        if (held == null || !(held.asElement() instanceof TypeElement target) || !isEntity(target)) {
            return;
        }
        Function<String, String> value = member -> Annotations.jpaValue(element, annotation, member)
                .map(Object::toString)
                .orElse("");
        boolean removes = value.apply("orphanRemoval").equals("true")
                || value.apply("cascade").matches(".*\\b(ALL|REMOVE)\\b.*");
        relations.put(
                new Relation(
                        include(place.entity()),
                        place.prefix() + attribute.name(),
                        kind(place.entity()),
                        include(target),
                        kind(target),
                        requireNonNull(RELATIONS.get(annotation)),
                        value.apply("mappedBy"),
                        removes,
                        Annotations.marks(element)),
                element);
    }

    /** The class of an attribute's value, or of its elements, unless the annotation names one. */
    private static @Nullable DeclaredType held(Member attribute, boolean plural, Optional<Object> named) {
        if (named.orElse(null) instanceof DeclaredType type) {
            return type;
        }
        if (attribute.type() instanceof ArrayType array) {
            return bound(array.getComponentType());
        }
        DeclaredType type = bound(attribute.type());
        if (!plural || type == null) {
            return type;
        }
        // The last argument is a collection's element, and a map's value.
        List<? extends TypeMirror> arguments = type.getTypeArguments();
        return arguments.isEmpty() ? null : bound(arguments.get(arguments.size() - 1));
    }

    private static @Nullable DeclaredType bound(@Nullable TypeMirror type) {
        if (type instanceof TypeVariable variable) {
            return bound(variable.getUpperBound());
        }
        if (type instanceof WildcardType wildcard) {
            return bound(wildcard.getExtendsBound());
        }
        return type instanceof DeclaredType declared ? declared : null;
    }

    private void report(Place place, Member member, String mistake) {
        messager.printMessage(
                Diagnostic.Kind.ERROR,
                "%s.%s%s %s".formatted(include(place.entity()), place.prefix(), member.name(), mistake),
                member.element());
    }

    private static boolean isGetter(Member member) {
        return member.element().getKind() == ElementKind.METHOD;
    }

    private static boolean isEntity(TypeElement type) {
        return Annotations.hasJpa(type, "Entity");
    }
}
