package dev.kindred.spring;

import dev.kindred.KindredPersistenceProvider;
import jakarta.persistence.EntityManagerFactory;
import java.util.Map;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;

/** An application that builds its own factory with Hibernate's adapter stays on its tables, whatever starter it has. */
final class OtherProviders implements SmartInitializingSingleton {
    private final ListableBeanFactory beans;

    OtherProviders(ListableBeanFactory beans) {
        this.beans = beans;
    }

    static boolean isKindred(EntityManagerFactory factory) {
        return !(factory instanceof EntityManagerFactoryInfo info)
                || info.getPersistenceProvider() instanceof KindredPersistenceProvider;
    }

    @Override
    public void afterSingletonsInstantiated() {
        Map<String, EntityManagerFactory> factories = beans.getBeansOfType(EntityManagerFactory.class, false, false);
        if (!factories.isEmpty() && factories.values().stream().noneMatch(OtherProviders::isKindred)) {
            System.getLogger(OtherProviders.class.getName())
                    .log(
                            System.Logger.Level.WARNING,
                            "Kindred is not in use, since the application builds "
                                    + String.join(" and ", factories.keySet())
                                    + " with another provider. To move it to Kindred, give it the JpaVendorAdapter bean in place of an adapter of its own.");
        }
    }
}
