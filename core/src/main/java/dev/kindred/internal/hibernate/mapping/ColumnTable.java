package dev.kindred.internal.hibernate.mapping;

import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.rules.StoredNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.metamodel.mapping.SelectablePath;
import org.jspecify.annotations.Nullable;

/** The SQL columns that attributes are mapped to. They matter where two attributes share one, and to name indexes. */
final class ColumnTable {
    private final Map<Attribute, List<TableColumn>> columns = new HashMap<>();
    private final Map<ClassModel, List<Attribute>> hidden = new HashMap<>();
    private final Map<Attribute, List<String>> formerNames = new HashMap<>();
    private final Set<Attribute> unique = new HashSet<>();
    private final Set<Attribute> indexed = new HashSet<>();
    private final Map<Attribute, ModelPart> parts = new HashMap<>();
    private final Map<Attribute, ModelPart> notById = new HashMap<>();
    private final Set<Attribute> lookedUp = new HashSet<>();

    private final Map<ClassModel, Set<Set<String>>> referenced = new HashMap<>();

    record TableColumn(String table, String name) {
        static TableColumn of(SelectableMapping column) {
            // The parts of a JSON or XML embeddable are all selected from its one column.
            SelectablePath path = column.getSelectablePath();
            String name = path == null || path.getParent() == null ? column.getSelectionExpression() : path.toString();
            return new TableColumn(
                    column.getContainingTableExpression(),
                    StoredNames.unquoted(name).toLowerCase(Locale.ROOT));
        }
    }

    static List<TableColumn> of(ModelPart part) {
        List<TableColumn> found = new ArrayList<>();
        part.forEachSelectable((index, column) -> found.add(TableColumn.of(column)));
        return found;
    }

    void add(Attribute attribute, ModelPart part) {
        columns.put(attribute, of(part));
        parts.put(attribute, part);
    }

    /** What has the attribute's columns in Hibernate's mapping; null if it has none in its entity's tables. */
    @Nullable
    ModelPart part(Attribute attribute) {
        return parts.get(attribute);
    }

    /** Adds what a collection keeps in its elements without an attribute of theirs. */
    void addHidden(ClassModel holder, Attribute attribute, ModelPart part) {
        add(attribute, part);
        hidden.computeIfAbsent(holder, unused -> new ArrayList<>()).add(attribute);
    }

    boolean isHidden(List<Attribute> path) {
        return hidden.values().stream().anyMatch(attributes -> attributes.contains(path.get(0)));
    }

    List<TableColumn> of(Attribute attribute) {
        return columns.getOrDefault(attribute, List.of());
    }

    void addFormerNames(Attribute attribute, List<String> names) {
        formerNames.put(attribute, names);
    }

    List<String> formerNames(Attribute attribute) {
        return formerNames.getOrDefault(attribute, List.of());
    }

    /** Notes an attribute that asks for its index by annotation. */
    void markIndexed(Attribute attribute) {
        indexed.add(attribute);
    }

    boolean isMarkedIndexed(Attribute attribute) {
        return indexed.contains(attribute);
    }

    void markUnique(Attribute attribute) {
        unique.add(attribute);
    }

    boolean isUnique(Attribute attribute) {
        return unique.contains(attribute);
    }

    /** Notes a relation whose columns hold something other than its target's id. */
    void markNotById(Attribute attribute, ModelPart target) {
        notById.put(attribute, target);
    }

    /** What such a relation refers to; null for one that refers to the id. */
    @Nullable
    ModelPart targetOf(Attribute attribute) {
        return notById.get(attribute);
    }

    /** Notes the columns that a foreign key refers to in place of the id. SQL has them unique. */
    void addReferenced(ClassModel target, ModelPart key) {
        referenced
                .computeIfAbsent(target, unused -> new LinkedHashSet<>())
                .add(of(key).stream().map(TableColumn::name).collect(Collectors.toSet()));
    }

    /** For each set of referenced columns, the attributes that map exactly those. */
    List<List<List<Attribute>>> referenced(ClassModel type) {
        List<List<List<Attribute>>> keys = new ArrayList<>();
        for (Set<String> names : referenced.getOrDefault(type, Set.of())) {
            Set<String> left = new HashSet<>(names);
            List<List<Attribute>> key = new ArrayList<>();
            for (List<Attribute> path : leaves(type)) {
                List<String> own =
                        of(Attribute.last(path)).stream().map(TableColumn::name).toList();
                if (left.containsAll(own) && left.removeAll(own)) {
                    key.add(path);
                }
            }
            if (left.isEmpty()) {
                keys.add(key);
            }
        }
        return keys;
    }

    /** Notes an attribute that is a {@link Lookup}. */
    void markLookedUp(Attribute attribute) {
        lookedUp.add(attribute);
    }

    boolean isLookedUp(List<Attribute> path) {
        return lookedUp.contains(Attribute.last(path));
    }

    boolean isNotById(Attribute attribute) {
        return notById.containsKey(attribute);
    }

    /** The way to each attribute of a class that is no embeddable, hidden ones included. */
    List<List<Attribute>> leaves(ClassModel type) {
        List<Attribute> all = new ArrayList<>(type.idAttributes());
        all.addAll(type.attributes());
        for (ClassModel each = type; each != null; each = each.superclass()) {
            all.addAll(hidden.getOrDefault(each, List.of()));
        }
        return Attribute.leaves(all).toList();
    }
}
