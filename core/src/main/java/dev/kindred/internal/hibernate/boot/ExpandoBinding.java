package dev.kindred.internal.hibernate.boot;

import dev.kindred.annotations.Expando;
import dev.kindred.internal.hibernate.compat.Internals;
import dev.kindred.internal.hibernate.mapping.BootException;
import java.lang.annotation.Annotation;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.hibernate.annotations.AttributeBinderType;
import org.hibernate.binder.AttributeBinder;
import org.hibernate.boot.MetadataBuilder;
import org.hibernate.boot.registry.StandardServiceRegistry;
import org.hibernate.boot.spi.MetadataBuilderImplementor;
import org.hibernate.boot.spi.MetadataBuilderInitializer;
import org.hibernate.boot.spi.MetadataBuildingContext;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.mapping.BasicValue;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.models.spi.ModelsContext;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.type.descriptor.java.AbstractJavaType;
import org.hibernate.type.descriptor.java.BasicJavaType;
import org.hibernate.type.descriptor.java.MutableMutabilityPlan;
import org.hibernate.type.descriptor.jdbc.VarbinaryJdbcType;
import org.jspecify.annotations.Nullable;

/**
 * Makes an {@link Expando} map a basic attribute that Hibernate copies and compares, so that it is merged, refreshed and
 * checked for changes like any other. The annotation cannot name Hibernate's binder itself, as its module has no Hibernate.
 */
public final class ExpandoBinding implements MetadataBuilderInitializer, AttributeBinder<ExpandoBinding.Bound> {
    @Override
    public void contribute(MetadataBuilder builder, StandardServiceRegistry services) {
        if (!(services.requireService(ConfigurationService.class).getSettings().get(AvailableSettings.DIALECT)
                instanceof StorageDialect)) {
            return;
        }
        ModelsContext models =
                ((MetadataBuilderImplementor) builder).getBootstrapContext().getModelsContext();
        Internals.substitute(models, Expando.class, new Usage());
    }

    /** Hibernate finds a binder on the type of an annotation, so each {@code @Expando} passes for one of these. */
    @Retention(RetentionPolicy.RUNTIME)
    @AttributeBinderType(binder = ExpandoBinding.class)
    public @interface Bound {}

    private record Usage() implements Expando, Bound {
        @Override
        public Class<? extends Annotation> annotationType() {
            return Bound.class;
        }
    }

    @Override
    public void bind(Bound mark, MetadataBuildingContext context, PersistentClass entity, Property property) {
        if (!(property.getValue() instanceof BasicValue value)) {
            throw new BootException(entity.getJpaEntityName() + "." + property.getName()
                    + " is an @Expando and has another mapping too. Keep @Expando alone.");
        }
        value.setExplicitJavaTypeAccess(types -> new Entries());
        value.setExplicitJdbcTypeAccess(types -> VarbinaryJdbcType.INSTANCE);
    }

    private static final class Entries extends AbstractJavaType<Object> implements BasicJavaType<Object> {
        private static final long serialVersionUID = 1;

        Entries() {
            super(Map.class, new Copies());
        }

        @Override
        public <X> X unwrap(Object value, Class<X> type, WrapperOptions options) {
            return type.cast(value);
        }

        @Override
        public <X> Object wrap(X value, WrapperOptions options) {
            return value;
        }
    }

    private static final class Copies extends MutableMutabilityPlan<Object> {
        private static final long serialVersionUID = 1;

        @Override
        protected Object deepCopyNotNull(Object value) {
            if (value instanceof Map<?, ?> entries) {
                Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
                entries.forEach((name, held) -> copy.put(name, deepCopy(held)));
                return copy;
            }
            return value instanceof Collection<?> elements
                    ? new ArrayList<>(elements)
                    : value instanceof byte[] bytes ? bytes.clone() : value;
        }
    }
}
