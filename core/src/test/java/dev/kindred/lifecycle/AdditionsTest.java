package dev.kindred.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Threads;
import jakarta.persistence.CascadeType;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinTable;
import jakarta.persistence.LockModeType;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapKey;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.OneToMany;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.Version;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Additions to a collection commute, and every other use of it is guarded. */
class AdditionsTest {
    @Entity(name = "Box")
    static class Box {
        @Id
        long id = 1;

        String note;
        int n;

        @OneToMany(mappedBy = "box", cascade = CascadeType.ALL, orphanRemoval = true)
        Set<Part> parts = new HashSet<>();

        @OneToMany(mappedBy = "box", cascade = CascadeType.ALL, orphanRemoval = true, fetch = FetchType.EAGER)
        Set<Label> labels = new HashSet<>();

        @OneToMany(mappedBy = "box", cascade = CascadeType.ALL, orphanRemoval = true)
        @MapKey(name = "name")
        Map<String, Slot> slots = new HashMap<>();

        @ElementCollection
        Set<String> words = new HashSet<>();

        @ElementCollection
        SortedMap<String, Integer> ranks = new TreeMap<>();

        @ManyToMany(cascade = CascadeType.PERSIST)
        @JoinTable(name = "box_sorted")
        SortedSet<Mark> marks = new TreeSet<>();

        @ElementCollection(fetch = FetchType.EAGER)
        Map<String, Integer> counts = new HashMap<>();

        @ManyToMany(cascade = CascadeType.PERSIST)
        @JoinTable(name = "box_tags")
        Set<Tag> tags = new HashSet<>();

        @ManyToMany(cascade = CascadeType.PERSIST)
        @JoinTable(name = "box_listed")
        List<Tag> listed = new ArrayList<>();
    }

    @MappedSuperclass
    static class Named {
        @Id
        UUID id = UUID.randomUUID();

        String name;
    }

    @MappedSuperclass
    static class EqualByName extends Named {
        @Override
        public boolean equals(Object other) {
            return other instanceof EqualByName named && name.equals(named.name);
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }
    }

    @Entity(name = "Part")
    static class Part extends Named {
        @ManyToOne
        Box box;
    }

    @Entity(name = "Slot")
    static class Slot extends Named {
        @ManyToOne
        Box box;
    }

    @Entity(name = "Label")
    static class Label extends EqualByName {
        @ManyToOne
        Box box;
    }

    @Entity(name = "Tag")
    static class Tag extends EqualByName {}

    @Entity(name = "Mark")
    @SuppressWarnings("ComparableType")
    static class Mark extends Named implements Comparable<Mark> {
        @Override
        public int compareTo(Mark other) {
            return name.compareTo(other.name);
        }
    }

    @Entity(name = "Crate")
    static class Crate {
        @Id
        long id = 1;

        @Version
        int version;

        @ElementCollection
        Set<String> words = new HashSet<>();
    }

    enum Sort {
        PARTS,
        LABELS,
        SLOTS,
        WORDS,
        COUNTS,
        TAGS,
        RANKS,
        MARKS,
        LISTED;

        void add(Box box, String name) {
            switch (this) {
                case PARTS -> {
                    Part part = named(new Part(), name);
                    part.box = box;
                    box.parts.add(part);
                }
                case LABELS -> {
                    Label label = named(new Label(), name);
                    label.box = box;
                    box.labels.add(label);
                }
                case SLOTS -> {
                    Slot slot = named(new Slot(), name);
                    slot.box = box;
                    box.slots.put(name, slot);
                }
                case WORDS -> box.words.add(name);
                case COUNTS -> box.counts.put(name, 1);
                case RANKS -> box.ranks.put(name, 1);
                case MARKS -> box.marks.add(named(new Mark(), name));
                case TAGS -> box.tags.add(named(new Tag(), name));
                case LISTED -> box.listed.add(named(new Tag(), name));
            }
        }

        Collection<?> in(Box box) {
            return switch (this) {
                case PARTS -> box.parts;
                case LABELS -> box.labels;
                case SLOTS -> box.slots.values();
                case WORDS -> box.words;
                case COUNTS -> box.counts.keySet();
                case TAGS -> box.tags;
                case RANKS -> box.ranks.keySet();
                case MARKS -> box.marks;
                case LISTED -> box.listed;
            };
        }
    }

    private static EntityManagerFactory factory;

    private static <T extends Named> T named(T entity, String name) {
        entity.name = name;
        return entity;
    }

    @BeforeAll
    static void open() {
        factory = Kindred.open(
                "kindred:mem:" + UUID.randomUUID(),
                Box.class,
                Part.class,
                Slot.class,
                Label.class,
                Tag.class,
                Mark.class,
                Crate.class);
    }

