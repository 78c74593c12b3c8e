package dev.kindred.internal.hibernate.mapping;

import dev.kindred.annotations.FormerName;
import dev.kindred.internal.rules.Annotated;
import dev.kindred.internal.rules.RelationRules;
import dev.kindred.internal.rules.StoredNames;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.hibernate.annotations.NotFound;
import org.hibernate.annotations.NotFoundAction;
import org.hibernate.models.spi.AnnotationTarget;
import org.hibernate.models.spi.ClassDetails;
import org.hibernate.models.spi.ClassDetailsRegistry;
import org.jspecify.annotations.Nullable;

/** The annotations of a class or an attribute, with those that {@code orm.xml} stands for. */
record Annotations(List<AnnotationTarget> targets) {
    static final Annotations NONE = new Annotations(List.of());

    /** Of the class alone. */
    static Annotations of(ClassDetailsRegistry classes, Class<?> type) {
        return new Annotations(List.of(classes.resolveClassDetails(type.getName())));
    }

    /** Of the field and the getter, in the nearest class that has a field or an annotated getter of that name. */
    static Annotations of(ClassDetailsRegistry classes, Class<?> type, String attribute) {
        List<AnnotationTarget> members = new ArrayList<>();
        for (ClassDetails owner = classes.resolveClassDetails(type.getName());
                owner != null && members.isEmpty() && !owner.getName().equals(Object.class.getName());
                owner = owner.getSuperClass()) {
            owner.getFields().stream()
                    .filter(field -> field.getName().equals(attribute))
                    .forEach(members::add);
            owner.getMethods().stream()
                    .filter(method -> method.isPersistable()
                            && attribute.equals(method.resolveAttributeName())
                            && method.getDirectAnnotationUsages().stream().anyMatch(Annotations::isMapping))
                    .forEach(members::add);
        }
        return new Annotations(members);
    }

    private static boolean isMapping(Annotation annotation) {
        String name = annotation.annotationType().getName();
        return Stream.of("jakarta.persistence.", "org.hibernate.annotations.", "dev.kindred.")
                .anyMatch(name::startsWith);
    }

    <A extends Annotation> @Nullable A get(Class<A> type) {
        for (AnnotationTarget target : targets) {
            A found = target.getDirectAnnotationUsage(type);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    <A extends Annotation> boolean has(Class<A> type, Predicate<A> test) {
        A found = get(type);
        return found != null && test.test(found);
    }

    boolean has(Class<? extends Annotation> type) {
        return get(type) != null;
    }

    Stream<Annotation> all() {
        return targets.stream().flatMap(target -> target.getDirectAnnotationUsages().stream());
    }

    /** What {@link FormerName} gives, oldest first. */
    List<String> formerNames() {
        FormerName former = get(FormerName.class);
        return former == null ? List.of() : List.of(former.value());
    }

    /** As the rules take them. */
    Annotated annotated() {
        return Annotated.of(all());
    }

    String mappedBy() {
        return RelationRules.mappedBy(annotated());
    }

    boolean ignoresMissingTarget() {
        return has(NotFound.class, notFound -> notFound.action() == NotFoundAction.IGNORE);
    }

    boolean hasNoConstraint() {
        return RelationRules.hasNoConstraint(annotated());
    }

    String propertyName(String attribute) {
        return StoredNames.property(attribute, annotated());
    }
}
