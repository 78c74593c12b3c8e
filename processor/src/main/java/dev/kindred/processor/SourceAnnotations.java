package dev.kindred.processor;

import static dev.kindred.internal.rules.Annotated.JPA;

import dev.kindred.internal.rules.Annotated;
import dev.kindred.internal.rules.AnnotationUse;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;

/** Shows the compiler's annotations to the rules. */
final class SourceAnnotations {
    private SourceAnnotations() {}

    static Annotated of(Element element) {
        return new Annotated(element.getAnnotationMirrors().stream()
                .<AnnotationUse>map(Mirrored::new)
                .toList());
    }

    /** Whether the element has any of the named annotations of Jakarta Persistence. */
    static boolean hasJpa(Element element, String... names) {
        Annotated annotated = of(element);
        return Stream.of(names).anyMatch(name -> annotated.has(JPA + name));
    }

    private record Mirrored(AnnotationMirror mirror) implements AnnotationUse {
        @Override
        public String type() {
            return ((TypeElement) mirror.getAnnotationType().asElement())
                    .getQualifiedName()
                    .toString();
        }

        /** A value that is missing or wrong, which the compiler reports, reads as empty. */
        @Override
        public Object value(String member) {
            return ElementFilter.methodsIn(
                            mirror.getAnnotationType().asElement().getEnclosedElements())
                    .stream()
                    .filter(method -> method.getSimpleName().contentEquals(member))
                    .map(method -> mirror.getElementValues().containsKey(method)
                            ? mirror.getElementValues().get(method)
                            : method.getDefaultValue())
                    .filter(Objects::nonNull)
                    .findFirst()
                    .map(Mirrored::neutral)
                    .orElse(List.of());
        }

        @Override
        public Stream<AnnotationUse> nested(String member) {
            return values(member).stream()
                    .filter(AnnotationUse.class::isInstance)
                    .map(AnnotationUse.class::cast);
        }

        private static Object neutral(AnnotationValue given) {
            Object value = given.getValue();
            if (value instanceof List<?> array) {
                return array.stream()
                        .map(element -> neutral((AnnotationValue) element))
                        .toList();
            }
            return value instanceof AnnotationMirror inner
                    ? new Mirrored(inner)
                    : value instanceof VariableElement constant
                            ? constant.getSimpleName().toString()
                            : value;
        }
    }
}