    @AfterAll
    static void close() {
        factory.close();
    }

    @BeforeEach
    void reset() {
        factory.getSchemaManager().truncate();
        factory.runInTransaction(manager -> manager.persist(new Box()));
    }

    private static void change(Consumer<Box> work) {
        factory.runInTransaction(manager -> work.accept(manager.find(Box.class, 1L)));
    }

    /** Whether the first commits, if the second does meanwhile. */
    private static boolean commits(Consumer<Box> first, Consumer<Box> second) {
        try {
            change(first.andThen(unused -> change(second)));
            return true;
        } catch (PersistenceException e) {
            assertThat(e).matches(Kindred::isConflict);
            return false;
        }
    }

    private static int size(Sort sort) {
        return factory.callInTransaction(
                manager -> sort.in(manager.find(Box.class, 1L)).size());
    }

    @ParameterizedTest
    @EnumSource
    void eightThreadsAddWithNoRetry(Sort sort) {
        Threads.run(8, () -> {
            for (int i = 0; i < 6; i++) {
                change(box -> sort.add(box, UUID.randomUUID().toString()));
            }
        });
        assertThat(size(sort)).isEqualTo(48);
    }

    @ParameterizedTest
    @EnumSource
    void anAdditionGuardsOnlyItsElement(Sort sort) {
        assertThat(commits(
                        box -> {
                            sort.add(box, "a");
                            box.note = "mine";
                        },
                        box -> Stream.of(Sort.values()).forEach(any -> any.add(box, "b"))))
                .isTrue();
        assertThat(commits(box -> sort.add(box, "c"), box -> sort.in(box).clear()))
                .isTrue();
        assertThat(size(sort)).isEqualTo(1);
        assertThat(factory.<String>callInTransaction(manager -> manager.find(Box.class, 1L).note))
                .isEqualTo("mine");

        boolean equalByName = sort != Sort.PARTS && sort != Sort.LISTED;
        assertThat(commits(box -> sort.add(box, "same"), box -> sort.add(box, "same")))
                .isEqualTo(!equalByName);
        assertThat(size(sort)).isEqualTo(equalByName ? 2 : 3);
    }

    @ParameterizedTest
    @EnumSource
    void anyOtherReadStaysGuarded(Sort sort) {
        List<Consumer<Collection<?>>> reads = List.of(
                all -> assertThat(all.size()).isPositive(),
                all -> all.forEach(element -> {}),
                all -> assertThat(all.isEmpty()).isFalse());
        for (Consumer<Collection<?>> read : reads) {
            assertThat(commits(
                            box -> {
                                sort.add(box, "mine");
                                read.accept(sort.in(box));
                            },
                            box -> sort.add(box, UUID.randomUUID().toString())))
                    .isFalse();
        }
        assertThat(commits(box -> sort.add(box, "mine"), box -> box.note = "theirs"))
                .isFalse();
        assertThat(size(sort)).isEqualTo(3);
    }

    @Test
    void aReadByPositionStaysGuarded() {
        List<Consumer<List<?>>> reads = List.of(
                all -> assertThat(all.get(0)).isNotNull(),
                all -> assertThat(all.indexOf(null)).isNegative(),
                all -> assertThat(all.lastIndexOf(null)).isNegative(),
                all -> assertThat(all.listIterator().hasNext()).isTrue(),
                all -> assertThat(all.listIterator(1).hasPrevious()).isTrue(),
                all -> assertThat(all.subList(0, 1).size()).isOne());
        for (Consumer<List<?>> read : reads) {
            assertThat(commits(
                            box -> {
                                Sort.LISTED.add(box, "mine");
                                read.accept((List<?>) Sort.LISTED.in(box));
                            },
                            box -> Sort.LISTED.add(box, "theirs")))
                    .isFalse();
        }
        assertThat(size(Sort.LISTED)).isEqualTo(reads.size());
    }

    /** Spring Data's {@code save} merges an instance that is managed already. */
    @ParameterizedTest
    @EnumSource
    void mergingTheManagedOwnerReadsNothing(Sort sort) {
        change(box -> sort.add(box, "a"));
        factory.runInTransaction(manager -> {
            Box box = manager.find(Box.class, 1L);
            sort.add(box, "b");
            manager.persist(box);
            manager.merge(box);
            change(other -> sort.add(other, "c"));
        });

        assertThat(size(sort)).isEqualTo(3);
    }

    @Test
    void mergingADetachedOwnerReliesOnTheWholeCollection() {
        Box detached = factory.callInTransaction(manager -> manager.find(Box.class, 1L));
        detached.counts.put("a", 1);

        assertThatThrownBy(() -> factory.runInTransaction(manager -> {
                    manager.merge(detached).counts.put("b", 1);
                    change(other -> other.counts.put("c", 1));
                }))
                .matches(Kindred::isConflict);
    }

