package dev.kindred.internal.rules;

import static dev.kindred.internal.rules.Annotated.JPA;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An index or unique constraint on an entity's table, with the attributes that it names.
 *
 * @param <T> how the caller knows an attribute
 * @param ordered false for a mere constraint
 */
public record DeclaredIndex<T>(List<IndexPart<T>> parts, boolean unique, boolean ordered) {
    /** Something that an index may name, by its dotted path or by one of its columns. */
    public record Target<T>(T attribute, String path, List<String> columns, Role role) {
        boolean hasColumn(String name) {
            return columns.stream().map(StoredNames::loosely).anyMatch(StoredNames.loosely(name)::equals);
        }
    }

    /** What a target is to an index. */
    public enum Role {
        VALUE,
        /** The id, or a part of it. */
        ID,
        /** The reference to the entity's owner, which lies in the key. */
        PARENT,
        LOB,
        /** A relation that other entities keep. */
        NOT_STORED
    }

    /** One column, or with {@code ignoresCase} its {@code lower} or {@code upper}. */
    public record IndexPart<T>(Target<T> target, boolean descending, boolean ignoresCase) {}

    private static final Pattern CASE_CALL =
            Pattern.compile("(?i)\\(?\\s*(?:lower|upper)\\s*\\(\\s*([^()\\s]+)\\s*\\)\\s*\\)?");

    /** Those that a class declares, but for any that are refused. */
    public static <T> List<DeclaredIndex<T>> of(
            String entity, Annotated entityClass, List<Target<T>> targets, Consumer<String> refuse) {
        List<DeclaredIndex<T>> declared = new ArrayList<>();
        Resolver<T> resolver = new Resolver<>(entity, withJoinColumns(entityClass, targets), refuse);
        Stream.concat(entityClass.find(JPA + "Table").stream(), entityClass.each(JPA + "SecondaryTable"))
                .forEach(table -> {
                    table.nested("indexes")
                            .forEach(index -> resolver.resolve(
                                            List.of(index.text("columnList").split(",", -1)),
                                            index.flag("unique"),
                                            true)
                                    .ifPresent(declared::add));
                    table.nested("uniqueConstraints")
                            .forEach(constraint -> resolver.resolve(constraint.values("columnNames"), true, false)
                                    .ifPresent(declared::add));
                });
        return declared;
    }

    /** A subclass's table or a secondary one may have a name of its own for the id's column. */
    private static <T> List<Target<T>> withJoinColumns(Annotated entityClass, List<Target<T>> targets) {
        Stream<Target<T>> renamed = Stream.concat(
                        entityClass.each(JPA + "PrimaryKeyJoinColumn"),
                        entityClass.each(JPA + "SecondaryTable").flatMap(table -> table.nested("pkJoinColumns")))
                .flatMap(join -> targets.stream()
                        .filter(target -> target.role() == Role.ID)
                        .filter(id -> join.text("referencedColumnName").isEmpty()
                                || id.hasColumn(join.text("referencedColumnName")))
                        .map(id -> new Target<>(id.attribute(), id.path(), List.of(join.text("name")), Role.ID)));
        return Stream.concat(targets.stream(), renamed).toList();
    }

    /** Whether it starts with the owner, and so serves queries under one. */
    public boolean byAncestor() {
        return parts.get(0).target().role() == Role.PARENT;
    }

    /** The columns that it sorts by, after any owner. */
    public List<IndexPart<T>> sorts() {
        if (!ordered) {
            return List.of();
        }
        // One column is read in either direction.
        return byAncestor()
                ? parts.subList(1, parts.size())
                : parts.size() == 1
                        ? List.of(new IndexPart<>(
                                parts.get(0).target(), false, parts.get(0).ignoresCase()))
                        : parts;
    }

    private record Resolver<T>(String entity, List<Target<T>> targets, Consumer<String> refuse) {
        Optional<DeclaredIndex<T>> resolve(List<?> items, boolean unique, boolean ordered) {
            List<IndexPart<T>> parts = new ArrayList<>();
            for (Object item : items) {
                String text = item.toString().strip();
                if (text.isEmpty() && !parts.isEmpty()) {
                    continue;
                }
                String name = ordered ? text.replaceFirst("(?i)\\s+(asc|desc)(\\s+nulls\\s+\\w+)?$", "") : text;
                Matcher call = CASE_CALL.matcher(name);
                boolean ignoresCase = call.matches();
                Target<T> target = name.isEmpty() ? null : named(ignoresCase ? call.group(1) : name);
                if (target != null && ignoresCase && target.role() == Role.ID) {
                    refuse.accept(
                            entity + "." + target.path()
                                    + " is an id, which no index on lower or upper takes. Mark an id of one attribute @IgnoreCase.");
                    return Optional.empty();
                }
                if (target == null || target.role() == Role.NOT_STORED) {
                    refuse.accept(
                            "An index or unique constraint of %s names '%s', which is no column or stored attribute of it. Name one, such as 'address.city'."
                                    .formatted(entity, name));
                    return Optional.empty();
                }
                if (target.role() == Role.LOB && !unique) {
                    refuse.accept(
                            "An index of %s names '%s', which is a @Lob and so is not indexed. Take it out of the index, or remove @Lob: a plain String may be as long."
                                    .formatted(entity, name));
                    return Optional.empty();
                }
                parts.add(
                        new IndexPart<>(target, text.substring(name.length()).matches("(?i)\\s+desc.*"), ignoresCase));
            }
            return parts.isEmpty() ? Optional.empty() : Optional.of(new DeclaredIndex<>(parts, unique, ordered));
        }

        private @Nullable Target<T> named(String name) {
            Predicate<Target<T>> byColumn = target -> target.hasColumn(name);
            Predicate<Target<T>> byPath = target -> target.path().equals(name);
            // Of several attributes on one column, a relation is the one that queries filter by.
            return Stream.of(byColumn.and(target -> target.role() == Role.PARENT), byColumn, byPath)
                    .flatMap(test -> targets.stream().filter(test))
                    .findFirst()
                    .orElse(null);
        }
    }
}
