package dev.kindred.processor;

import dev.kindred.internal.rules.Annotated;
import dev.kindred.internal.rules.MappedAttribute;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * An attribute as the compiler knows it.
 *
 * @param held the class of its value or of its elements, if that is known
 * @param enclosing the attribute whose embeddable it lies in
 */
record SourceAttribute(
        MappedAttribute mapped,
        Member member,
        @Nullable DeclaredType held,
        @Nullable SourceAttribute enclosing) {
    Annotated annotated() {
        return mapped.annotated();
    }

    MappedAttribute.AttributeForm form() {
        return mapped.form();
    }

    /** The dotted name under which it is stored. */
    String property() {
        return (enclosing == null ? "" : enclosing.property() + ".") + mapped.property();
    }

    /** Whether its type names a class that does not exist, or that another processor has yet to generate. */
    boolean isUnresolved() {
        return isUnresolved(member.type());
    }

    private static boolean isUnresolved(TypeMirror type) {
        return type.getKind() == TypeKind.ERROR
                || (type instanceof ArrayType array && isUnresolved(array.getComponentType()))
                || (type instanceof DeclaredType declared
                        && declared.getTypeArguments().stream().anyMatch(SourceAttribute::isUnresolved));
    }
}
