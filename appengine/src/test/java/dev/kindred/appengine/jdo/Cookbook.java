package dev.kindred.appengine.jdo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.jdo.JDOHelper;
import javax.jdo.PersistenceManager;
import javax.jdo.PersistenceManagerFactory;

/** A JDO application as it was written for App Engine. It knows Kindred only to check what is stored. */
public class Cookbook implements Consumer<Datastore> {
    @SuppressWarnings("BanJNDI") // This overload looks nothing up.
    private final PersistenceManagerFactory factory = JDOHelper.getPersistenceManagerFactory(Map.of(
            "javax.jdo.PersistenceManagerFactoryClass",
            "org.datanucleus.api.jdo.JDOPersistenceManagerFactory",
            "javax.jdo.option.ConnectionURL",
            "appengine",
            "datanucleus.metadata.autoregistration",
            "false",
            "javax.jdo.option.NontransactionalRead",
            "true",
            "javax.jdo.option.NontransactionalWrite",
            "true"));

    @Override
    public void accept(Datastore stored) {
        Recipe bread = new Recipe("Bread");
        bread.ingredients()
                .addAll(List.of(
                        new Ingredient("flour", 500), new Ingredient("salt", 10), new Ingredient("water", 350)));
        inTransaction(manager -> manager.makePersistent(bread));
        inTransaction(manager -> manager.makePersistent(new Recipe("Toast")));
        assertThat(stored.count(Query.kind("Ingredient").under(Key.of("Recipe", 1))))
                .isEqualTo(3);

        PersistenceManager reader = factory.getPersistenceManager();
        List<?> heavy = (List<?>) reader.newQuery(
                        "select from " + Ingredient.class.getName() + " where grams > :least order by grams desc")
                .execute(100);
        List<?> found =
                (List<?>) reader.newQuery(Recipe.class, "title == :title").execute("Bread");
        assertThat(heavy).extracting(each -> ((Ingredient) each).name()).containsExactly("flour", "water");
        assertThat(found).hasSize(1);
        // The plugin's lazy lists predate streams, and look empty to them.
        assertThat(List.copyOf(((Recipe) found.get(0)).ingredients()))
                .extracting(Ingredient::name)
                .containsExactly("flour", "salt", "water");
        assertThat(((Recipe) found.get(0)).summary()).isEqualTo("flour for Bread");
        Object key = ((Recipe) found.get(0)).key();
        reader.close();

        inTransaction(manager -> manager.getObjectById(Recipe.class, key).new Editor().rename("Loaf"));
        assertThat(stored.get(Key.of("Recipe", 1)).orElseThrow().getString("title"))
                .isEqualTo("Loaf");

        inTransaction(manager ->
                manager.getObjectById(Recipe.class, key).ingredients().remove(1));
        assertThat(stored.list(Query.kind("Ingredient")))
                .extracting(entity -> entity.getString("name"))
                .containsExactlyInAnyOrder("flour", "water");

        inTransaction(manager -> manager.deletePersistent(manager.getObjectById(Recipe.class, key)));
        assertThat(stored.list(Query.anyKind()))
                .extracting(entity -> entity.getString("title"))
                .containsExactly("Toast");
        factory.close();
    }

    private void inTransaction(Consumer<PersistenceManager> work) {
        PersistenceManager manager = factory.getPersistenceManager();
        manager.currentTransaction().begin();
        work.accept(manager);
        manager.currentTransaction().commit();
        manager.close();
    }
}
