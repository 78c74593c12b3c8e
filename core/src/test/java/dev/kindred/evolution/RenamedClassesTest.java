package dev.kindred.evolution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Kindred;
import dev.kindred.annotations.FormerName;
import dev.kindred.testing.WithId;
import dev.kindred.typed.Kind;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.DiscriminatorValue;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderColumn;
import jakarta.persistence.PersistenceConfiguration;
import jakarta.persistence.Table;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Entity classes that are renamed while their tables and discriminators stay. */
@SuppressWarnings("SameNameButDifferent") // each version has the same classes
class RenamedClassesTest {
    private final BesideTables stores = new BesideTables();

    @AfterEach
    void close() {
        stores.close();
    }

    @MappedSuperclass
    abstract static class Numbered {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;
    }

    static class Shop {
        @Entity(name = "Customer")
        @Table(name = "customers")
        static class Customer extends Numbered {
            String name = "ann";

            @OneToMany(cascade = CascadeType.ALL)
            @JoinColumn(name = "customer_id")
            @OrderColumn(name = "place")
            List<Card> cards = List.of(new Card(), new Card());
        }

        @Entity(name = "Vip")
        static class Vip extends Customer {}

        @Entity(name = "Card")
        @Table(name = "cards")
        static class Card extends Numbered {}

        @Entity(name = "Sale")
        @Table(name = "sales")
        @Inheritance(strategy = InheritanceType.JOINED)
        static class Sale extends Numbered {
            @ManyToOne(cascade = CascadeType.PERSIST)
            @JoinColumn(name = "buyer_id")
            Customer buyer = new Vip();
        }

        @Entity(name = "Gift")
        @Table(name = "gifts")
        static class Gift extends Sale {}
    }

    static class RenamedShop {
        @Entity(name = "Client")
        @Table(name = "CUSTOMERS")
        @DiscriminatorValue("Customer")
        static class Client {
            @Id
            @GeneratedValue(strategy = GenerationType.IDENTITY)
            @Column(name = "id")
            Long number;

            String name = "bob";

            @OneToMany(cascade = CascadeType.ALL)
            @JoinColumn(name = "customer_id")
            @OrderColumn(name = "place")
            List<Pass> passes = List.of(new Pass());
        }

        @Entity(name = "Patron")
        @DiscriminatorValue("Vip")
        static class Patron extends Client {}

        @Entity(name = "Pass")
        @Table(name = "cards")
        static class Pass extends Numbered {}

        @Entity(name = "Purchase")
        @Table(name = "sales")
        @Inheritance(strategy = InheritanceType.JOINED)
        static class Purchase extends Numbered {
            @ManyToOne(cascade = CascadeType.PERSIST)
            @JoinColumn(name = "buyer_id")
            Client client = new Patron();
        }

        @Entity(name = "Present")
        @Table(name = "gifts")
        static class Present extends Purchase {}
    }

    @Test
    void rootsSubclassesOwnersAndTargetsAreFollowedThereAndBack() {
        stores.write(
                Shop.class,
                em -> List.of(new Shop.Customer(), new Shop.Gift(), new Shop.Sale())
                        .forEach(em::persist));
        stores.write(RenamedShop.class, em -> em.persist(new RenamedShop.Present()));
        stores.agree(
                RenamedShop.class,
                "select name, count(distinct number) from Client group by name",
                "select c.name, index(p), count(*) from Patron c join c.passes p group by c.name, index(p)",
                "select client.name from Present",
                "select count(*) from Purchase");
        stores.agree(Shop.class, "select c.name, index(p) from Vip c join c.cards p", "select buyer.name from Gift");
    }

    @Test
    void bothVersionsRunSideBySide() {
        try (EntityManagerFactory older = stores.kindred(Shop.class);
                EntityManagerFactory newer = stores.kindred(RenamedShop.class)) {
            older.runInTransaction(em -> em.persist(new Shop.Gift()));
            newer.runInTransaction(em -> em.persist(new RenamedShop.Present()));
            older.runInTransaction(
                    em -> assertThat(Versions.rows(em, "select b.name, size(b.cards) from Gift g join g.buyer b"))
                            .containsExactlyInAnyOrder("ann 2", "bob 1"));
            newer.runInTransaction(
                    em -> assertThat(Versions.rows(em, "select c.name, index(p) from Patron c join c.passes p"))
                            .containsExactlyInAnyOrder("ann 0", "ann 1", "bob 0"));
        }
    }

    static class Union {
        @Entity(name = "Animal")
        @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
        abstract static class Animal extends WithId {}

        @Entity(name = "Cat")
        @Table(name = "cats")
        static class Cat extends Animal {}
    }

