package sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Kindred;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

@Entity
class Blog {
    @Id
    @GeneratedValue
    Long id;
}

@Entity
@Table(name = "posts")
class Post {
    @Id
    @GeneratedValue
    Long id;

    int views;

    @ManyToOne
    Blog blog;
}

class SqlTest {
    @Test
    @SuppressWarnings("unchecked") // JPA's native queries have no type
    void sqlReadsAndChangesEntities() throws SQLException {
        try (EntityManagerFactory factory = Kindred.open("kindred:mem:sql", Blog.class, Post.class);
                EntityManager em = factory.createEntityManager()) {
            em.getTransaction().begin();
            Blog blog = new Blog();
            Post post = new Post();
            post.blog = blog;
            List.of(blog, post, new Post()).forEach(em::persist);
            // sample docs/sql.md: List<Post> popular
            assertThat(popular).containsExactly(post);
            // sample docs/sql.md: DataSource tables
            assertThat(em.createQuery("select views from Post", Integer.class).getResultList())
                    .containsExactly(1);
            em.getTransaction().commit();
        }
    }
}
