package dev.kindred.sqlmapping;

import static dev.kindred.sqlmapping.Named.persist;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import jakarta.persistence.OrderBy;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import org.hibernate.Session;
import org.hibernate.annotations.Filter;
import org.hibernate.annotations.FilterDef;
import org.hibernate.annotations.Formula;
import org.hibernate.annotations.Immutable;
import org.hibernate.annotations.JoinFormula;
import org.hibernate.annotations.ParamDef;
import org.hibernate.annotations.SQLOrder;
import org.hibernate.annotations.SQLRestriction;
import org.hibernate.annotations.Subselect;
import org.hibernate.annotations.Synchronize;
import org.junit.jupiter.api.Test;

/** The SQL of a mapping that takes the engine: formulas, subselects, and conditions with functions or subqueries. */
class FormulasTest {
    enum Size {
        SMALL,
        LARGE
    }

    @Entity(name = "Client")
    @Table(name = "client")
    @SQLRestriction("not exists (select 1 from bill b where b.client_id = id and b.total < 0)")
    @FilterDef(name = "initial", parameters = @ParamDef(name = "letters", type = String.class))
    @Filter(name = "initial", condition = "upper(left(city, 1)) in (:letters)")
    static class Client extends Named {
        LocalDate born;
        Address address;

        @Formula("concat(upper(name), ':', extract(year from born))")
        String label;

        @Formula("(select count(*) from bill b where b.client_id = id)")
        int billCount;

        @Formula("(select sum(b.total) from bill b where b.client_id = id)")
        BigDecimal spent;

        @Formula("case when id > 2 then 'LARGE' else 'SMALL' end")
        @Enumerated(EnumType.STRING)
        Size size;

        @Formula("born > date '1992-01-01'")
        Boolean young;

        @ManyToOne
        @JoinFormula("(select max(b.id) from bill b where b.client_id = id)")
        Bill lastBill;

        @OneToMany(mappedBy = "client", cascade = CascadeType.ALL)
        @SQLRestriction("mod(id, 10) <> 1")
        @SQLOrder("abs(total) desc, id")
        List<Bill> bills = new ArrayList<>();

        @OneToMany(mappedBy = "client")
        @OrderBy("gross desc")
        List<Bill> byGross = new ArrayList<>();

        @ElementCollection
        @Column(name = "word")
        @SQLRestriction("length(word) > 1")
        @OrderBy("lower(word)")
        List<String> words = new ArrayList<>();

        @OneToOne(mappedBy = "client")
        Summary summary;

        @OneToMany(mappedBy = "client")
        @OrderBy("number")
        List<Line> lines = new ArrayList<>();
    }

    @Embeddable
    static class Address {
        String city;

        @Formula("lower(city)")
        String key;

        @Override
        public String toString() {
            return city + key;
        }
    }

    @Entity(name = "Bill")
    @Table(name = "bill")
    static class Bill extends Named {
        @Column(precision = 8, scale = 2)
        BigDecimal total;

        Date sent;

        @ManyToOne(fetch = FetchType.LAZY)
        Client client;

        @Formula("total * 1.5")
        BigDecimal gross;

        @Formula("cast(sent as date)")
        LocalDate sentOn;

        @Formula("name")
        String alias;

        @Formula(
                "(select c.name from client c where c.name ilike 'CLIENT%' and c.id > client_id order by c.id limit 1)")
        String nextClient;

        @ManyToOne
        @org.hibernate.annotations.JoinColumnOrFormula(
                formula = @JoinFormula(value = "mod(id, 10)", referencedColumnName = "id"))
        Client numbered;
    }

    @Entity(name = "Summary")
    @Immutable
    @Synchronize({"bill", "client"})
    @Subselect(
            "select c.id, c.id as client_id, c.name, max(b.total) as highest from client c join bill b on b.client_id = c.id group by c.id, c.name")
    static class Summary extends Named {
        BigDecimal highest;

        @OneToOne(fetch = FetchType.LAZY)
        Client client;

        @Formula("highest + 1")
        BigDecimal beyond;
    }

    @Entity(name = "Line")
    @Immutable
    @Subselect(
            "select id, name, client_id, row_number() over (partition by client_id order by id desc) as number from bill")
    static class Line extends Named {
        int number;

        @ManyToOne(fetch = FetchType.LAZY)
        Client client;
    }

    @Entity(name = "Ranked")
    static class Ranked extends Named {
        @Formula("row_number() over (order by id)")
        int place;
    }

    private static final List<Class<?>> CLASSES =
            List.of(Ranked.class, Client.class, Bill.class, Summary.class, Line.class);

