package dev.kindred.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.annotations.IgnoreCase;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.testing.Scenario;
import dev.kindred.testing.WithId;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.ForeignKey;
import jakarta.persistence.Index;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import jakarta.persistence.UniqueConstraint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.hibernate.exception.ConstraintViolationException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A violation names the constraint as the mapping does. */
class ConstraintNamesTest {
    @Entity(name = "Club")
    @Table(uniqueConstraints = @UniqueConstraint(name = "uk_club_title", columnNames = "title"))
    static class Club extends WithId {
        @Column(name = "title")
        @IgnoreCase
        String name = "chess";

        @OneToMany(mappedBy = "club", cascade = CascadeType.REMOVE)
        List<Player> players = new ArrayList<>();
    }

    @Entity(name = "Player")
    @Table(indexes = @Index(name = "uk_shirt", columnList = "club_id, shirt", unique = true))
    static class Player extends WithId {
        int shirt;

        @ManyToOne
        @JoinColumn(foreignKey = @ForeignKey(name = "fk_club"))
        Club club;

        @ManyToOne
        @JoinColumn(foreignKey = @ForeignKey(name = "fk_coach"))
        Player coach;
    }

    private static void add(EntityManager manager, long id, long club, @Nullable Long coach) {
        Player player = new Player();
        player.id = id;
        player.shirt = (int) id % 10;
        player.club = manager.getReference(Club.class, club);
        player.coach = coach == null ? null : manager.getReference(Player.class, coach);
        manager.persist(player);
    }

    @Test
    void aViolationHasTheNameOfItsConstraint() {
        List<Map.Entry<String, Consumer<EntityManager>>> violations = List.of(
                Map.entry("uk_club_title", manager -> {
                    Club club = new Club();
                    club.id = 7L;
                    club.name = "Chess";
                    manager.persist(club);
                }),
                Map.entry("uk_shirt", manager -> add(manager, 11, 0, null)),
                Map.entry("fk_club", manager -> add(manager, 3, 9, null)),
                Map.entry("fk_coach", manager -> add(manager, 3, 0, 9L)),
                Map.entry("fk_coach", manager -> manager.remove(manager.find(Player.class, 1L))));
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = Scenario.kindred(store, List.of(Club.class, Player.class))) {
            factory.runInTransaction(manager -> {
                manager.persist(new Club());
                add(manager, 1, 0, null);
                add(manager, 2, 0, 1L);
            });
            violations.forEach(violation -> assertThatThrownBy(
                            () -> factory.runInTransaction(violation.getValue().andThen(EntityManager::flush)))
                    .isInstanceOfSatisfying(
                            ConstraintViolationException.class,
                            failure -> assertThat(failure.getConstraintName()).isEqualTo(violation.getKey()))
                    .rootCause()
                    .hasMessageContaining(violation.getKey()));
        }
    }
}
