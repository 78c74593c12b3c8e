/** The Jakarta Persistence provider. It is open because Hibernate reflects on the classes that plug into it. */
open module dev.kindred.core {
    requires transitive dev.kindred.annotations;
    requires transitive dev.kindred.datastore;
    requires transitive jakarta.persistence;
    // The proxies that Hibernate defines in an application's module implement its interfaces.
    requires transitive org.hibernate.orm.core;
    requires com.h2database;
    requires jakarta.transaction;
    requires java.logging;
    requires java.sql;
    requires net.bytebuddy;
    requires org.hibernate.models;

    // Hibernate is an automatic module, and so cannot ask for what it needs.
    requires jakarta.inject;
    requires jakarta.xml.bind;
    requires java.desktop;
    requires java.naming;
    requires org.jboss.logging;

    exports dev.kindred;
    exports dev.kindred.typed;
    exports dev.kindred.internal.hibernate.tables to
            dev.kindred.spring;
    exports dev.kindred.internal.ownership to
            dev.kindred.processor;
    exports dev.kindred.internal.rules to
            dev.kindred.processor;

    provides jakarta.persistence.spi.PersistenceProvider with
            dev.kindred.KindredPersistenceProvider;
    provides org.hibernate.boot.spi.AdditionalMappingContributor with
            dev.kindred.internal.hibernate.tables.UnitSources.Listener;
    provides org.hibernate.boot.spi.MetadataBuilderInitializer with
            dev.kindred.internal.hibernate.boot.ExpandoBinding;
    provides org.hibernate.boot.spi.MetadataSourcesContributor with
            dev.kindred.internal.hibernate.tables.UnitSources.Listener;
    provides org.hibernate.boot.spi.SessionFactoryBuilderFactory with
            dev.kindred.internal.hibernate.boot.KindredFactoryBuilders;
    provides org.hibernate.service.spi.ServiceContributor with
            dev.kindred.internal.hibernate.boot.KindredServices;
    provides org.hibernate.service.spi.SessionFactoryServiceContributor with
            dev.kindred.internal.hibernate.boot.QueryWiring;
}
