package dev.kindred.processor;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import dev.kindred.internal.rules.MappedAttribute;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** The typed properties of one generated class. */
record KindProperties(ProcessingEnvironment environment, SourceEntity entity) {
    List<FieldSpec> fields() {
        Set<String> taken = new HashSet<>();
        List<FieldSpec> fields = new ArrayList<>();
        // Where author.name and authorName want one constant, the entity's own attribute gets it.
        List<SourceAttribute> attributes = entity.attributes().stream()
                .filter(attribute -> !attribute.mapped().isInCollection())
                .sorted(Comparator.comparing(attribute -> attribute.enclosing() != null))
                .toList();
        for (SourceAttribute attribute : attributes) {
            ParameterizedTypeName type = typeOf(attribute);
            String path = attribute.mapped().path();
            if (type != null) {
                StringBuilder name = new StringBuilder(
                        path.replaceAll("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})|\\.", "_")
                                .toUpperCase(Locale.ROOT));
                // A field would hide a class of its name, such as UUID, but no expression here names one.
                while (!SourceVersion.isName(name) || !taken.add(name.toString())) {
                    name.append('_');
                }
                fields.add(FieldSpec.builder(type, name.toString(), Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL)
                        .addJavadoc("The attribute {@code $L}.\n", path)
                        .initializer("new $T<>($S)", type.rawType(), path)
                        .build());
            }
        }
        return fields;
    }

    /** Null for a map, and for a type that the generated class could not name. */
    private @Nullable ParameterizedTypeName typeOf(SourceAttribute attribute) {
        ClassName holder = ClassName.get(entity.type);
        TypeMirror declared = attribute.member().type();
        boolean plural = attribute.form() == MappedAttribute.AttributeForm.ELEMENTS
                || attribute.form() == MappedAttribute.AttributeForm.TO_MANY;
        TypeMirror value = attribute.held() != null || plural ? attribute.held() : declared;
        if (value == null
                || !Generated.isVisible(value, holder.packageName())
                || (plural && isA(declared, "java.util.Map"))) {
            return null;
        }
        TypeName name = TypeName.get(value).withoutAnnotations().box();
        if (attribute.mapped().type().equals("java.lang.String")) {
            return ParameterizedTypeName.get(Generated.typed("TextProperty"), holder);
        }
        boolean ordered = attribute.form() == MappedAttribute.AttributeForm.BASIC
                && (value.getKind().isPrimitive() || isA(value, "java.lang.Comparable"));
        return ParameterizedTypeName.get(
                Generated.typed(plural ? "CollectionProperty" : ordered ? "OrderedProperty" : "Property"),
                holder,
                name);
    }

    private boolean isA(TypeMirror type, String supertype) {
        Types types = environment.getTypeUtils();
        return types.isSubtype(
                types.erasure(type),
                types.erasure(
                        environment.getElementUtils().getTypeElement(supertype).asType()));
    }
}
