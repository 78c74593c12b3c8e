package dev.kindred.mapping;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapKeyColumn;
import jakarta.persistence.OrderColumn;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.annotations.Mutability;
import org.hibernate.annotations.Parent;
import org.hibernate.type.descriptor.java.Immutability;
import org.junit.jupiter.api.Test;

/** The parts of an embeddable that the application does not write are filled as they are from a table. */
@SuppressWarnings("JavaUtilDate") // a mutable type
class EmbeddablePartsTest {
    @Embeddable
    static class Stamp {
        @Parent
        Basket basket;

        String clerk = "ann";
    }

    @Embeddable
    static class Line {
        Stamp stamp = new Stamp();

        @Column(name = "text")
        String text;

        @Column(name = "text", insertable = false, updatable = false)
        String copy;

        @Column(insertable = false)
        String later = "ignored";

        @Column(name = "basket_no", insertable = false, updatable = false)
        Long basketId;

        @ManyToOne
        @JoinColumn(name = "basket_no", insertable = false, updatable = false)
        Basket basket;

        @Column(name = "place", insertable = false, updatable = false)
        Integer place;

        static Line of(String text) {
            Line line = new Line();
            line.text = text;
            return line;
        }

        @Override
        public String toString() {
            return List.of(text, "" + copy, "" + later, basketId, basket.id, place, stamp.basket.id)
                    .toString();
        }
    }

    @Entity(name = "Basket")
    static class Basket {
        @Id
        long id = 7;

        Stamp stamp = new Stamp();

        @Mutability(Immutability.class)
        Date frozen = new Date(1000);

        @ElementCollection
        @CollectionTable(joinColumns = @JoinColumn(name = "basket_no"))
        @OrderColumn(name = "place")
        List<Line> lines = new ArrayList<>(List.of(Line.of("a"), Line.of("b")));

        @ElementCollection
        @CollectionTable(joinColumns = @JoinColumn(name = "basket_no"))
        @MapKeyColumn(name = "place")
        Map<Integer, Line> byShelf = new HashMap<>(Map.of(3, Line.of("c")));
    }

    @Test
    void areFilledAsFromATable() {
        Scenario.agree(Backend.MEMORY, List.of(Basket.class), story -> {
            story.step(em -> em.persist(new Basket()));
            story.step(em -> {
                Basket basket = em.find(Basket.class, 7L);
                story.see(basket.stamp.basket.id, basket.lines, basket.byShelf);
                basket.lines.get(0).text = "edited";
                basket.lines.get(1).later = "updated";
                basket.lines.add(Line.of("d"));
            });
            story.step(em -> em.find(Basket.class, 7L).frozen.setTime(0));
            story.step(em -> {
                Basket basket = em.find(Basket.class, 7L);
                story.see(basket.lines, basket.frozen.getTime());
                story.see(
                        em.createQuery("select l.place from Basket b join b.lines l where l.copy = 'd'", Integer.class)
                                .getResultList());
            });
        });
    }
}