    private static void fill(EntityManager em) {
        for (int id = 1; id <= 5; id++) {
            int n = id;
            persist(em, new Ranked(), id, ranked -> {});
            Client client = persist(em, new Client(), id, each -> {
                each.born = n == 2 ? null : LocalDate.of(1989 + n, 5, 1);
                each.address = new Address();
                each.address.city = List.of("Oslo", "rome", "Bern").get(n % 3);
                each.words.addAll(List.of("Pear", "a", "apple", "Fig").subList(0, n - 1));
            });
            for (int i = 1; i < id; i++) {
                int place = i;
                persist(em, new Bill(), 10L * id + i, bill -> {
                    bill.client = client;
                    bill.total = BigDecimal.valueOf(n == 4 && place == 2 ? -500 : 1990L * place % 3000, 2);
                    bill.sent = Date.from(Instant.parse("2026-01-31T23:30:00Z").plus(Duration.ofDays(place)));
                });
            }
        }
    }

    private static void reads(Outcomes outcomes) {
        outcomes.statements("""
    select name, label, billCount, spent, size, young from Client
    select name from Client where billCount > 1 order by spent desc
    select size, count(*), sum(billCount) from Client group by size
    select address.key from Client where address.key like '%o%'
    select address from Client
    select c.name, c.lastBill.name from Client c
    select c.name, b.name from Client c left join c.bills b
    select c.name, size(c.bills), size(c.words) from Client c
    select name, gross, sentOn, alias, nextClient, client.label, numbered.name from Bill
    select name, place from Ranked where id > 1
    select place from Ranked where id > 2
    select name from Bill b where b.gross > (select avg(gross) from Bill)
    select name, highest, beyond from Summary where highest > 10
    from Summary
    select c.name, l.name from Client c join c.lines l where l.number = 1
    select name, rank() over (order by billCount) from Client
    update Bill set name = 'new' where gross > 20
    update Client set name = label
    delete from Bill where client.id in (select id from Client where young)
    """);
        for (long each = 1; each <= 5; each++) {
            long id = each;
            outcomes.see("client " + id, em -> {
                Client client = em.find(Client.class, id);
                return client == null
                        ? null
                        : Arrays.asList(
                                client.label,
                                client.billCount,
                                client.spent,
                                client.size,
                                client.young,
                                client.address,
                                client.lastBill,
                                client.bills,
                                client.byGross,
                                client.words,
                                client.summary,
                                client.lines);
            });
            outcomes.see("summary " + id, em -> {
                Summary summary = em.find(Summary.class, id);
                return summary == null ? null : List.of(summary.highest, summary.beyond);
            });
        }
    }

    @Test
    void readsGiveWhatHibernateGives() {
        Scenario.agree(Backend.MEMORY, CLASSES, story -> {
            story.step(FormulasTest::fill);
            reads(new Outcomes(story));
            story.see("filtered");
            reads(new Outcomes(
                    story,
                    em -> em.unwrap(Session.class)
                            .enableFilter("initial")
                            .setParameterList("letters", List.of("R", "B"))));
        });
    }

    @Test
    void aFormulaOrASubselectSeesWhatTheTransactionHasWritten() {
        Scenario.agree(Backend.MEMORY, CLASSES, story -> {
            story.step(FormulasTest::fill);
            story.step(em -> {
                Client client = em.find(Client.class, 1L);
                client.name = "renamed";
                client.spent = BigDecimal.ONE;
                persist(em, new Bill(), 99, bill -> {
                    bill.client = client;
                    bill.total = BigDecimal.TEN;
                });
                story.see(em.createQuery("select highest from Summary where id = 1")
                        .getSingleResult());
                em.clear();
                Client loaded = em.find(Client.class, 1L);
                story.see(loaded.label, loaded.spent, loaded.lastBill, loaded.summary);
            });
            story.fails(PersistenceException.class, em -> persist(em, new Summary(), 9, summary -> {}));
        });
    }

    @Entity(name = "Wrong")
    @SQLRestriction("missing = 1")
    static class Wrong extends Named {
        @Formula("file_read('x')")
        String file;

        @Formula("no_such_function(id)")
        int value;
    }

    @Test
    void sqlThatCannotRunStopsTheBoot() {
        assertThatThrownBy(() -> Kindred.open("kindred:mem:" + UUID.randomUUID(), Wrong.class))
                .hasMessageContainingAll(
                        "The restriction of Wrong has SQL that Kindred cannot run",
                        "MISSING",
                        "The formula of Wrong.value",
                        "NO_SUCH_FUNCTION");
    }
}