    static class RenamedUnion {
        @Entity(name = "Pet")
        @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
        abstract static class Pet extends WithId {}

        @Entity(name = "Kitten")
        @Table(name = "cats")
        static class Kitten extends Pet {}
    }

    @Test
    void aRootWithoutATableIsKnownByItsSubclasses() {
        stores.write(Union.class, em -> em.persist(new Union.Cat()));
        stores.agree(RenamedUnion.class, "select id from Pet", "select id from Kitten");
    }

    @Entity(name = "Left")
    @Table(name = "lefts")
    static class Left extends WithId {}

    @Entity(name = "Right")
    @Table(name = "rights")
    static class Right extends WithId {}

    @Entity(name = "Port")
    @Table(name = "lefts")
    static class Port extends WithId {}

    @Entity(name = "Sinister")
    @Table(name = "lefts")
    static class Sinister extends WithId {}

    static class Swapped {
        @Entity(name = "Right")
        @Table(name = "lefts")
        static class Right extends WithId {}

        @Entity(name = "Left")
        @Table(name = "rights")
        static class Left extends WithId {}
    }

    static class Split {
        @Entity(name = "One")
        @Table(name = "lefts")
        static class One extends WithId {}

        @Entity(name = "Other")
        @Table(name = "lefts")
        static class Other extends WithId {}
    }

    @Entity(name = "Typed")
    @Table(name = "lefts")
    static class Typed extends WithId {}

    @Test
    void aChainOfRenamesKeepsTheKindWhichASchemaActionEmpties() {
        stores.write(Left.class, em -> em.persist(new Left()));
        stores.agree(Port.class, "select id from Port");
        stores.agree(Sinister.class, "select id from Sinister");
        Kindred.open(
                        stores.versions.store.url(),
                        Map.of(PersistenceConfiguration.SCHEMAGEN_DATABASE_ACTION, "drop-and-create"),
                        Port.class)
                .close();
        assertThat(stores.versions.rows(Sinister.class, "select id from Sinister"))
                .isEmpty();
    }

    @Test
    void whatIsAmbiguousIsRefusedInOneMessage() {
        stores.versions.as(Left.class, em -> em.persist(new Left()));
        stores.versions.as(Right.class, em -> em.persist(new Right()));
        stores.refuses(
                Swapped.class,
                "Left maps the table rights, whose entities are stored as Right",
                "Right maps the table lefts, whose entities are stored as Left",
                "@Entity(name)");
        stores.refuses(Split.class, "One maps the table lefts", "Other maps the table lefts", "@FormerName(\"Left\")");
        stores.refuses(Typed.class, "generated Kind class", "@FormerName(\"Left\")");
        assertThat(stores.versions.rows(Left.class, "select id from Left")).containsExactly("0");
    }

    @Entity(name = "Port")
    @Table(name = "ports")
    static class Harbour extends WithId {}

    @Entity(name = "Port")
    @Table(name = "lefts")
    @FormerName("Left")
    static class Joined extends WithId {}

    @Test
    void entitiesUnderBothNamesAreJoinedByAMove() {
        Harbour harbour = new Harbour();
        harbour.id = 1;
        stores.versions.as(Left.class, em -> em.persist(new Left()));
        stores.versions.as(Harbour.class, em -> em.persist(harbour));
        stores.refuses(Port.class, "Others are stored as Port", "@FormerName(\"Left\") and call Kindred.moveData");
        stores.versions.move(Joined.class);
        assertThat(stores.versions.rows(Joined.class, "select id from Port order by id"))
                .containsExactly("0", "1");
    }

    @Entity(name = "CarSale")
    @Table(name = "car_sales")
    static class CarSale extends WithId {}

    @Test
    void aStoreWithoutRelationalNamesRefusesALikelyRenameUntilItHasThem() {
        stores.write(Shop.class, em -> em.persist(new Shop.Gift()));
        stores.forgetRelationalNames();
        stores.refuses(
                RenamedShop.class,
                "Client is new, and its entities seem to be stored as Customer",
                "Purchase is new",
                "start the earlier classes once");
        stores.kindred(CarSale.class).close();
        stores.kindred(Shop.class).close();
        stores.agree(RenamedShop.class, "select client.name from Present");
    }
}

/** Stands for what the annotation processor generates. */
@SuppressWarnings("ClassName")
final class RenamedClassesTest_TypedKind {
    static final Kind<RenamedClassesTest.Typed> KIND = new Kind<>(RenamedClassesTest.Typed.class, "Typed");

    private RenamedClassesTest_TypedKind() {}
}
