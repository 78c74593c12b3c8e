package dev.kindred.spring;

import dev.kindred.internal.hibernate.tables.ScriptedTables;
import jakarta.persistence.EntityManagerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.jdbc.autoconfigure.ApplicationDataSourceScriptDatabaseInitializer;
import org.springframework.core.env.Environment;

/** With {@code spring.jpa.defer-datasource-initialization}, data.sql runs after the unit has started, on tables that Hibernate is expected to have made. On a database in memory they are made for it, and what it has put there is then imported. */
final class DeferredScripts implements BeanPostProcessor {
    private final BeanFactory beans;
    private final Environment environment;
    private Runnable afterwards = () -> {};

    DeferredScripts(BeanFactory beans, Environment environment) {
        this.beans = beans;
        this.environment = environment;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof ApplicationDataSourceScriptDatabaseInitializer) {
            beans.getBeanProvider(EntityManagerFactory.class)
                    .ifUnique(factory -> afterwards = !OtherProviders.isKindred(factory)
                            ? () -> {}
                            : ScriptedTables.prepare(
                                    factory,
                                    environment.getProperty(
                                            "spring.jpa.hibernate.ddl-auto",
                                            environment.getProperty(
                                                    "spring.jpa.properties.hibernate.hbm2ddl.auto", "create"))));
        }
        return bean;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof ApplicationDataSourceScriptDatabaseInitializer) {
            afterwards.run();
        }
        return bean;
    }
}
