package dev.kindred.processor;

import dev.kindred.internal.rules.Annotated;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;

/** Finds the attributes of a class by Jakarta Persistence's rules for access types and inheritance. */
final class Members {
    private static final Pattern GETTER = Pattern.compile("(?:get|is)(.+)");

    private final Types types;

    Members(Types types) {
        this.types = types;
    }

    /** The class and its superclasses, nearest first. */
    static List<TypeElement> lineage(TypeElement type) {
        List<TypeElement> lineage = new ArrayList<>(List.of(type));
        if (type.getSuperclass() instanceof DeclaredType parent && parent.asElement() instanceof TypeElement element) {
            lineage.addAll(lineage(element));
        }
        return lineage;
    }

    /** The place of the id decides how a hierarchy is accessed. */
    static boolean hasPropertyAccess(TypeElement entity) {
        return lineage(entity).stream()
                .filter(EntityList::isManaged)
                .flatMap(type -> type.getEnclosedElements().stream())
                .filter(member -> SourceAnnotations.hasJpa(member, "Id", "EmbeddedId"))
                .findFirst()
                .filter(id -> id.getKind() == ElementKind.METHOD)
                .isPresent();
    }

    /** The members of a class and of its mapped superclasses, up to the entity that it extends, if any. */
    List<Member> of(DeclaredType holder, boolean propertyAccess) {
        List<Member> members = new ArrayList<>();
        for (TypeElement type : lineage((TypeElement) holder.asElement())) {
            boolean inherited = !type.equals(holder.asElement());
            if (inherited && SourceAnnotations.hasJpa(type, "Entity")) {
                break;
            }
            if (!inherited || EntityList.isManaged(type)) {
                boolean byProperty = type.getKind() != ElementKind.RECORD && isByProperty(type, propertyAccess);
                for (Element element : type.getEnclosedElements()) {
                    attributeName(element).ifPresent(name -> members.add(member(holder, element, name, byProperty)));
                }
            }
        }
        return members;
    }

    private Member member(DeclaredType holder, Element element, String name, boolean classByProperty) {
        boolean persistent = (element.getKind() == ElementKind.METHOD) == isByProperty(element, classByProperty)
                && !element.getModifiers().contains(Modifier.STATIC)
                && !element.getModifiers().contains(Modifier.TRANSIENT)
                && !SourceAnnotations.hasJpa(element, "Transient");
        TypeMirror type = types.asMemberOf(holder, element);
        return new Member(
                element, name, type instanceof ExecutableType getter ? getter.getReturnType() : type, persistent);
    }

    private static boolean isByProperty(Element element, boolean otherwise) {
        return SourceAnnotations.of(element)
                .text(Annotated.JPA + "Access", "value")
                .map("PROPERTY"::equals)
                .orElse(otherwise);
    }

    private static Optional<String> attributeName(Element element) {
        if (element.getKind() == ElementKind.FIELD) {
            return Optional.of(element.getSimpleName().toString());
        }
        Matcher getter = GETTER.matcher(element.getSimpleName());
        if (element instanceof ExecutableElement method
                && method.getParameters().isEmpty()
                && getter.matches()) {
            // As in JavaBeans, getURL stands for URL.
            String name = getter.group(1);
            return Optional.of(
                    name.length() > 1 && Character.isUpperCase(name.charAt(1))
                            ? name
                            : Character.toLowerCase(name.charAt(0)) + name.substring(1));
        }
        return Optional.empty();
    }
}
