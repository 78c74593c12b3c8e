package dev.kindred.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.AttributeOverride;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.OneToMany;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.ColumnDefault;
import org.hibernate.annotations.DynamicInsert;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.exception.ConstraintViolationException;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.YesNoConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Defaults and constraints that a mapping gives as SQL are applied, or refused by name. */
class ColumnDefinitionsTest {
    @MappedSuperclass
    static class Row {
        @Id
        long id;
    }

    @Embeddable
    static class Address {
        String street;

        @ColumnDefault("'Oslo'")
        String city;

        @Override
        public String toString() {
            return street + ", " + city;
        }
    }

    @MappedSuperclass
    static class Defaults extends Row {
        @ColumnDefault("'it''s'")
        String text;

        @Column(columnDefinition = "decimal(6,2) default -1.5 comment 'not null unique'")
        BigDecimal amount;

        @ColumnDefault("true")
        @Column(insertable = false)
        boolean enabled;

        @Column(options = "default 3")
        Integer rating;

        @ColumnDefault("'FRIDAY'")
        @Enumerated(EnumType.STRING)
        DayOfWeek weekday;

        @ColumnDefault("'Y'")
        @Convert(converter = YesNoConverter.class)
        Boolean agreed;

        @ColumnDefault("date '2020-02-29'")
        LocalDate since;

        @Column(insertable = false, columnDefinition = "timestamp(3) default '2020-01-02 03:04:05.6' not null")
        LocalDateTime moment;

        @ColumnDefault("null")
        String nothing;

        Address address;

        Object[] values() {
            return new Object[] {text, amount, enabled, rating, weekday, agreed, since, moment, nothing, address};
        }
    }

    @Entity(name = "Whole")
    static class Whole extends Defaults {}

    @Entity(name = "Dynamic")
    @DynamicInsert
    static class Dynamic extends Defaults {}

    @Entity(name = "Account")
    static class Account extends Row {
        @Column(columnDefinition = "varchar(20) UNIQUE")
        String login;

        @Column(columnDefinition = "varchar(20) NOT NULL")
        String name = "name";

        @ManyToOne
        @JoinColumn(columnDefinition = "bigint unique")
        Account sponsor;

        @Column(insertable = false, updatable = false, columnDefinition = "timestamp(9) default current_timestamp")
        Instant created;

        @Column(insertable = false, updatable = false, columnDefinition = "timestamp(9) on update current_timestamp")
        Instant changed;

        @Column(insertable = false, updatable = false)
        @ColumnDefault("random_uuid()")
        UUID token;

        Account() {}

        Account(long id, String login) {
            this.id = id;
            this.login = login;
        }
    }

    @Test
    void areAppliedAsInADatabase() {
        Scenario.agree(Backend.MEMORY, List.of(Whole.class, Dynamic.class, Account.class), story -> {
            Dynamic given = new Dynamic();
            given.id = 1;
            given.text = "given";
            given.address = new Address();
            given.address.street = "High St";
            Dynamic stateless = new Dynamic();
            stateless.id = 2;
            story.step(em -> List.of(new Whole(), new Dynamic(), given).forEach(em::persist));
            story.factory().unwrap(SessionFactory.class).inStatelessTransaction(session -> session.insert(stateless));
            story.step(em -> {
                story.see(em.find(Whole.class, 0L).values());
                em.createQuery("from Dynamic order by id", Dynamic.class)
                        .getResultList()
                        .forEach(row -> story.see(row.values()));
                story.see(em.createQuery("select id from Dynamic where address.city = 'Oslo' order by id", Long.class)
                        .getResultList());
            });
            story.step(em -> em.find(Dynamic.class, 0L).text = null);
            story.step(em -> story.see(em.find(Dynamic.class, 0L).values()));

            Instant start = Instant.now().minusSeconds(1);
            story.step(
                    em -> List.of(new Account(1, "ann"), new Account(2, "bob")).forEach(em::persist));
            story.step(em -> em.find(Account.class, 2L).sponsor = em.find(Account.class, 1L));
            story.step(em -> {
                Account ann = em.find(Account.class, 1L);
                Account bob = em.find(Account.class, 2L);
                story.see(
                        ann.created.isAfter(start),
                        ann.changed,
                        bob.changed.isAfter(start),
                        ann.token.equals(bob.token));
            });
            story.step(em -> em.createQuery("update Account set name = 'other' where id = 1")
                    .executeUpdate());
            story.step(em -> story.see(em.find(Account.class, 1L).changed.isAfter(start)));
            story.fails(ConstraintViolationException.class, em -> em.persist(new Account(3, "ann")));
            story.fails(ConstraintViolationException.class, em -> em.find(Account.class, 1L).name = null);
            story.fails(ConstraintViolationException.class, em -> {
                Account ann = em.find(Account.class, 1L);
                ann.sponsor = ann;
            });
        });
    }

    @Entity(name = "Whole")
    static class Earlier extends Row {}

    @Entity(name = "Whole")
    static class OtherDialects extends Row {
        @Column(columnDefinition = "BIT(1) NOT NULL DEFAULT b'1'")
        boolean bit;

