package queries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Queries;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Page;
import dev.kindred.junit.KindredTest;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import jakarta.persistence.TypedQuery;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@Entity
class Author {
    @Id Long id = 1L;
}

@Entity
// sample docs/queries.md: @Table
class Post {
    @Id long id;
    @ManyToOne Author author;
    Instant created;
}

@KindredTest({Author.class, Post.class})
class QueriesTest {
    @Test
    void pageThroughAnIndex(EntityManagerFactory factory, EntityManager em) {
        Author author = new Author();
        factory.runInTransaction(writer -> {
            writer.persist(author);
            for (int id = 1; id <= 22; id++) {
                Post post = new Post();
                post.id = id;
                post.author = author;
                post.created = Instant.ofEpochSecond(id);
                writer.persist(post);
            }
        });
        // sample docs/queries.md: List<Post> newest
        assertThat(newest).hasSize(20).first().extracting(post -> post.id).isEqualTo(22L);

        TypedQuery<Post> query = em.createQuery("from Post where author.id = 1 order by created desc", Post.class);
        assertThat(Queries.explain(query).suggestedIndex()).isNull();
        Cursor cursor = null;
        // sample docs/queries.md: Page<Post> page
        assertThat(posts).isEqualTo(newest);
        assertThat(rest).map(post -> post.id).containsExactly(2L, 1L);

        List<String> lines = new java.util.ArrayList<>();
        java.util.function.Consumer<String> report = lines::add;
        // sample docs/queries.md: try (Stream<Object[]> rows
        assertThat(lines).containsExactly("1: 22");

        Instant before = Instant.ofEpochSecond(21);
        // sample docs/queries.md: Cursor next
        assertThat(em.createQuery("select p.id from Post p", Long.class).getResultList()).containsExactly(21L, 22L);
    }
}
