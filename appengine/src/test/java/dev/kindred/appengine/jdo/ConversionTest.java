package dev.kindred.appengine.jdo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.appengine.AppEngineBridge;
import dev.kindred.appengine.DatastoreExport;
import dev.kindred.appengine.ExportWriter;
import dev.kindred.appengine.jdo.PortedZoo.*;
import dev.kindred.datastore.BulkLoad;
import dev.kindred.datastore.Checker;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.testing.Backend;
import jakarta.persistence.EntityManagerFactory;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.util.*;
import java.util.function.Consumer;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;

/** Ported classes on what the original plugin and Objectify have written through the bridge. */
class ConversionTest {
    private static final String FIRST_VERSION = "PARENTS_DO_NOT_REFER_TO_CHILDREN";
    private static final String LAST_VERSION = "READ_OWNED_CHILD_KEYS_FROM_PARENTS";
    private static final Key ARTIS = Key.of("Zoo", "artis");

    private static EnhancedClasses jdo;
    private static EnhancedClasses jpa;

    private final String url = Backend.MEMORY.create().url();
    private final AppEngineBridge bridge = AppEngineBridge.install(url, Map.of("kindred.scattered_ids", true));
    private EntityManagerFactory factory;

    @BeforeAll
    static void enhance(@TempDir Path directory) throws Exception {
        jdo = EnhancedClasses.of("JDO", directory.resolve("jdo"), JdoZoo.class, JdoShop.class);
        jpa = EnhancedClasses.of("JPA", directory.resolve("jpa"), JpaZoo.class);
    }

    @AfterEach
    void close() {
        if (factory != null) {
            factory.close();
        }
        bridge.close();
    }

    private static Map<String, String> settings(String version) {
        return Map.of(
                "datanucleus.appengine.storageVersion",
                version,
                "datanucleus.appengine.datastoreEnableXGTransactions",
                "true",
                "datanucleus.appengine.BigDecimalsEncoding",
                version.equals(FIRST_VERSION) ? "Double" : "String");
    }

    private List<Entity> stored() {
        return bridge.datastore().list(Query.anyKind());
    }

    private void convert() {
        List<Entity> before = stored();
        assertThatThrownBy(() -> Kindred.open(url, PortedZoo.CLASSES))
                .hasMessageContainingAll("Zoo(\"artis\")", "Kindred.moveData");
        assertThat(stored()).isEqualTo(before);
        Kindred.moveData(url, PortedZoo.CLASSES);
        factory = Kindred.open(url, PortedZoo.CLASSES);
        assertThat(Checker.check(bridge.datastore()).problems())
                .allMatch(problem -> problem.message().contains("Keeper(\"gone\")"));
    }

    private void withArtis(Consumer<Zoo> work) {
        Kindred.runInTransaction(factory, manager -> work.accept(manager.find(Zoo.class, "artis")));
    }

    private List<String> names(String query) {
        return Kindred.transact(
                factory, manager -> manager.createQuery(query, String.class).getResultList());
    }

    private void assertFindArtis(String... conditions) {
        for (String condition : conditions) {
            assertThat(names("select z.name from Zoo z where " + condition + " and z.name <> 'bare'"))
                    .as(condition)
                    .containsExactly("artis");
        }
    }

    private void assertWhatAllWrite() {
        withArtis(zoo -> {
            assertThat(zoo.closed).isEqualTo(DayOfWeek.TUESDAY);
            assertThat(zoo.address.city()).isEqualTo("Amsterdam");
            assertThat(zoo.director.name).isEqualTo("third");
        });
        assertFindArtis(
                "z.closed = java.time.DayOfWeek.TUESDAY", "z.address.city = 'Amsterdam'", "z.director.name = 'third'");
        assertThat(names("select s.name from Seal s where s.tricks = 3")).containsExactly("sam");
        assertThat(names("select a.name from Animal a where type(a) = Animal")).containsExactly("any");
    }

