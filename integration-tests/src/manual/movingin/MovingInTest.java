package movingin;
import static org.assertj.core.api.Assertions.assertThat;
import dev.kindred.Kindred;
import dev.kindred.TableCopy;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

class MovingInTest {
    @Entity(name = "Book")
    static class Book {
        @Id
        long id;
    }

    private static JdbcDataSource database() {
        JdbcDataSource source = new JdbcDataSource();
        source.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
        return source;
    }

    @Test
    void movesInAndOut() throws SQLException {
        JdbcDataSource oldDatabase = database();
        JdbcDataSource emptyDatabase = database();
        try (Connection connection = oldDatabase.getConnection();
                EntityManagerFactory factory = Kindred.open("kindred:mem:moving-in", Book.class)) {
            connection.createStatement().execute("create table book (id bigint primary key) as values 1, 2");
            // sample docs/moving-in.md: TableCopy.Report
            // sample docs/moving-in.md: Kindred.exportTables
            assertThat(report.rows()).containsEntry("Book", 2L);
            assertThat(report.renames()).singleElement().asString().contains("BOOK_BEFORE_KINDRED");
            try (Connection exported = emptyDatabase.getConnection()) {
                assertThat(exported.createStatement().executeUpdate("delete from book")).isEqualTo(2);
            }
        }
    }
}
