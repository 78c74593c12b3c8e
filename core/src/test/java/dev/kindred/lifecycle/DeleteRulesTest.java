package dev.kindred.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.Checker;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.testing.Scenario;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinTable;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderColumn;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.Version;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.hibernate.annotations.OnDelete;
import org.hibernate.annotations.OnDeleteAction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code @OnDelete} and {@code @OrderColumn} make of a delete, through JPA and through the native API. */
class DeleteRulesTest {
    @Entity(name = "Label")
    static class Label {
        @Id
        long id;

        @ManyToMany(mappedBy = "tags")
        @OnDelete(action = OnDeleteAction.CASCADE)
        Set<Paper> tagged;

        @ManyToMany(mappedBy = "ranks")
        @OnDelete(action = OnDeleteAction.CASCADE)
        Set<Paper> ranked;
    }

    @Embeddable
    static class Pin {
        @ManyToOne
        @OnDelete(action = OnDeleteAction.SET_NULL)
        Label pinned;
    }

    @Embeddable
    static class Mark {
        String text = "x";

        @ManyToOne
        @OnDelete(action = OnDeleteAction.CASCADE)
        Label marked;
    }

    @Entity(name = "Paper")
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Paper {
        @Id
        long id;

        @Version
        int version;

        Pin pin = new Pin();

        @ManyToOne
        @JoinColumn(name = "cover")
        @OnDelete(action = OnDeleteAction.SET_NULL)
        Label cover;

        @Column(name = "cover", insertable = false, updatable = false)
        Long coverId;

        @ManyToOne
        @JoinTable(name = "stickers")
        @OnDelete(action = OnDeleteAction.CASCADE)
        Label sticker;

        @ManyToMany
        @JoinTable(name = "tags")
        Set<Label> tags = new HashSet<>();

        @ManyToMany
        @JoinTable(name = "ranks")
        @OrderColumn
        List<Label> ranks = new ArrayList<>();

        @ElementCollection
        List<Mark> marks = new ArrayList<>();
    }

    @Entity(name = "Memo")
    static class Memo extends Paper {
        @ManyToOne
        @OnDelete(action = OnDeleteAction.SET_NULL)
        Label subject;
    }

    @Entity(name = "Slip")
    static class Slip {
        @Id
        long id;
    }

    @Entity(name = "Receipt")
    static class Receipt extends Slip {
        @ManyToOne
        @JoinColumn(name = "paid")
        @OnDelete(action = OnDeleteAction.CASCADE)
        Label subject;
    }

    @Entity(name = "Voucher")
    static class Voucher extends Slip {
        @ManyToOne
        @JoinColumn(name = "owed")
        Label subject;
    }

    @Entity(name = "Album")
    static class Album {
        @Id
        long id = 1;

        @OneToMany(cascade = CascadeType.ALL)
        @JoinColumn
        @OrderColumn
        List<Track> tracks = new ArrayList<>();

        @OneToMany(cascade = CascadeType.PERSIST)
        @JoinColumn
        @OrderColumn
        List<Photo> photos = new ArrayList<>();
    }

    @Entity(name = "Track")
    static class Track {
        @Id
        long id;
    }

    @Entity(name = "Photo")
    static class Photo {
        @Id
        long id;
    }

    private static final List<Class<?>> CLASSES = List.of(
            Label.class,
            Paper.class,
            Memo.class,
            Slip.class,
            Receipt.class,
            Voucher.class,
            Album.class,
            Track.class,
            Photo.class);

    private static void fill(EntityManager em) {
        Memo memo = new Memo();
        Album album = new Album();
        memo.id = 1;
        for (long id = 1; id <= 4; id++) {
            Label label = new Label();
            Mark mark = new Mark();
            Track track = new Track();
            Photo photo = new Photo();
            label.id = track.id = photo.id = id;
            em.persist(label);
            mark.marked = label;
            memo.marks.add(mark);
            memo.tags.add(label);
            memo.ranks.add(label);
            album.tracks.add(track);
            album.photos.add(photo);
        }
        Receipt receipt = new Receipt();
        Voucher voucher = new Voucher();
        receipt.id = 1;
        voucher.id = 2;
        memo.pin.pinned = memo.cover = memo.sticker = memo.subject = receipt.subject = memo.ranks.get(1);
        voucher.subject = memo.ranks.get(3);
        List.of(memo, album, receipt, voucher).forEach(em::persist);
    }

    private static <T> List<Long> ids(Collection<T> elements, Function<T, Long> id) {
        return elements.stream()
                .map(element -> element == null ? null : id.apply(element))
                .toList();
    }

    private static String state(EntityManager em) {
        Memo memo = em.find(Memo.class, 1L);
        Album album = em.find(Album.class, 1L);
        return Arrays.asList(
                        memo.version,
                        memo.pin,
                        memo.cover,
                        memo.coverId,
                        memo.sticker,
                        memo.subject,
                        new TreeSet<>(ids(memo.tags, label -> label.id)),
                        ids(memo.ranks, label -> label.id),
                        new TreeSet<>(ids(memo.marks, mark -> mark.marked.id)),
                        ids(album.tracks, track -> track.id),
                        ids(album.photos, photo -> photo.id),
                        em.createQuery("select id from Slip", Long.class).getResultList())
                .toString();
    }

    @Test
    void jpaGetsWhatADatabaseDoes() {
        Scenario.agree(Backend.MEMORY, CLASSES, s -> {
            s.step(DeleteRulesTest::fill);
            s.step(em -> {
                em.remove(em.find(Label.class, 2L));
                em.remove(em.find(Track.class, 2L));
                em.createQuery("delete from Photo where id in (1, 3)").executeUpdate();
                em.flush();
                em.clear();
                s.see(state(em));
            });
            s.fails(PersistenceException.class, em -> em.remove(em.find(Label.class, 4L)));
            s.step(em -> s.see(state(em)));
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void otherWritersAlsoCloseGapsAndRaiseVersions(boolean strict) {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = Scenario.kindred(store, CLASSES);
                Datastore tool = Datastore.open(store.url(), TestStore.SETTINGS.withStrict(strict))) {
            factory.runInTransaction(DeleteRulesTest::fill);

            tool.deleteAll(List.of(
                    Key.of("Label", 2), Key.of("Album", 1).child("Track", 2), Key.of("Photo", 1), Key.of("Photo", 3)));

            assertThat(factory.callInTransaction(DeleteRulesTest::state))
                    .isEqualTo(
                            "[1, null, null, null, null, null, [1, 3, 4], [1, 3, 4], [1, 3, 4], [1, 3, 4], [2, 4], [2]]");
            assertThatThrownBy(() -> tool.delete(Key.of("Label", 4))).isInstanceOf(ConstraintException.class);
            assertThat(Checker.check(tool).problems()).isEmpty();
        }
    }
}
