package dev.kindred.processor;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.WildcardTypeName;
import dev.kindred.internal.rules.Annotated;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * The methods of one generated class that make keys.
 *
 * @param parent the class that owns the entity, if any
 */
record KeyFactories(SourceEntity entity, @Nullable TypeName parent) {
    /** One way to give an id: its type, and how the run-time {@code Kind} is given it. */
    private record IdForm(TypeName type, CodeBlock argument, boolean needsMapping) {}

    List<MethodSpec> methods() {
        List<MethodSpec> methods = new ArrayList<>();
        for (IdForm form : idForms()) {
            methods.add(factory("key", form, parent)
                    .addJavadoc(parent == null ? "The key for an id.\n" : "The key for an id under its owner.\n")
                    .build());
            if (parent != null) {
                methods.add(factory("rootKey", form, null)
                        .addJavadoc("The key of an entity that has no owner.\n")
                        .build());
            }
        }
        methods.add(method("key")
                .addJavadoc("Types a key, and throws if it is of another kind.\n")
                .addParameter(Generated.KEY, "key")
                .addStatement("return kind.checked(key)")
                .build());
        methods.add(method("keyOf")
                .addJavadoc("The whole key of a persisted entity.\n")
                .addParameter(Generated.ENTITY_MANAGER, "manager")
                .addParameter(ClassName.get(entity.type), "entity")
                .addStatement("return kind.keyOf(manager, entity)")
                .build());
        return methods;
    }

    private List<IdForm> idForms() {
        String type = entity.idType();
        if (type.equals(SourceEntity.IdTypes.KEY)) {
            CodeBlock last = CodeBlock.of("$T.of(kind.name(), id)", Generated.KEY);
            return List.of(
                    new IdForm(TypeName.LONG, last, false), new IdForm(ClassName.get(String.class), last, false));
        }
        if (SourceEntity.IdTypes.NUMBERS.contains(type)) {
            return List.of(
                    new IdForm(TypeName.get(entity.ids().get(0).member().type()).unbox(), CodeBlock.of("id"), false));
        }
        if (SourceEntity.IdTypes.NAMES.contains(type)) {
            return List.of(new IdForm(ClassName.bestGuess(type), CodeBlock.of("id.toString()"), false));
        }
        return idClass()
                .filter(id -> Generated.isVisible(id, ClassName.get(entity.type).packageName()))
                .map(id -> new IdForm(TypeName.get(id), CodeBlock.of("id"), true))
                .stream()
                .toList();
    }

    /** Empty where the id is a relation, or several attributes without an id class. */
    private Optional<TypeMirror> idClass() {
        List<SourceAttribute> ids = entity.ids();
        return Members.lineage(entity.type).stream()
                .flatMap(type -> SourceAnnotations.of(type).find(Annotated.JPA + "IdClass").stream())
                .map(use -> use.value("value"))
                .filter(TypeMirror.class::isInstance)
                .map(TypeMirror.class::cast)
                .findFirst()
                .or(() -> ids.size() == 1 && !ids.get(0).mapped().isRelation()
                        ? Optional.of(ids.get(0).member().type())
                        : Optional.empty());
    }

    private MethodSpec.Builder factory(String name, IdForm form, @Nullable TypeName under) {
        MethodSpec.Builder method = method(name);
        if (form.needsMapping()) {
            method.addParameter(ClassName.get("jakarta.persistence", "EntityManagerFactory"), "factory");
        }
        if (under != null) {
            method.addParameter(Generated.typed("KeyOf", WildcardTypeName.subtypeOf(under)), "parent");
        }
        return method.addParameter(form.type(), "id")
                .addStatement(
                        "return kind.key($L$L, $L)",
                        form.needsMapping() ? "factory, " : "",
                        under == null ? "null" : CodeBlock.of("$T.requireNonNull(parent)", Objects.class),
                        form.argument());
    }

    private MethodSpec.Builder method(String name) {
        return MethodSpec.methodBuilder(name)
                .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
                .returns(Generated.typed("KeyOf", ClassName.get(entity.type)));
    }
}
