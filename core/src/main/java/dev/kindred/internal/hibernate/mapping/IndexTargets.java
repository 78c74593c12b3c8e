package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.Index;
import dev.kindred.datastore.Query;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.rules.DeclaredIndex.Role;
import dev.kindred.internal.rules.DeclaredIndex.Target;
import jakarta.persistence.Lob;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.hibernate.metamodel.mapping.EntityDiscriminatorMapping;

/** What the indexes of a class may name, each with the way to its attribute. */
record IndexTargets(Mapping mapping, BootMapping boot, ColumnTable columns) {
    List<Target<List<Attribute>>> of(ClassModel type) {
        List<Target<List<Attribute>>> targets = new ArrayList<>();
        type.withSubclasses().forEach(each -> columns.leaves(each).forEach(path -> targets.add(target(each, path))));
        targets.add(new Target<>(standIn(type, new Link.Parent()), Index.ANCESTOR, List.of(), Role.PARENT));
        EntityDiscriminatorMapping discriminator = mapping.of(type).persister().getDiscriminatorMapping();
        if (discriminator != null) {
            targets.add(new Target<>(
                    standIn(type, new Link.ByProperty(KindModel.CLASS_PROPERTY)),
                    "",
                    List.of(discriminator.getSelectionExpression()),
                    Role.VALUE));
        }
        return targets;
    }

    private Target<List<Attribute>> target(ClassModel type, List<Attribute> path) {
        Attribute leaf = Attribute.last(path);

        Role role = leaf.link() instanceof Link.Parent
                ? Role.PARENT
                : !(leaf.link() instanceof Link.ByProperty || leaf.link() instanceof Link.ById)
                        ? Role.NOT_STORED
                        : boot.annotations(type, path).has(Lob.class)
                                ? Role.LOB
                                : type.idAttributes().contains(path.get(0)) ? Role.ID : Role.VALUE;
        return new Target<>(
                path,
                Attribute.dottedName(path),
                // A suggested index names the id as the datastore does.
                Stream.concat(
                                columns.of(leaf).stream().map(ColumnTable.TableColumn::name),
                                leaf.link() instanceof Link.ById ? Stream.of(Query.ID) : Stream.empty())
                        .toList(),
                role);
    }

    private static List<Attribute> standIn(ClassModel type, Link link) {
        return List.of(new Attribute("", link, new ValueModel.Reference(type, true), null, Set.of()));
    }
}