    private static void addAndCount(EntityManager manager, Sort sort, String name) {
        sort.add(manager.find(Box.class, 1L), name);
        manager.flush();
        manager.createQuery("update Box set n = n + 1").executeUpdate();
    }

    @ParameterizedTest
    @EnumSource
    void anAdditionGoesWithABulkUpdateOfItsOwner(Sort sort) {
        Threads.run(8, () -> {
            for (int i = 0; i < 3; i++) {
                factory.runInTransaction(
                        manager -> addAndCount(manager, sort, UUID.randomUUID().toString()));
            }
        });

        assertThat(size(sort)).isEqualTo(24);
        change(box -> assertThat(box.n).isEqualTo(24));
    }

    /** Adds, lets another transaction commit, and then takes a lock, which moves the snapshot on. */
    private static void addAroundALock(Sort sort, String name, Consumer<Box> other) {
        factory.runInTransaction(manager -> {
            Box box = manager.find(Box.class, 1L);
            sort.add(box, name);
            change(other);
            manager.find(Crate.class, 1L, LockModeType.PESSIMISTIC_WRITE);
            manager.flush();
            sort.add(box, name + " again");
        });
    }

    @ParameterizedTest
    @EnumSource
    void anAdditionGoesWithALockOnAnotherEntity(Sort sort) {
        addAroundALock(sort, "a", box -> sort.add(box, "b"));
        assertThat(size(sort)).isEqualTo(3);

        assertThatThrownBy(() -> addAroundALock(sort, "c", box -> box.note = "theirs"))
                .matches(Kindred::isConflict);
        if (sort != Sort.PARTS && sort != Sort.LISTED) {
            assertThatThrownBy(() -> addAroundALock(sort, "d", box -> sort.add(box, "d")))
                    .matches(Kindred::isConflict);
        }
    }

    @Test
    void aCollectionThatIsReadAfterABulkUpdateStaysGuarded() {
        assertThatThrownBy(() -> factory.runInTransaction(manager -> {
                    Box box = manager.find(Box.class, 1L);
                    change(other -> other.words.add("theirs"));
                    addAndCount(manager, Sort.WORDS, "mine");
                    assertThat(box.words).containsExactly("mine");
                }))
                .matches(Kindred::isConflict);
    }

    @Test
    void aRefreshUnderLockRenewsTheChildren() {
        factory.runInTransaction(manager -> {
            Box box = manager.find(Box.class, 1L);
            change(other -> Sort.LABELS.add(other, "theirs"));
            manager.refresh(box, LockModeType.PESSIMISTIC_WRITE);
            box.n = box.labels.size();
        });

        change(box -> assertThat(box.n).isEqualTo(1));
    }

    @Test
    void anAdditionThatFindsItsElementReliesOnIt() {
        change(box -> Sort.WORDS.add(box, "a"));
        Consumer<Box> addAgain = box -> {
            assertThat(box.words.add("a")).isFalse();
            Sort.PARTS.add(box, "note");
        };
        assertThat(commits(addAgain, box -> box.words.add("b"))).isTrue();
        assertThat(commits(addAgain, box -> box.words.remove("a"))).isFalse();
    }

    @Test
    void aQueryThatLooksIntoTheCollectionStaysGuarded() {
        assertThatThrownBy(() -> factory.runInTransaction(manager -> {
                    manager.createQuery("select size(words) from Box where id = 1")
                            .getSingleResult();
                    manager.find(Box.class, 1L).words.add("a");
                    change(box -> box.words.add("b"));
                }))
                .matches(Kindred::isConflict);
    }

    @Test
    void aSortedCollectionIsChangedThroughItsViews() {
        change(box -> Stream.of("b", "c", "a").forEach(name -> {
            Sort.RANKS.add(box, name);
            Sort.MARKS.add(box, name);
        }));
        change(box -> {
            box.ranks.headMap("c").clear();
            box.marks.headSet(box.marks.last()).clear();
        });

        change(box -> assertThat(List.of(box.ranks.firstKey(), box.marks.first().name))
                .containsExactly("c", "c"));
    }

    @Test
    void aVersionRules() {
        factory.runInTransaction(manager -> manager.persist(new Crate()));
        assertThatThrownBy(() -> factory.runInTransaction(manager -> {
                    manager.find(Crate.class, 1L).words.add("a");
                    factory.runInTransaction(
                            other -> other.find(Crate.class, 1L).words.add("b"));
                }))
                .matches(Kindred::isConflict);
    }
}
