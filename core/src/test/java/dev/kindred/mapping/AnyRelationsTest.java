package dev.kindred.mapping;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.sqlmapping.Outcomes;
import dev.kindred.testing.Scenario;
import dev.kindred.testing.WithId;
import jakarta.persistence.*;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.hibernate.Hibernate;
import org.hibernate.annotations.Any;
import org.hibernate.annotations.AnyDiscriminatorValue;
import org.hibernate.annotations.AnyKeyJavaClass;
import org.hibernate.annotations.ManyToAny;
import org.junit.jupiter.api.Test;

/** Relations to entities of several classes, against Hibernate on H2. */
class AnyRelationsTest {
    @Entity(name = "Photo")
    static class Photo extends WithId {
        @Override
        public String toString() {
            return "photo " + id;
        }
    }

    @Entity(name = "Video")
    static class Video extends WithId {
        @Override
        public String toString() {
            return "video " + id;
        }
    }

    @Entity(name = "Remark")
    static class Remark extends WithId {
        @Any
        @AnyKeyJavaClass(Long.class)
        @AnyDiscriminatorValue(discriminator = "P", entity = Photo.class)
        @AnyDiscriminatorValue(discriminator = "V", entity = Video.class)
        @Column(name = "about_type")
        @JoinColumn(name = "about_id")
        Object about;

        @Any(fetch = FetchType.LAZY)
        @AnyKeyJavaClass(Long.class)
        @Column(name = "reply_type")
        @JoinColumn(name = "reply_id")
        Object reply;

        @ManyToAny
        @AnyKeyJavaClass(Long.class)
        @AnyDiscriminatorValue(discriminator = "P", entity = Photo.class)
        @AnyDiscriminatorValue(discriminator = "V", entity = Video.class)
        @Column(name = "link_type")
        @JoinTable(
                name = "links",
                joinColumns = @JoinColumn(name = "remark_id"),
                inverseJoinColumns = @JoinColumn(name = "link_id"))
        @OrderColumn
        List<Object> links = new ArrayList<>();
    }

    @Test
    void areStoredLoadedChangedAndQueried() {
        Scenario.agree(Backend.MEMORY, List.of(Photo.class, Video.class, Remark.class), story -> {
            story.step(em -> List.of(new Photo(), new Video(), new Remark()).forEach(em::persist));
            List<BiConsumer<EntityManager, Remark>> changes = List.of(
                    (em, remark) -> remark.about = em.find(Photo.class, 0L),
                    (em, remark) -> remark.reply = em.getReference(Video.class, 0L),
                    (em, remark) -> remark.links.addAll(List.of(em.getReference(Video.class, 0L), remark.about)),
                    (em, remark) -> remark.about = remark.reply,
                    (em, remark) -> remark.links.remove(0),
                    (em, remark) -> em.createNativeQuery("update Remark set about_type = 'P'")
                            .executeUpdate(),
                    (em, remark) -> remark.about = null);
            Outcomes outcomes = new Outcomes(story);
            for (BiConsumer<EntityManager, Remark> change : changes) {
                story.step(em -> change.accept(em, em.find(Remark.class, 0L)));
                story.step(em -> {
                    Remark remark = em.find(Remark.class, 0L);
                    story.see(Hibernate.isInitialized(remark.about), remark.about, remark.reply, remark.links);
                });
                outcomes.statements("""
                        select r.id from Remark r where type(r.about) = Photo
                        select r.id from Remark r where r.about is null
                        select r.about from Remark r
                        select size(r.links) from Remark r
                        """);
                outcomes.tables(
                        "select about_type, about_id, reply_type from Remark", "select link_type, link_id from links");
            }
        });
    }
}
