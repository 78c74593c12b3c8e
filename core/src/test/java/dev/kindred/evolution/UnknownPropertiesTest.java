package dev.kindred.evolution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.WithId;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.OrderColumn;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.internal.util.SerializationHelper;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An older version edits collections of embeddables to which a newer one has added fields. */
@SuppressWarnings("SameNameButDifferent") // each version has the same classes
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UnknownPropertiesTest {
    static class Older {
        @Embeddable
        static class Wrap implements Serializable {
            private static final long serialVersionUID = 1;
            String paper;
        }

        @Embeddable
        static class Line implements Serializable {
            private static final long serialVersionUID = 1;
            String sku;
            int qty;
            Wrap wrap;
        }

        @Embeddable
        record Fee(String name, String unit, int cents) implements Serializable {
            Fee(String name, int cents) {
                this(name, null, cents);
            }
        }

        @Entity(name = "Cart")
        @SuppressWarnings("serial") // the collections are serializable
        static class Cart implements Serializable {
            @Id
            long id;

            @ElementCollection(fetch = FetchType.EAGER)
            @OrderColumn
            List<Line> list;

            @ElementCollection(fetch = FetchType.EAGER)
            List<Line> bag;

            @ElementCollection(fetch = FetchType.EAGER)
            Set<Line> set;

            @ElementCollection(fetch = FetchType.EAGER)
            @OrderColumn
            Line[] array;

            @ElementCollection(fetch = FetchType.EAGER)
            Map<String, Line> map;

            @ElementCollection(fetch = FetchType.EAGER)
            @OrderColumn
            List<Fee> fees;

            @ElementCollection(fetch = FetchType.EAGER)
            Map<Fee, String> reasons;

            String coupon;
        }
    }

    static class Newer {
        @Embeddable
        record Wrap(String paper, String ribbon) {}

        @Embeddable
        record Line(String sku, int qty, Wrap wrap, String note) {
            @Override
            public String toString() {
                return sku + qty + " " + note + " " + (wrap == null ? null : wrap.ribbon);
            }
        }

        @Embeddable
        record Fee(String name, String unit, int cents, String payer) {
            Fee(String name, int cents, String payer) {
                this(name, null, cents, payer);
            }

            @Override
            public String toString() {
                return name + cents + " " + payer;
            }
        }

        @Entity(name = "Cart")
        static class Cart extends WithId {
            @ElementCollection
            @OrderColumn
            List<Line> list = Stream.of("a", "b", "c")
                    .map(sku -> new Line(sku, 1, new Wrap(null, sku), sku))
                    .toList();

            @ElementCollection
            List<Line> bag = new ArrayList<>(list);

            @ElementCollection
            Set<Line> set = new HashSet<>(list);

            @ElementCollection
            @OrderColumn
            Line[] array = list.toArray(Line[]::new);

            @ElementCollection
            Map<String, Line> map = Map.of("a", list.get(0), "b", list.get(1), "c", list.get(2));

            @ElementCollection
            @OrderColumn
            List<Fee> fees = List.of(new Fee("a", 1, "a"), new Fee("b", 1, "b"), new Fee("c", 1, "c"));

            @ElementCollection
            Map<Fee, String> reasons = Map.of(fees.get(0), "late");
        }
    }

    /** The ways for a changed cart to reach the store. */
    enum Save {
        MANAGED,
        MERGE_MANAGED,
        MERGE_DETACHED,
        MERGE_SERIALIZED,
        STATELESS,
        STATELESS_SERIALIZED
    }

    private final Versions versions = new Versions(Backend.MEMORY);
    private final EntityManagerFactory newer = versions.open(Newer.class);
    private final EntityManagerFactory older = versions.open(Older.class);
    private long id;

    @BeforeEach
    void storeACart() {
        Newer.Cart cart = new Newer.Cart();
        cart.id = ++id;
        newer.runInTransaction(em -> em.persist(cart));
    }

    @AfterAll
    void close() {
        older.close();
        newer.close();
        versions.closeSound();
    }

    private void change(Save save, Consumer<Older.Cart> change) {
        if (save == Save.MANAGED || save == Save.MERGE_MANAGED) {
            older.runInTransaction(em -> {
                Older.Cart cart = em.find(Older.Cart.class, id);
                change.accept(cart);
                if (save == Save.MERGE_MANAGED) {
                    em.merge(cart);
                }
            });
            return;
        }
        Older.Cart loaded = older.callInTransaction(em -> em.find(Older.Cart.class, id));
        Older.Cart cart = save.name().endsWith("SERIALIZED") ? (Older.Cart) SerializationHelper.clone(loaded) : loaded;
        change.accept(cart);
        if (save.name().startsWith("MERGE")) {
            older.runInTransaction(em -> em.merge(cart));
        } else {
            older.unwrap(SessionFactory.class).inStatelessTransaction(session -> session.update(cart));
        }
    }

    private List<String> seen(Function<Newer.Cart, Collection<?>> elements) {
        return newer.callInTransaction(em -> elements.apply(em.find(Newer.Cart.class, id)).stream()
                .map(String::valueOf)
                .toList());
    }

    private static Older.Line line(String sku) {
        Older.Line line = new Older.Line();
        line.sku = sku;
        line.qty = 1;
        return line;
    }

    /** Removes a, edits c, and adds d. */
    private static <C extends Collection<Older.Line>> C edited(C lines) {
        lines.removeIf(line -> line.sku.equals("a"));
        lines.stream().filter(line -> line.sku.equals("c")).forEach(line -> line.qty = 7);
        lines.add(line("d"));
        return lines;
    }

    @ParameterizedTest
    @EnumSource
    void eachElementKeepsItsOwnThroughEditsInsertsRemovalsAndReordering(Save save) {
        change(save, cart -> {
            Collections.reverse(edited(cart.list));
            edited(cart.bag);
            edited(cart.set);
            cart.array = edited(new ArrayList<>(List.of(cart.array))).toArray(Older.Line[]::new);
            cart.map.remove("a");
            cart.map.get("c").qty = 7;
            cart.map.put("d", line("d"));
            cart.fees.remove(0);
            cart.fees.set(1, new Older.Fee("c", 7));
            cart.fees.add(0, new Older.Fee("d", 1));
            cart.reasons.put(new Older.Fee("a", 1), "very late");
        });
        String[] expected = {"d1 null null", "c7 c c", "b1 b b"};
        assertThat(seen(cart -> cart.list)).containsExactly(expected);
        assertThat(seen(cart -> cart.bag)).containsExactlyInAnyOrder(expected);
        assertThat(seen(cart -> cart.set)).containsExactlyInAnyOrder(expected);
        assertThat(seen(cart -> List.of(cart.array))).containsExactlyInAnyOrder(expected);
        assertThat(seen(cart -> cart.map.values())).containsExactlyInAnyOrder(expected);
        assertThat(seen(cart -> cart.fees)).containsExactly("d1 null", "b1 b", "c7 c");
        assertThat(seen(cart -> Map.copyOf(cart.reasons).entrySet())).containsExactly("a1 a=very late");
    }

    @ParameterizedTest
    @EnumSource
    void aCopyAtTheSamePositionMayDifferInOneOfItsTexts(Save save) {
        change(save, cart -> cart.fees.set(1, new Older.Fee("b", "EUR", 1)));
        assertThat(seen(cart -> cart.fees)).containsExactly("a1 a", "b1 b", "c1 c");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*SERIALIZED")
    void instancesAreToldApartWhateverTheirValues(Save save) {
        change(save, cart -> {
            cart.list.get(0).sku = "b";
            cart.list.get(1).sku = "a";
            cart.list.set(2, line("x"));
            cart.bag.forEach(line -> line.sku = "same");
            cart.map.put("a", cart.map.put("b", cart.map.get("a")));
            cart.fees.set(2, new Older.Fee("x", 9));
        });
        change(save, cart -> cart.bag.remove(1));
        assertThat(seen(cart -> cart.list)).containsExactly("b1 a a", "a1 b b", "x1 null null");
        assertThat(seen(cart -> cart.bag)).containsExactly("same1 a a", "same1 c c");
        assertThat(seen(cart -> List.of(cart.map.get("a"), cart.map.get("b")))).containsExactly("b1 b b", "a1 a a");
        assertThat(seen(cart -> cart.fees)).containsExactly("a1 a", "b1 b", "x9 null");
    }

    @Test
    void aNewCollectionSeveralFlushesAndABulkUpdateKeepThem() {
        older.runInTransaction(em -> {
            Older.Cart cart = em.find(Older.Cart.class, id);
            cart.list = new ArrayList<>(cart.list.subList(1, 3));
            cart.list.get(0).sku = "x";
            em.flush();
            cart.list.get(0).qty = 2;
            cart.list.get(0).wrap.paper = "red";
            cart.list.get(1).wrap = null;
            cart.bag.add(cart.list.get(0));
            em.createQuery("update Cart set coupon = 'free'").executeUpdate();
        });
        assertThat(seen(cart -> cart.list)).containsExactly("x2 b b", "c1 c null");
        assertThat(seen(cart -> cart.bag)).containsExactly("a1 a a", "b1 b b", "c1 c c", "x2 null null");
    }

    @Test
    void aMergeKeepsWhatTheNewerVersionWroteMeanwhile() {
        change(Save.MERGE_DETACHED, cart -> {
            newer.runInTransaction(
                    em -> em.find(Newer.Cart.class, id).list.set(0, new Newer.Line("a", 1, null, "later")));
            cart.list.get(0).qty = 2;
        });
        assertThat(seen(cart -> cart.list)).containsExactly("a2 later null", "b1 b b", "c1 c c");
    }
}