    private void assertWhatThePluginWrites() {
        assertWhatAllWrite();
        withArtis(zoo -> {
            assertThat(zoo.version).isPositive();
            assertThat(zoo.grade).isEqualTo('A');
            assertThat(zoo.fee).isEqualByComparingTo("-12.5");
            assertThat(zoo.permit.number).isEqualTo("P1");
            assertThat(zoo.cages)
                    .allMatch(cage -> cage.zoo.equals(zoo))
                    .extracting(cage -> cage.label)
                    .containsExactly("first", "second", "third");
        });
        assertFindArtis("z.grade = 'A'", "z.fee = -12.5", "z.fee < -12", "z.permit.number = 'P1'", "size(z.cages) = 3");
    }

    private void assertCollections(boolean withKeepers) {
        withArtis(zoo -> {
            assertThat(zoo.place).isEqualTo(new Place(1.5, 2.5));
            assertThat(zoo.office.city()).isEqualTo("Haarlem");
            assertThat(zoo.prices).isEqualTo(Map.of("adult", 20, "child", 10));
            assertThat(zoo.tours).extracting(Tour::guide).containsExactly("second", "third");
            assertThat(zoo.keepers)
                    .extracting(keeper -> keeper.name)
                    .isEqualTo(withKeepers ? List.of("third", "second") : List.of());
        });
        assertFindArtis(
                "z.prices['child'] = 10",
                "z.office.city = 'Haarlem'",
                "exists (select t from z.tours t where t.guide = 'third')");
    }

    @ParameterizedTest
    @ValueSource(strings = {FIRST_VERSION, "WRITE_OWNED_CHILD_KEYS_TO_PARENTS", LAST_VERSION})
    void readsWhatJdoWrote(String version) throws Exception {
        jdo.run(JdoZoo.class, settings(version));
        convert();

        assertWhatThePluginWrites();
        assertCollections(version.equals(LAST_VERSION));
        assertThat(names("select c.label from Zoo z join z.cages c where index(c) = 0"))
                .containsExactly("first");
        assertThat(
                        names(
                                "select z.name from Zoo z where z.address is null and z.permit is null and z.cages is empty and z.tours is empty"))
                .containsExactly("bare");
        withArtis(zoo -> {
            assertThat(zoo.opened.getTime()).isEqualTo(86_400_000);
            assertThat(zoo.tours).extracting(Tour::route).containsExactly('s', 't');
            Sign added = new Sign();
            added.label = "new";
            zoo.signs.add(added);
        });
        withArtis(zoo -> assertThat(zoo.signs)
                .extracting(sign -> sign.label)
                .containsExactly("first", "second", "third", "new"));
    }

    @ParameterizedTest
    @ValueSource(strings = {FIRST_VERSION, LAST_VERSION})
    void readsWhatTheJpaPluginWrote(String version) throws Exception {
        jpa.run(JpaZoo.class, settings(version));
        convert();
        assertWhatThePluginWrites();
    }

    @Test
    void readsWhatObjectifyWroteAndLeavesNoStaleCopy() {
        ObjectifyZoo.write();
        convert();
        assertWhatAllWrite();
        assertCollections(true);

        withArtis(zoo -> zoo.address = new Address("Leiden"));
        assertThat(names("select z.name from Zoo z where z.address.city = 'Amsterdam'"))
                .isEmpty();
    }

    @Test
    void noticesWhatOldCodeWroteAfterTheFirstStartAndThenKeepsItOut() throws Exception {
        Kindred.open(url, PortedZoo.CLASSES).close();
        ObjectifyZoo.write();
        convert();
        assertWhatAllWrite();
        bridge.datastore().put(Entity.builder(Key.of("Other", 1)).build());
        assertThatThrownBy(ObjectifyZoo::write).hasStackTraceContaining("has been converted");
    }

