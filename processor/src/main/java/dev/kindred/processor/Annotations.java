package dev.kindred.processor;

import dev.kindred.ownership.Relation;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/** Reads annotations by their names. */
final class Annotations {
    private static final String JPA = "jakarta.persistence.";
    private static final Map<Relation.Mark, String> MARKS = Map.of(
            Relation.Mark.OWNED, "dev.kindred.annotations.Owned",
            Relation.Mark.UNOWNED, "dev.kindred.annotations.Unowned",
            Relation.Mark.PARENT, "dev.kindred.annotations.Parent");

    private Annotations() {}

    /** Whether the element has any of the named annotations of Jakarta Persistence. */
    static boolean hasJpa(Element element, String... names) {
        return Stream.of(names).anyMatch(name -> find(element, JPA + name).isPresent());
    }

    /** The value that the source gives for a member of an annotation of Jakarta Persistence. */
    static Optional<Object> jpaValue(Element element, String name, String member) {
        return find(element, JPA + name).stream()
                .flatMap(annotation -> annotation.getElementValues().entrySet().stream())
                .filter(value -> value.getKey().getSimpleName().contentEquals(member))
                .map(value -> value.getValue().getValue())
                .findFirst();
    }

    static Set<Relation.Mark> marks(Element element) {
        return MARKS.entrySet().stream()
                .filter(mark -> find(element, mark.getValue()).isPresent())
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    private static Optional<? extends AnnotationMirror> find(Element element, String qualifiedName) {
        return element.getAnnotationMirrors().stream()
                .filter(annotation -> annotation.getAnnotationType().asElement() instanceof TypeElement type
                        && type.getQualifiedName().contentEquals(qualifiedName))
                .findFirst();
    }
}
