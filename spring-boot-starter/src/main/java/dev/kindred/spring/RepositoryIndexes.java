package dev.kindred.spring;

import static java.util.stream.Collectors.joining;

import dev.kindred.Queries;
import dev.kindred.datastore.Datastore;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.metamodel.EntityType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.data.core.PropertyPath;
import org.springframework.data.core.PropertyReferenceException;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.support.JpaRepositoryFactoryBean;
import org.springframework.data.repository.core.RepositoryInformation;
import org.springframework.data.repository.query.parser.Part;
import org.springframework.data.repository.query.parser.PartTree;

/**
 * Declares, at start, the indexes that the query methods of repositories need. Spring Data writes a method's query only
 * when it is called, so this writes JPQL with the same conditions and order. A method for which that fails gets its
 * indexes once it keeps running.
 */
final class RepositoryIndexes implements SmartInitializingSingleton {
    private static final System.Logger LOG = System.getLogger(RepositoryIndexes.class.getName());

    private final ListableBeanFactory beans;

    RepositoryIndexes(ListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public void afterSingletonsInstantiated() {
        List<RepositoryInformation> repositories = new ArrayList<>();
        for (String name : beans.getBeanNamesForType(JpaRepositoryFactoryBean.class, false, false)) {
            repositories.add(beans.getBean(name, JpaRepositoryFactoryBean.class).getRepositoryInformation());
        }
        if (!repositories.isEmpty()) {
            beans.getBeanProvider(EntityManagerFactory.class).stream()
                    .filter(RepositoryIndexes::takesIndexes)
                    .forEach(factory -> declare(factory, repositories));
        }
    }

    private static boolean takesIndexes(EntityManagerFactory factory) {
        try {
            return factory.unwrap(Datastore.class).settings().backgroundWrites();
        } catch (PersistenceException ofAnotherProvider) {
            return false;
        }
    }

    private static void declare(EntityManagerFactory factory, List<RepositoryInformation> repositories) {
        try (EntityManager em = factory.createEntityManager()) {
            List<jakarta.persistence.Query> queries = new ArrayList<>();
            for (RepositoryInformation repository : repositories) {
                for (EntityType<?> entity : factory.getMetamodel().getEntities()) {
                    if (repository.getDomainType().equals(entity.getJavaType())) {
                        repository.getQueryMethods().forEach(method -> add(method, entity, em, queries));
                    }
                }
            }
            Queries.declareIndexes(factory, queries);
        }
    }

    private static void add(
            Method method, EntityType<?> entity, EntityManager em, List<jakarta.persistence.Query> into) {
        Query given = AnnotatedElementUtils.findMergedAnnotation(method, Query.class);
        try {
            if (given == null) {
                into.add(em.createQuery(derived(new PartTree(method.getName(), entity.getJavaType()), entity)));
            } else if (!given.nativeQuery() && !given.value().isBlank()) {
                into.add(em.createQuery(plain(given.value(), entity)));
            }
        } catch (IllegalArgumentException | PersistenceException | PropertyReferenceException e) {
            LOG.log(System.Logger.Level.DEBUG, () -> "The indexes of " + method + " are left to be built on demand", e);
        }
    }

    /** Without what Spring Data adds to JPQL. Each parameter is named, since the two styles cannot be mixed. */
    private static String plain(String jpql, EntityType<?> entity) {
        return jpql.replace("#{#entityName}", entity.getName())
                .replaceAll("[:?][#$]\\{[^}]*}", ":expression")
                .replaceAll("\\?(\\d+)", ":p$1")
                .replaceAll("%:\\w+%?", "'%x%'")
                .replaceAll(":\\w+%", "'x%'");
    }

    private static String derived(PartTree tree, EntityType<?> entity) {
        List<String> joins = new ArrayList<>();
        String where = tree.stream()
                .map(alternative ->
                        alternative.stream().map(part -> condition(part, joins)).collect(joining(" and ")))
                .collect(joining(" or "));
        String order = tree.getSort().stream()
                .map(sort -> "e." + sort.getProperty() + " " + sort.getDirection())
                .collect(joining(", "));
        return "select e from " + entity.getName() + " e" + String.join("", joins)
                + (where.isEmpty() ? "" : " where " + where)
                + (order.isEmpty() ? "" : " order by " + order);
    }

    private static String condition(Part part, List<String> joins) {
        String path = "e";
        for (PropertyPath step : part.getProperty()) {
            path += "." + step.getSegment();
            if (step.isCollection()) {
                String alias = "j" + joins.size();
                joins.add(" join " + path + " " + alias);
                path = alias;
            }
        }
        String parameter = " :" + path.replace('.', '_');
        if (part.shouldIgnoreCase() != Part.IgnoreCaseType.NEVER
                && part.getProperty().getLeafType() == String.class) {
            path = "upper(" + path + ")";
        }
        return switch (part.getType()) {
            case SIMPLE_PROPERTY, IN, IS_NULL, TRUE, FALSE -> path + " =" + parameter;
            case BETWEEN, LESS_THAN, LESS_THAN_EQUAL, GREATER_THAN, GREATER_THAN_EQUAL, BEFORE, AFTER ->
                path + " >" + parameter;
            case STARTING_WITH -> path + " like 'X%'";
            case CONTAINING -> part.getProperty().getLeafProperty().isCollection() ? path + " =" + parameter : "1 = 1";
            default -> "1 = 1";
        };
    }
}
