package dev.kindred.lifecycle;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hibernate.EnabledFetchProfile;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.annotations.FetchMode;
import org.hibernate.annotations.FetchProfile;
import org.hibernate.annotations.FetchProfileOverride;
import org.hibernate.query.SelectionQuery;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What a fetch profile loads, against Hibernate on H2. */
class FetchProfilesTest {
    @Entity(name = "Author")
    @FetchProfile(
            name = "works",
            fetchOverrides = @FetchProfile.FetchOverride(entity = Author.class, association = "novels"))
    @FetchProfile(name = "together")
    static class Author {
        @Id
        long id;

        @OneToMany(mappedBy = "author")
        @FetchProfileOverride(profile = "together", mode = FetchMode.SUBSELECT, fetch = FetchType.LAZY)
        Set<Novel> novels = new HashSet<>();
    }

    @Entity(name = "Novel")
    static class Novel {
        @Id
        long id;

        @ManyToOne(fetch = FetchType.LAZY)
        @Nullable
        Author author;

        @ManyToOne(fetch = FetchType.LAZY)
        @FetchProfileOverride(profile = "works")
        @Nullable
        Author editor;
    }

    private static List<Boolean> loaded(Author author) {
        boolean novels = Hibernate.isInitialized(author.novels);
        return List.of(novels, author.novels.stream().allMatch(novel -> Hibernate.isInitialized(novel.editor)));
    }

    @Test
    void aProfileLoadsItsRelationsWhileItIsEnabled() {
        Scenario.agree(Backend.MEMORY, List.of(Author.class, Novel.class), story -> {
            story.step(em -> {
                Author editor = null;
                for (int i = 3; i > 0; i--) {
                    Novel novel = new Novel();
                    novel.id = i;
                    novel.author = new Author();
                    novel.author.id = i;
                    novel.editor = editor;
                    editor = novel.author;
                    em.persist(novel.author);
                    em.persist(novel);
                }
            });
            story.step(em -> story.see(loaded(em.find(Author.class, 1L))));
            story.step(em -> story.see(loaded(em.find(Author.class, 1L, new EnabledFetchProfile("works")))));
            story.step(em -> {
                Session session = em.unwrap(Session.class);
                session.enableFetchProfile("works");
                Novel novel = em.find(Novel.class, 2L);
                story.see(Hibernate.isInitialized(novel.editor), Hibernate.isInitialized(novel.author));
                session.disableFetchProfile("works");
                story.see(loaded(em.find(Author.class, 1L)));
            });
            story.step(em -> {
                Author known = em.find(Author.class, 1L);
                SelectionQuery<Author> query =
                        em.unwrap(Session.class).createSelectionQuery("from Author where id = 1", Author.class);
                query.enableFetchProfile("works").getSingleResult();
                story.see(loaded(known));
            });
            story.step(em -> {
                em.unwrap(Session.class).enableFetchProfile("together");
                List<Author> all =
                        em.createQuery("from Author order by id", Author.class).getResultList();
                story.see(loaded(all.get(0)).get(0), Hibernate.isInitialized(all.get(2).novels));
            });
        });
    }
}
