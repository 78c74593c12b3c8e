package dev.kindred.internal.evolution;

import dev.kindred.annotations.Owned;
import dev.kindred.annotations.Unowned;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import jakarta.persistence.CascadeType;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import jakarta.persistence.OrderColumn;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What the annotations on a ported relation tell of how the plugin mapped it. */
final class FormerMapping {
    private final List<AnnotatedElement> members;

    FormerMapping(ClassModel holder, Attribute relation) {
        this.members = Stream.<Class<?>>iterate(holder.javaType(), Objects::nonNull, Class::getSuperclass)
                .<AnnotatedElement>flatMap(type -> Stream.concat(
                        Stream.of(type.getDeclaredFields())
                                .filter(field -> field.getName().equals(relation.name())),
                        Stream.of(type.getDeclaredMethods())
                                .filter(method -> method.getName().equalsIgnoreCase("get" + relation.name()))))
                .toList();
    }

    private <A extends Annotation> Stream<A> all(Class<A> type) {
        return members.stream().flatMap(member -> Stream.ofNullable(member.getAnnotation(type)));
    }

    private boolean has(Class<? extends Annotation> type) {
        return all(type).findAny().isPresent();
    }

    Stream<String> orderColumns() {
        return all(OrderColumn.class).map(OrderColumn::name);
    }

    /** Whether it surely owned its targets, even if this mapping has had to make them references. */
    boolean wasOwned() {
        return has(Owned.class) || (removes() && !has(Unowned.class));
    }

    boolean wasUnowned() {
        return has(ManyToOne.class) || has(ManyToMany.class) || (has(Unowned.class) && !removes());
    }

    private boolean removes() {
        return all(OneToOne.class).anyMatch(relation -> relation.orphanRemoval() || removes(relation.cascade()))
                || all(OneToMany.class).anyMatch(relation -> relation.orphanRemoval() || removes(relation.cascade()));
    }

    private static boolean removes(CascadeType[] cascades) {
        return Stream.of(cascades).anyMatch(cascade -> cascade == CascadeType.ALL || cascade == CascadeType.REMOVE);
    }
}
