package dev.kindred.internal.hibernate.boot;

import dev.kindred.internal.hibernate.adapter.KindredSessionFactory;
import dev.kindred.internal.hibernate.adapter.Listeners;
import dev.kindred.internal.hibernate.compat.Internals;
import dev.kindred.internal.hibernate.mapping.BootMapping;
import dev.kindred.internal.hibernate.mapping.Refusals;
import dev.kindred.internal.hibernate.query.Statements;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.hibernate.tables.TablesAtBoot;
import dev.kindred.internal.hibernate.tables.UnitSources;
import org.hibernate.SessionFactory;
import org.hibernate.boot.SessionFactoryBuilder;
import org.hibernate.boot.spi.AbstractDelegatingSessionFactoryBuilderImplementor;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.boot.spi.SessionFactoryBuilderFactory;
import org.hibernate.boot.spi.SessionFactoryBuilderImplementor;
import org.hibernate.boot.spi.SessionFactoryOptions;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.jspecify.annotations.Nullable;

/** Checks and adapts a Kindred unit's mapping, then builds its factory and opens its store. */
public final class KindredFactoryBuilders implements SessionFactoryBuilderFactory {
    @Override
    public @Nullable SessionFactoryBuilder getSessionFactoryBuilder(
            MetadataImplementor metadata, SessionFactoryBuilderImplementor standard) {
        return metadata.getDatabase().getDialect() instanceof StorageDialect
                ? new Builder(
                        metadata,
                        standard,
                        metadata.getMetadataBuildingOptions()
                                .getServiceRegistry()
                                .requireService(Unit.class))
                : null;
    }

    private static final class Builder extends AbstractDelegatingSessionFactoryBuilderImplementor<Builder> {
        private final MetadataImplementor metadata;
        private final Unit unit;

        Builder(MetadataImplementor metadata, SessionFactoryBuilderImplementor standard, Unit unit) {
            super(standard);
            this.metadata = metadata;
            this.unit = unit;
        }

        @Override
        protected Builder getThis() {
            return this;
        }

        @Override
        public SessionFactory build() {
            BootstrapContext context = Internals.bootstrapContext(metadata);
            Refusals refusals = unit.refusals();
            BootMapping mapping = new BootMapping(metadata, context, refusals);
            unit.prepare(mapping);
            UnitSources.note(metadata);
            SessionFactoryImplementor factory;
            try {
                BootTweaks.apply(metadata, mapping);
                SessionFactoryOptions options = buildSessionFactoryOptions();
                SupportedSettings.check(options, metadata, refusals);
                factory = new KindredSessionFactory(metadata, options, context);
            } catch (RuntimeException e) {
                refusals.note(e);
                throw refusals.failure();
            }
            try {
                Listeners.install(factory);
                TablesAtBoot.start(
                        factory,
                        additions -> unit.start(() -> Statements.of(factory).namedSamples(), additions));
                return factory;
            } catch (RuntimeException e) {
                factory.close();
                throw e;
            }
        }
    }
}
