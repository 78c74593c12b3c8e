package dev.kindred.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.sqlmapping.Outcomes;
import dev.kindred.testing.Scenario;
import dev.kindred.testing.WithId;
import jakarta.persistence.*;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.hibernate.exception.ConstraintViolationException;
import org.junit.jupiter.api.Test;

/** A column that both a basic attribute and a relation to a unique key map, against Hibernate on H2. */
class UniqueKeyColumnsTest {
    @Entity(name = "Country")
    static class Country extends WithId {
        @Column(unique = true)
        String code;

        @OneToMany
        @JoinColumn(name = "country_code", referencedColumnName = "code", insertable = false, updatable = false)
        List<Town> towns = new ArrayList<>();

        static Country of(long id, String code) {
            Country country = new Country();
            country.id = id;
            country.code = code;
            return country;
        }
    }

    @Entity(name = "Town")
    static class Town extends WithId {
        @Column(name = "country_code")
        String countryCode;

        @ManyToOne
        @JoinColumn(name = "country_code", referencedColumnName = "code", insertable = false, updatable = false)
        Country country;
    }

    @Entity(name = "Ship")
    static class Ship extends WithId {
        @ManyToOne
        @JoinColumn(name = "flag_code", referencedColumnName = "code")
        Country flag;

        @Column(name = "flag_code", insertable = false, updatable = false)
        String flagCode;
    }

    @Test
    void theReadOnlyOneFollowsTheOther() {
        Scenario.agree(Backend.MEMORY, List.of(Country.class, Town.class, Ship.class), story -> {
            List<Consumer<EntityManager>> changes = List.of(
                    em -> {
                        Town town = new Town();
                        town.countryCode = "NO";
                        Ship ship = new Ship();
                        ship.flag = Country.of(1, "NO");
                        List.of(ship.flag, Country.of(2, "SE"), Country.of(3, null), town, ship)
                                .forEach(em::persist);
                    },
                    em -> em.find(Town.class, 0L).countryCode = "SE",
                    em -> em.find(Ship.class, 0L).flag = em.find(Country.class, 2L),
                    em -> em.createQuery("update Town set countryCode = 'NO'").executeUpdate(),
                    em -> em.createNativeQuery("update Ship set flag_code = 'NO'")
                            .executeUpdate(),
                    em -> em.createNativeQuery("insert into Town (id, country_code) values (5, 'SE')")
                            .executeUpdate(),
                    em -> em.find(Town.class, 0L).countryCode = null,
                    em -> em.find(Ship.class, 0L).flag = null);
            Outcomes outcomes = new Outcomes(story);
            for (Consumer<EntityManager> change : changes) {
                story.step(change);
                outcomes.statements("""
                        select t.id, t.countryCode, c.id from Town t left join t.country c
                        select s.flagCode, c.id from Ship s left join s.flag c
                        select c.id, t.id from Country c join c.towns t
                        """);
                outcomes.tables(
                        "select id, country_code from Town", "select flag_code from Ship where flag_code = 'NO'");
            }
            story.step(em -> story.see(em.find(Country.class, 3L).towns));
            story.fails(ConstraintViolationException.class, em -> em.find(Town.class, 0L).countryCode = "XX");
            story.fails(
                    ConstraintViolationException.class,
                    em -> em.createQuery("update Country set code = 'SV' where code = 'SE'")
                            .executeUpdate());
            outcomes.statements("update Country set code = 'NN' where code = 'NO'");
        });
    }

    @Entity(name = "Town")
    static class EarlierTown extends WithId {
        @Column(name = "country_code")
        String countryCode = "NO";
    }

    @Entity(name = "Country")
    static class EarlierCountry extends WithId {
        @Column(unique = true)
        String code = "NO";
    }

    @Test
    void oneThatIsAddedLaterIsFilledIn() {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory earlier =
                        Scenario.kindred(store, List.of(EarlierTown.class, EarlierCountry.class))) {
            earlier.runInTransaction(
                    em -> List.of(new EarlierCountry(), new EarlierTown()).forEach(em::persist));
            try (EntityManagerFactory later = Scenario.kindred(store, List.of(Town.class, Country.class))) {
                later.runInTransaction(
                        em -> assertThat(em.find(Town.class, 0L).country.towns).hasSize(1));
            }
        }
    }
}