    @Test
    void changesNothingWhereTheMappingCannotHoldTheData() throws Exception {
        jdo.run(JdoZoo.class, settings(LAST_VERSION));
        Key stray =
                bridge.datastore().put(Entity.builder(ARTIS.child("Sign", 1)).build());
        List<Entity> before = stored();
        assertThatThrownBy(() -> Kindred.moveData(url, PortedZoo.CLASSES))
                .hasMessageContainingAll(stray.toString(), "is not in 'signs'");
        assertThatThrownBy(() -> Kindred.moveData(url, Animal.class))
                .hasMessageContainingAll("JdoZoo$Seal", "@DiscriminatorValue");
        assertThat(stored()).isEqualTo(before);
    }

    @Test
    void joinsASubclassWithAKindOfItsOwnInEveryNamespaceAndBearsDanglingKeys() {
        bridge.datastore()
                .putAll(List.of(
                        Entity.builder(Key.of("Seal", "sam")).set("tricks", 3).build(),
                        Entity.builder(ARTIS)
                                .set("address.city", "Amsterdam")
                                .set("tours.guide", List.of("a", "b"))
                                .set("director_name_OID", Key.of("Keeper", "gone"))
                                .set("cages", List.of(ARTIS.child("Cage", 1), ARTIS.child("Cage", 2)))
                                .build(),
                        Entity.builder(ARTIS.child("Cage", 2))
                                .set("label", "left")
                                .build(),
                        Entity.builder(ARTIS.inNamespace("north"))
                                .set("city", "Oslo")
                                .build()));
        convert();

        assertThat(names("select a.name from Animal a where type(a) = Seal")).containsExactly("sam");
        assertThat(names("select t.guide from Zoo z join z.tours t")).containsExactly("a", "b");
        assertThat(names("select c.label from Zoo z join z.cages c where index(c) = 0"))
                .containsExactly("left");
        assertThat(bridge.datastore()
                        .get(ARTIS.inNamespace("north"))
                        .orElseThrow()
                        .getEmbedded("address")
                        .get("city"))
                .isEqualTo("Oslo");
    }

    @Test
    void convertsAgainWhatALaterImportHasReplaced(@TempDir Path export) throws Exception {
        var artis = new com.google.appengine.api.datastore.Entity("Zoo", "artis");
        var first = new com.google.appengine.api.datastore.Entity("Cage", 2, artis.getKey());
        var second = new com.google.appengine.api.datastore.Entity("Cage", 1, artis.getKey());
        artis.setProperty("cages", List.of(first.getKey(), second.getKey()));
        ExportWriter.managed(export.resolve("all"), List.of(artis, first, second));
        DatastoreExport.load(bridge.datastore(), export.resolve("all"));
        Kindred.moveData(url, PortedZoo.CLASSES);

        // As after an interruption, the children are converted and their parent is not.
        ExportWriter.managed(export.resolve("parent"), List.of(artis));
        DatastoreExport.load(
                bridge.datastore(), export.resolve("parent"), new BulkLoad.Options(true, false), done -> {});
        convert();
        withArtis(zoo -> assertThat(zoo.cages).extracting(cage -> cage.key.id()).containsExactly(2L, 1L));
    }

    @jakarta.persistence.Entity(name = "Zoo")
    static class SharingZoo {
        @jakarta.persistence.Id
        String name;

        @jakarta.persistence.ManyToMany
        @jakarta.persistence.OrderColumn
        List<Keeper> keepers;
    }

    @ParameterizedTest
    @ValueSource(strings = {"of both", "more than once"})
    void refusesAMemberWithTwoPlacesWhichAManyToManyKeeps(String how) {
        Key kim = bridge.datastore().put(Entity.builder(Key.of("Keeper", "kim")).build());
        Map<String, List<Key>> lists = how.equals("of both")
                ? Map.of("artis", List.of(kim), "blijdorp", List.of(kim))
                : Map.of("artis", List.of(kim, kim));
        lists.forEach((zoo, keepers) -> bridge.datastore()
                .put(Entity.builder(Key.of("Zoo", zoo)).set("keepers", keepers).build()));
        List<Entity> before = stored();
        assertThatThrownBy(() -> Kindred.moveData(url, PortedZoo.CLASSES))
                .hasMessageContainingAll(kim.toString(), how, "@ManyToMany");
        assertThat(stored()).isEqualTo(before);

        Kindred.moveData(url, SharingZoo.class, Keeper.class);
        factory = Kindred.open(url, SharingZoo.class, Keeper.class);
        Kindred.runInTransaction(
                factory,
                manager -> lists.forEach((zoo, keepers) ->
                        assertThat(manager.find(SharingZoo.class, zoo).keepers).hasSameSizeAs(keepers)));
    }

