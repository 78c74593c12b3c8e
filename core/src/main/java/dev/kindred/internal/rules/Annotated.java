package dev.kindred.internal.rules;

import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The annotations of one class or attribute, by their qualified names. */
public record Annotated(List<AnnotationUse> uses) {
    public static final String JPA = "jakarta.persistence.";
    public static final String HIBERNATE = "org.hibernate.annotations.";
    public static final String KINDRED = "dev.kindred.annotations.";

    /** Describes annotations as they are at run time. */
    public static Annotated of(Stream<Annotation> annotations) {
        return new Annotated(annotations.<AnnotationUse>map(Reflected::new).toList());
    }

    public Optional<AnnotationUse> find(String type) {
        return uses.stream().filter(use -> use.type().equals(type)).findFirst();
    }

    public boolean has(String type) {
        return find(type).isPresent();
    }

    public boolean has(String type, Predicate<AnnotationUse> test) {
        return find(type).filter(test).isPresent();
    }

    /** Each use of a repeatable annotation, whose container has the plural for its name. */
    public Stream<AnnotationUse> each(String type) {
        return Stream.concat(
                find(type).stream(), find(type + "s").stream().flatMap(container -> container.nested("value")));
    }

    /** A member's text, unless the annotation is absent or the text is empty. */
    public Optional<String> text(String type, String member) {
        return find(type).map(use -> use.text(member)).filter(text -> !text.isEmpty());
    }

    private record Reflected(Annotation annotation) implements AnnotationUse {
        @Override
        public String type() {
            return annotation.annotationType().getName();
        }

        @Override
        public Object value(String member) {
            try {
                return neutral(annotation.annotationType().getMethod(member).invoke(annotation));
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException("@" + type() + " has no member " + member + ".", e);
            }
        }

        /** What Hibernate builds for {@code orm.xml} may leave a member null. */
        private static Object neutral(@Nullable Object value) {
            if (value instanceof Object[] array) {
                return Stream.of(array).map(Reflected::neutral).toList();
            }
            return value instanceof Annotation inner ? new Reflected(inner) : value == null ? List.of() : value;
        }

        @Override
        public String text(String member) {
            Object value = value(member);
            return value instanceof List ? "" : value.toString();
        }
    }
}
