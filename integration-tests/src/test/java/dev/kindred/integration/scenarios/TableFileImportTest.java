package dev.kindred.integration.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.cli.internal.rows.Import;
import dev.kindred.cli.internal.rows.ImportOptions;
import dev.kindred.datastore.Datastore;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.DiscriminatorColumn;
import jakarta.persistence.DiscriminatorValue;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import jakarta.persistence.Table;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The files of an application's tables, imported into kinds that are still empty, and read by that application. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TableFileImportTest {
    @Entity(name = "Owner")
    @Table(name = "owners")
    static class Owner {
        @Id
        @GeneratedValue
        Long id;

        String phone;

        @Column(name = "full_name")
        String name;

        @Embedded
        Address address;

        BigDecimal balance;
        boolean active;

        @ElementCollection
        List<String> codes;

        @ManyToMany
        List<Country> visited;

        @ManyToOne
        @JoinColumn(name = "country_code")
        Country country;

        @OneToMany(mappedBy = "owner", cascade = CascadeType.ALL)
        List<Pet> pets;

        @OneToOne(mappedBy = "owner", cascade = CascadeType.ALL)
        Profile profile;
    }

    @Embeddable
    static class Address {
        String zip;
    }

    @Entity(name = "Country")
    static class Country {
        @Id
        String code;
    }

    @Entity(name = "Profile")
    static class Profile {
        @Id
        Long id;

        @MapsId
        @OneToOne
        @JoinColumn(name = "owner_id")
        Owner owner;

        String motto;
    }

    @Entity(name = "Pet")
    @DiscriminatorColumn(name = "species")
    @DiscriminatorValue("P")
    static class Pet {
        @Id
        @GeneratedValue
        Long id;

        @ManyToOne
        Owner owner;

        LocalDate born;

        @OneToMany(mappedBy = "pet", cascade = CascadeType.ALL)
        List<Checkup> checkups;
    }

    @Entity(name = "Dog")
    @DiscriminatorValue("D")
    static class Dog extends Pet {
        String chip;
    }

    @Entity(name = "Checkup")
    static class Checkup {
        @Id
        UUID id;

        @ManyToOne
        Pet pet;

        @ManyToOne
        Room room;
    }

    @Embeddable
    record RoomId(String wing, int door) {}

    @Entity(name = "Room")
    static class Room {
        @EmbeddedId
        RoomId id;
    }

    @Entity(name = "Branch")
    static class Branch {
        @Id
        Long id;

        @ManyToOne
        Branch parent;

        @OneToMany(mappedBy = "parent", cascade = CascadeType.ALL)
        List<Branch> children;
    }

    private final EntityManagerFactory factory = Kindred.open(
            "kindred:mem:" + UUID.randomUUID(),
            Owner.class,
            Country.class,
            Profile.class,
            Pet.class,
            Dog.class,
            Checkup.class,
            Room.class,
            Branch.class);

    @TempDir
    static Path directory;

    private long load(String kind, String rows) throws IOException {
        ImportOptions options = new ImportOptions();
        options.kind = kind;
        return Import.run(
                        factory.unwrap(Datastore.class),
                        Files.writeString(directory.resolve("rows"), rows),
                        options,
                        done -> {})
                .stored();
    }

    private List<?> row(String jpql) {
        return factory.callInTransaction(
                em -> Arrays.asList(em.createQuery(jpql, Object[].class).getSingleResult()));
    }

    @BeforeAll
    void loadTables() throws IOException {
        load("Country", "code\n47\nNA\n");
        load(
                "Owner",
                "id,phone,FULL_NAME,zip,balance,active,country_code\n0,5551234,Ada,1234,2.5,t,47\n7,5550000,Bob,,3,0,NA\n");
        load("Profile", "owner_id,motto\n7,Onward\n");
        load("Pet", "id\tspecies\towner_id\tborn\tchip\n1\tD\t7.0\t2020-02-03\t123\n2\tP\t\\N\t\\N\t\\N\n");
        load("Room", "door,wing\n4,12\n");
        load("Checkup", "id,pet_id,room_door,room_wing\n" + new UUID(1, 2) + ",1,4,12\n");
    }

    @AfterAll
    void close() {
        factory.close();
    }

    @Test
    void valuesHaveTheNamesAndTypesOfTheMapping() {
        assertThat(row("select phone, name, address.zip, balance, active, country.code from Owner where id = 0"))
                .isEqualTo(List.of("5551234", "Ada", "1234", new BigDecimal("2.5"), true, "47"));
        assertThat(row("select name, active from Owner where country.code = 'NA'"))
                .isEqualTo(List.of("Bob", false));
    }

    @Test
    void foreignKeysBecomeOwnersAndReferences() {
        factory.runInTransaction(em -> {
            Owner bob = em.find(Owner.class, 7L);
            assertThat(bob.profile.motto).isEqualTo("Onward");
            assertThat(bob.pets).singleElement().isInstanceOfSatisfying(Dog.class, dog -> {
                assertThat(dog.chip).isEqualTo("123");
                assertThat(dog.checkups)
                        .singleElement()
                        .extracting(checkup -> checkup.room.id)
                        .isEqualTo(new RoomId("12", 4));
            });
            assertThat(em.find(Pet.class, 2L))
                    .isExactlyInstanceOf(Pet.class)
                    .extracting(pet -> pet.owner)
                    .isNull();
        });
        assertThat(row("select r.id.wing, r.id.door from Room r where r.id.door > 3"))
                .isEqualTo(List.of("12", 4));
    }

    @Test
    void aCollectionIsOneColumn() throws IOException {
        load("Owner", "id\tcodes\tvisited\tcountry\n8\t{1,2}\t[47]\tCountry(\"47\")\n");

        factory.runInTransaction(em -> {
            Owner owner = em.find(Owner.class, 8L);
            assertThat(owner.codes).containsExactly("1", "2");
            assertThat(owner.visited).containsExactly(owner.country);
            assertThat(owner.country.code).isEqualTo("47");
        });
    }

    @Test
    void aTreeLoadsFromOneFileAndOnlyOnce() throws IOException {
        String tree = "id,parent_id\n1,\n2,1\n3,2\n";

        assertThat(load("Branch", tree)).isEqualTo(3);
        assertThat(load("Branch", tree)).isZero();
        assertThat(row("select f.parent.id, f.parent.parent.id from Branch f where f.id = 3"))
                .isEqualTo(List.of(2L, 1L));
    }

    @Test
    void whatTheApplicationCouldNotReadIsRefused() {
        assertThatThrownBy(() -> load("owners", "id\n1\n")).hasMessageContaining("Give --kind Owner");
        assertThatThrownBy(() -> load("Pet", "id,species\n9,X\n")).hasMessageContaining("The values are D, P");
        assertThatThrownBy(() -> load("Pet", "id,born\n9,45306\n")).hasMessageContaining("--date-format excel");
        assertThatThrownBy(() -> load("Room", "door\n9\n")).hasMessageContaining("has 2 columns");
        assertThatThrownBy(() -> load("Checkup", "id,pet_id\n" + new UUID(1, 3) + ",99\n"))
                .hasMessageContaining("Pet(99) does not exist");
    }
}