    private void importEntities(Path export, com.google.appengine.api.datastore.Entity... entities) throws Exception {
        ExportWriter.managed(export, List.of(entities));
        DatastoreExport.load(bridge.datastore(), export);
    }

    @Test
    void refusesAMemberThatAnEarlierConversionGaveToAnother(@TempDir Path export) throws Exception {
        ObjectifyZoo.write();
        Kindred.moveData(url, PortedZoo.CLASSES);
        var late = new com.google.appengine.api.datastore.Entity("Zoo", "late");
        late.setProperty(
                "keepers", List.of(com.google.appengine.api.datastore.KeyFactory.createKey("Keeper", "second")));
        importEntities(export, late);
        assertThatThrownBy(() -> Kindred.moveData(url, PortedZoo.CLASSES))
                .hasMessageContainingAll(ARTIS.toString(), "@ManyToMany");
    }

    @Test
    void gathersDottedMapsAndKeepsTheDottedPropertiesThatItDoesNotRead(@TempDir Path export) throws Exception {
        bridge.datastore()
                .put(Entity.builder(ARTIS)
                        .set("prices.adult", 20)
                        .set("prices.Adult", 21)
                        .set("prices.child", 10)
                        .set("address.city", "Amsterdam")
                        .set("address.zip", "1018")
                        .set("tours.guide", "a")
                        .set("tours.language", List.of("nl"))
                        .build());
        Kindred.moveData(url, PortedZoo.CLASSES);
        // This has the kind examined again.
        importEntities(export, new com.google.appengine.api.datastore.Entity("Zoo", "late"));
        Kindred.moveData(url, PortedZoo.CLASSES);

        assertThat(bridge.datastore().get(ARTIS).orElseThrow().properties().keySet())
                .filteredOn(name -> name.contains("."))
                .containsExactlyInAnyOrder("address.zip", "tours.language");
        factory = Kindred.open(url, PortedZoo.CLASSES);
        withArtis(zoo -> {
            assertThat(zoo.prices).isEqualTo(Map.of("adult", 20, "Adult", 21, "child", 10));
            assertThat(zoo.address.city()).isEqualTo("Amsterdam");
            assertThat(zoo.tours).extracting(Tour::guide).containsExactly("a");
        });
    }

    @Test
    void refusesADottedMapThatItsTargetsWouldKeep() {
        bridge.datastore()
                .put(Entity.builder(ARTIS)
                        .set("keepers.night", Key.of("Keeper", "kim"))
                        .build());
        assertThatThrownBy(() -> Kindred.moveData(url, PortedZoo.CLASSES))
                .hasMessageContainingAll("dotted", "@ManyToMany");
    }

    @jakarta.persistence.Entity(name = "Person")
    static class Person {
        @jakarta.persistence.Id
        String name;

        @jakarta.persistence.OneToOne(cascade = jakarta.persistence.CascadeType.ALL, orphanRemoval = true)
        Permit home;

        @jakarta.persistence.OneToOne(cascade = jakarta.persistence.CascadeType.ALL, orphanRemoval = true)
        @dev.kindred.annotations.Owned
        Permit work;
    }

    @jakarta.persistence.Entity(name = "Person")
    static class PersonWithoutOwnership {
        @jakarta.persistence.Id
        String name;

        @jakarta.persistence.OneToOne(orphanRemoval = true)
        Permit home;