        @Column(columnDefinition = "TINYINT(1) UNSIGNED DEFAULT '0'")
        Boolean tiny;

        @Column(columnDefinition = "varchar(9) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NULL DEFAULT _utf8mb4'a'")
        String mysql;

        @ColumnDefault("'b'::character varying(5)")
        String postgres;

        @ColumnDefault("('{\"a\": 1}')")
        @JdbcTypeCode(SqlTypes.JSON)
        Map<String, Integer> json;

        @Column(columnDefinition = "text[] default '{}'::text[]")
        List<String> words;

        @ColumnDefault("x'ff'")
        byte[] bytes;

        @ColumnDefault("'2020-01-01 00:00:00+01'")
        Instant instant;

        @ColumnDefault("4")
        DayOfWeek ordinal;
    }

    @Test
    void aLiteralIsWhatAnEntityWithoutThePropertyReadsAs() {
        String url = "kindred:mem:" + UUID.randomUUID();
        try (EntityManagerFactory before = Kindred.open(url, Earlier.class)) {
            before.runInTransaction(em -> em.persist(new Earlier()));
            try (EntityManagerFactory after = Kindred.open(url, Whole.class)) {
                after.runInTransaction(em -> {
                    assertThat(Arrays.toString(em.find(Whole.class, 0L).values()))
                            .startsWith(
                                    "[it's, -1.50, true, 3, FRIDAY, true, 2020-02-29, 2020-01-02T03:04:05.600, null");
                    assertThat(em.createQuery(
                                            "select id from Whole where enabled and agreed = true and rating > 2",
                                            Long.class)
                                    .getResultList())
                            .hasSize(1);
                });
            }
            try (EntityManagerFactory after = Kindred.open(url, OtherDialects.class)) {
                OtherDialects row = after.callInTransaction(em -> em.find(OtherDialects.class, 0L));
                assertThat(List.of(
                                row.bit,
                                row.tiny,
                                row.mysql,
                                row.postgres,
                                row.json,
                                row.words,
                                row.bytes[0],
                                row.instant,
                                row.ordinal))
                        .hasToString("[true, false, a, b, {a=1}, [], -1, 2019-12-31T23:00:00Z, FRIDAY]");
            }
        }
    }

    @Entity(name = "A")
    static class Referring extends Row {
        @Column(options = "references other (id)")
        int n;
    }

    @Entity(name = "A")
    static class Computed extends Row {
        @Column(columnDefinition = "int generated always as (id + 1)")
        int n;
    }

    @Entity(name = "A")
    static class Collated extends Row {
        @Column(columnDefinition = "varchar(5) collate utf8mb4_polish_ci")
        String n;
    }

    @Entity(name = "A")
    static class Counting extends Row {
        @Column(columnDefinition = "int auto_increment")
        int n;
    }

    @Entity(name = "A")
    static class Calling extends Row {
        @ColumnDefault("nextval('numbers')")
        int n;
    }

    @Entity(name = "A")
    static class Mistyped extends Row {
        @ColumnDefault("'many'")
        int n;
    }

    @Entity(name = "A")
    static class Oversized extends Row {
        @Column(columnDefinition = "char(1) default 'ab'")
        String n;
    }

    @Entity(name = "A")
    static class Related extends Row {
        @ManyToOne
        @ColumnDefault("1")
        Related n;
    }

    @Entity(name = "A")
    static class Joined extends Row {
        @OneToMany
        @JoinColumn(columnDefinition = "bigint not null")
        List<Joined> n;
    }

    @Entity(name = "A")
    static class UniquePart extends Row {
        @ElementCollection
        @AttributeOverride(name = "city", column = @Column(unique = true))
        List<Address> n;
    }

    @Entity(name = "A")
    static class DefaultedPart extends Row {
        @ElementCollection
        @AttributeOverride(name = "city", column = @Column(insertable = false))
        List<Address> n;
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                arguments(Referring.class, "A.n has 'references' in its column's SQL"),
                arguments(Computed.class, "A.n has 'generated' in its column's SQL"),
                arguments(Collated.class, "A.n has the collation 'utf8mb4_polish_ci'"),
                arguments(Counting.class, "A.n is declared as a key or counter"),
                arguments(Calling.class, "A.n takes its value from the SQL function 'nextval'"),
                arguments(Mistyped.class, "A.n has the SQL default 'many', which is no value of its type"),
                arguments(Oversized.class, "A.n has an SQL default that does not fit its column"),
                arguments(Related.class, "A.n is a relation whose column has an SQL default"),
                arguments(Joined.class, "A.n has 'unique' or 'not null' in the SQL of a join column"),
                arguments(UniquePart.class, "A.n.city has a unique constraint"),
                arguments(
                        DefaultedPart.class, "A.n.city lies in a collection, and takes its value from an SQL default"));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void theRestIsRefusedByName(Class<?> entity, String message) {
        assertThatThrownBy(() -> Kindred.open("kindred:mem:" + UUID.randomUUID(), entity))
                .hasMessageContaining(message);
    }
}
