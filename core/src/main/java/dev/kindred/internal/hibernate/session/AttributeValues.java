package dev.kindred.internal.hibernate.session;

import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.mapping.Embeddables;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ValueModel;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** Picks values out of an instance, looking inside its embeddables too. */
public final class AttributeValues {
    private AttributeValues() {}

    public static Stream<Object> of(
            Mapping mapping, SharedSessionContractImplementor session, Object instance, Predicate<Attribute> which) {
        ClassBinding binding = mapping.of(session.getEntityPersister(null, instance));
        return IntStream.range(0, binding.attributes().length)
                .boxed()
                .flatMap(i -> of(
                        mapping,
                        binding.attributes()[i],
                        () -> binding.persister().getValue(instance, i),
                        which));
    }

    private static Stream<Object> of(
            Mapping mapping,
            @Nullable Attribute attribute,
            Supplier<@Nullable Object> getter,
            Predicate<Attribute> which) {
        if (attribute != null
                && attribute.plural() == null
                && attribute.value() instanceof ValueModel.Embedded embedded
                && !embedded.any()) {
            return Stream.ofNullable(getter.get())
                    .flatMap(value -> IntStream.range(0, embedded.attributes().size())
                            .boxed()
                            .flatMap(i -> of(
                                    mapping,
                                    embedded.attributes().get(i),
                                    () -> Embeddables.part(mapping.of(embedded), value, i),
                                    which)));
        }
        return attribute != null && which.test(attribute) ? Stream.ofNullable(getter.get()) : Stream.empty();
    }
}