        @jakarta.persistence.OneToOne(orphanRemoval = true)
        Permit work;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void givesNoRelationTheChildOfAnother(boolean nullIsStored, @TempDir Path export) throws Exception {
        Key kim = Key.of("Person", "kim");
        Key home = bridge.datastore().put(Entity.builder(kim.child("Permit", 1)).build());
        Entity.Builder person = Entity.builder(kim).set("home_id_OID", home);
        if (nullIsStored) {
            person.set("work_id_OID", null);
            bridge.datastore().put(Entity.builder(kim.child("Permit", 2)).build());
        }
        bridge.datastore().put(person.build());
        Kindred.moveData(url, Person.class, Permit.class);
        importEntities(export, new com.google.appengine.api.datastore.Entity("Person", "late"));
        Kindred.moveData(url, Person.class, Permit.class);

        factory = Kindred.open(url, Person.class, Permit.class);
        Kindred.runInTransaction(factory, manager -> {
            assertThat(manager.find(Person.class, "kim").home.key).isEqualTo(home);
            assertThat(manager.find(Person.class, "kim").work).isNull();
        });
    }

    @ParameterizedTest
    @ValueSource(classes = {Person.class, PersonWithoutOwnership.class})
    void refusesAChildThatEitherOfTwoRelationsMayHold(Class<?> person) {
        Key kim = bridge.datastore().put(Entity.builder(Key.of("Person", "kim")).build());
        bridge.datastore().put(Entity.builder(kim.child("Permit", 1)).build());
        assertThatThrownBy(() -> Kindred.moveData(url, person, Permit.class))
                .hasMessageContainingAll("home", "work", "Datastore.rewrite");
    }

    private void convertShop(Consumer<PortedShop.Shop> checks) {
        assertThatThrownBy(() -> Kindred.moveData(url, PortedShop.Shop.class, Permit.class))
                .hasMessageContainingAll("Bargain", "Add its class");
        Kindred.moveData(url, PortedShop.CLASSES);
        factory = Kindred.open(url, PortedShop.CLASSES);
        Kindred.runInTransaction(factory, manager -> {
            PortedShop.Shop shop = manager.find(PortedShop.Shop.class, "corner");
            assertThat(shop.offers).hasExactlyElementsOfTypes(PortedShop.Offer.class, PortedShop.Bargain.class);
            assertThat(((PortedShop.Bargain) shop.offers.get(1)).percent).isEqualTo(20);
            checks.accept(shop);
        });
        assertThat(names("select o.article from Shop s join s.offers o where type(o) = "
                        + PortedShop.Bargain.class.getName()))
                .containsExactly("tea");
    }

    @ParameterizedTest
    @ValueSource(strings = {FIRST_VERSION, LAST_VERSION})
    void readsAChildThatAnUnownedRelationAlsoNamesAndThePluginsEmbeddedSubclasses(String version) throws Exception {
        jdo.run(JdoShop.class, settings(version));
        if (version.equals(FIRST_VERSION)) {
            assertThatThrownBy(() -> Kindred.moveData(url, PortedShop.VagueShop.class, Permit.class))
                    .hasMessageContainingAll("'displayed' names", "'permit'", "@Unowned");
        }
        convertShop(shop -> assertThat(shop.permit).isNotNull().isSameAs(shop.displayed));
        assertThat(names("select s.permit.number from Shop s")).containsExactly("P1");
    }

    @Test
    void readsObjectifysEmbeddedSubclasses() {
        ObjectifyZoo.writeShop();
        convertShop(shop -> assertThat(shop.best).isInstanceOf(PortedShop.Bargain.class));
        assertThat(stored().toString()).doesNotContain("^");
    }

    @Test
    void namesAKindThatIsCalledAfterItsTable() {
        bridge.datastore().put(Entity.builder(Key.of("KEEPER", "kim")).build());
        assertThatThrownBy(() -> Kindred.open(url, Keeper.class)).hasMessageContaining("@FormerName(\"KEEPER\")");
    }
}
