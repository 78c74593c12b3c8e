package dev.kindred.sqlmapping;

import static dev.kindred.sqlmapping.Named.persist;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.CheckConstraint;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.hibernate.annotations.Check;
import org.hibernate.exception.ConstraintViolationException;
import org.junit.jupiter.api.Test;

/** Check constraints, compared with Hibernate on H2. */
class ChecksTest {
    @Entity(name = "Offer")
    @Inheritance(strategy = InheritanceType.JOINED)
    @Table(check = @CheckConstraint(name = "in_order", constraint = "low <= high"))
    @SuppressWarnings("deprecation") // applications still have Hibernate's own annotation
    static class Offer extends Named {
        @Column(check = @CheckConstraint(constraint = "low >= 0"))
        Integer low;

        @Column(columnDefinition = "int default 5 check (high <> 13)")
        Integer high;

        @Check(constraints = "regexp_like(code, '^[A-Z]+$')")
        String code;

        @ElementCollection
        @Column(name = "tag", check = @CheckConstraint(constraint = "length(tag) < 4"))
        Set<String> tags = new HashSet<>();
    }

    @Entity(name = "Deal")
    @Check(constraints = "share between 1 and 99")
    @SuppressWarnings("deprecation") // as above
    static class Deal extends Offer {
        int share = 50;
    }

    @Test
    void aWriteThatMakesAConditionFalseIsRefused() {
        Map<String, Consumer<Deal>> changes = new TreeMap<>(Map.of(
                "nulls",
                deal -> {},
                "in order",
                deal -> {
                    deal.low = 1;
                    deal.high = 2;
                    deal.code = "AB";
                    deal.tags.add("abc");
                },
                "out of order",
                deal -> {
                    deal.low = 3;
                    deal.high = 2;
                },
                "negative",
                deal -> deal.low = -1,
                "unlucky",
                deal -> deal.high = 13,
                "code",
                deal -> deal.code = "ab",
                "tag",
                deal -> deal.tags.add("long"),
                "share",
                deal -> deal.share = 100));
        Scenario.agree(Backend.MEMORY, List.of(Offer.class, Deal.class), story -> {
            story.step(em -> persist(em, new Deal(), 1, deal -> deal.high = 5));
            Outcomes outcomes = new Outcomes(story);
            changes.forEach((name, change) -> {
                outcomes.see("insert " + name, em -> violation(em, () -> persist(em, new Deal(), 2, change)));
                outcomes.see("update " + name, em -> violation(em, () -> change.accept(em.find(Deal.class, 1L))));
            });
            outcomes.statements("""
     update Offer set low = 4
     update Offer set low = 6
     update Deal set share = share * 2
     """);
            for (String sql : List.of(
                    "update Offer set code = 'A'",
                    "update Offer set code = 'a'",
                    "insert into Offer_tags (Offer_id, tag) values (1, 'long')")) {
                outcomes.see(sql, em -> em.createNativeQuery(sql).executeUpdate());
            }
        });
    }

    private static String violation(EntityManager em, Runnable change) {
        try {
            change.run();
            em.flush();
            return "stored";
        } catch (ConstraintViolationException e) {
            return e.getKind() + " " + e.getMessage().toLowerCase(Locale.ROOT).contains("in_order");
        }
    }
}
