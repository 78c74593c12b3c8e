package dev.kindred.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.EntityHistory;
import dev.kindred.annotations.History;
import dev.kindred.datastore.Backup;
import dev.kindred.datastore.BulkLoad;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.backup.BatchLoader;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.testing.Scenario;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.OrderColumn;
import jakarta.persistence.Version;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What an application has stored, in the hands of tools that lack its classes. */
class ToolsTest extends OnEachStore {
    @Entity(name = "Album")
    @History(revisions = 5)
    static class Album {
        @Id
        @GeneratedValue
        Long id;

        @Version
        int version;

        @Column(unique = true)
        String title = "first";

        @OneToMany(cascade = CascadeType.ALL, orphanRemoval = true)
        @OrderColumn
        List<Track> tracks = new ArrayList<>(List.of(new Track("z"), new Track("a")));
    }

    @Entity(name = "Track")
    static class Track {
        @Id
        @GeneratedValue
        Long id;

        String name;

        Track() {}

        Track(String name) {
            this.name = name;
        }
    }

    @Entity(name = "Like")
    static class Like {
        @Id
        long id = 1;

        @ManyToOne
        Track track;
    }

    private final Album album = new Album();

    @Override
    Class<?>[] classes() {
        return new Class<?>[] {Album.class, Track.class, Like.class};
    }

    private static byte[] export(Datastore datastore) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Backup.export(datastore, out);
        return out.toByteArray();
    }

    @Test
    void theApplicationGoesOnInARestoredStore() {
        factory.runInTransaction(em -> {
            em.persist(album);
            Like like = new Like();
            like.track = album.tracks.get(1);
            em.persist(like);
        });
        byte[] backup = export(factory.unwrap(Datastore.class));

        try (TestStore other = backend.create()) {
            try (Datastore bare = other.open()) {
                Backup.restore(bare, new ByteArrayInputStream(backup));
                assertThat(export(bare)).isEqualTo(backup);
            }
            try (EntityManagerFactory moved = Scenario.kindred(other, List.of(classes()))) {
                moved.runInTransaction(
                        em -> em.find(Album.class, album.id).tracks.add(new Track("m")));
                moved.runInTransaction(em -> {
                    assertThat(em.find(Like.class, 1L).track.name).isEqualTo("a");
                    assertThat(em.find(Album.class, album.id).tracks)
                            .extracting(track -> track.name)
                            .containsExactly("z", "a", "m");
                    assertThat(EntityHistory.of(em, Album.class, album.id).get(1))
                            .isPresent();
                });
                assertThatThrownBy(() -> moved.runInTransaction(em -> em.persist(new Album())))
                        .hasStackTraceContaining("unique");
                Soundness.assertSound(moved.unwrap(Datastore.class));
            }
        }
    }

    @Test
    void aStaleCopyDoesNotOverwriteWhatALoadChanged() {
        factory.runInTransaction(em -> em.persist(album));
        Datastore datastore = factory.unwrap(Datastore.class);

        BatchLoader load = BatchLoader.into(datastore, new BulkLoad.Options(true, false));
        load.add(
                datastore.first(Query.kind("Album")).orElseThrow().toBuilder()
                        .set("title", "corrected")
                        .build(),
                1);
        load.finish();

        assertThatThrownBy(() -> factory.runInTransaction(em -> em.merge(album)))
                .isInstanceOf(OptimisticLockException.class);
    }
}
