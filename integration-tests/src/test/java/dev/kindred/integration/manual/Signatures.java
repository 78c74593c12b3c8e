package dev.kindred.integration.manual;

import static com.tngtech.archunit.core.domain.JavaModifier.ABSTRACT;
import static com.tngtech.archunit.core.domain.JavaModifier.FINAL;
import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.JavaModifier.STATIC;
import static com.tngtech.archunit.core.domain.JavaModifier.SYNTHETIC;
import static java.util.stream.Collectors.joining;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.JavaTypeVariable;
import java.lang.annotation.Retention;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a program may rely on in public types, as lines of the form "type: promise". A compatible change only adds lines.
 * The one addition that breaks programs is a method that they must supply, whose line ends in {@link #REQUIRED}.
 */
final class Signatures {
    private static final String REQUIRED = " required";

    private Signatures() {}

    static NavigableSet<String> of(Stream<JavaClass> types) {
        NavigableSet<String> lines = new TreeSet<>();
        types.filter(Signatures::isVisible)
                .forEach(type -> promises(type).stream()
                        .map(promise -> (type.getName() + ": " + promise)
                                .replaceAll("dev\\.kindred\\.|java\\.(lang|util)\\.", ""))
                        .forEach(lines::add));
        return lines;
    }

    static List<String> incompatibilities(Set<String> before, Set<String> after) {
        List<String> found = new ArrayList<>();
        before.stream().filter(line -> !after.contains(line)).forEach(line -> found.add("lost " + line));
        for (String line : after) {
            String type = line.substring(0, line.indexOf(' ') + 1);
            if (line.endsWith(REQUIRED)
                    && !before.contains(line)
                    && before.stream().anyMatch(old -> old.startsWith(type))) {
                found.add("new " + line);
            }
        }
        return found;
    }

    private static boolean isVisible(JavaClass type) {
        return isVisible(type.getModifiers())
                && type.getEnclosingClass().map(Signatures::isVisible).orElse(true);
    }

    private static boolean isVisible(Set<JavaModifier> modifiers) {
        return (modifiers.contains(PUBLIC) || modifiers.contains(PROTECTED)) && !modifiers.contains(SYNTHETIC);
    }

    private static List<String> promises(JavaClass type) {
        List<String> promises = new ArrayList<>();
        String sort = type.isInterface() ? "interface" : "class";
        promises.add(sort + typeParameters(type.getTypeParameters()));
        if (!type.isInterface() && type.getConstructors().stream().anyMatch(made -> isVisible(made.getModifiers()))) {
            if (!type.getModifiers().contains(FINAL)) {
                promises.add("can be extended");
            }
            if (!type.getModifiers().contains(ABSTRACT)) {
                promises.add("can be instantiated");
            }
        }
        type.tryGetAnnotationOfType(Retention.class).ifPresent(kept -> promises.add("is kept in " + kept.value()));
        type.tryGetAnnotationOfType(Target.class).stream()
                .flatMap(target -> Stream.of(target.value()))
                .forEach(place -> promises.add("annotates " + place));
        Stream.concat(type.getAllRawSuperclasses().stream(), type.getAllRawInterfaces().stream())
                .filter(parent -> isVisible(parent) || !parent.getName().startsWith("dev.kindred."))
                .filter(parent -> !parent.isEquivalentTo(Object.class))
                .filter(parent -> !parent.getName().contains(".internal."))
                .forEach(parent -> promises.add("is a " + parent.getName()));
        Stream.of(type.getConstructors(), type.getAllFields(), type.getAllMethods())
                .<JavaMember>flatMap(Set::stream)
                .filter(member -> member.getOwner().getName().startsWith("dev.kindred."))
                .filter(member -> isVisible(member.getModifiers()))
                .filter(member -> !member.getName().matches("equals|hashCode|toString"))
                .forEach(member -> promises.add(signature(member)));
        return promises;
    }

    private static String signature(JavaMember member) {
        String modifiers = (member.getModifiers().contains(PROTECTED) ? "protected " : "")
                + (member.getModifiers().contains(STATIC) ? "static " : "");
        if (member instanceof JavaField field) {
            return modifiers + field.getType().getName() + " " + field.getName();
        }
        JavaCodeUnit code = (JavaCodeUnit) member;
        List<JavaClass> thrown = code.getExceptionTypes();
        return modifiers
                + (code.isConstructor() ? "new" : code.getReturnType().getName() + " " + code.getName())
                + typeParameters(code.getTypeParameters())
                + "(" + names(code.getParameterTypes(), ", ") + ")"
                + (thrown.isEmpty() ? "" : " throws " + names(thrown, ", "))
                + (code instanceof JavaMethod method && isRequired(method) ? REQUIRED : "");
    }

    /** Applications implement the interfaces of a store, and fill in annotations. Kindred implements the others. */
    private static boolean isRequired(JavaMethod method) {
        JavaClass owner = method.getOwner();
        return owner.isAnnotation()
                ? method.getDefaultValue().isEmpty()
                : method.getModifiers().contains(ABSTRACT)
                        && owner.getPackageName().endsWith(".spi");
    }

    private static String typeParameters(List<? extends JavaTypeVariable<?>> variables) {
        return variables.isEmpty()
                ? ""
                : variables.stream()
                        .map(variable -> variable.getName() + " extends " + names(variable.getBounds(), " & "))
                        .map(text -> text.replaceFirst(" extends java.lang.Object$", ""))
                        .collect(joining(", ", "<", ">"));
    }

    private static String names(List<? extends JavaType> types, String separator) {
        return types.stream().map(JavaType::getName).collect(joining(separator));
    }
}
