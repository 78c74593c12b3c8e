package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The JDBC driver, on kinds that the native API has written. */
class KindredDriverTest {
    private static final Key ADA = Key.of("User", "ada");

    private static void fill(Datastore datastore) {
        datastore.putAll(List.of(
                Entity.builder(ADA)
                        .set("city", "London")
                        .set("home", EmbeddedEntity.builder().set("floor", 2L).build())
                        .build(),
                Entity.builder(Key.of("Post", 1))
                        .set("author", ADA)
                        .set("likes", 3L)
                        .set("tags", List.of("a", "b"))
                        .set("score", 1L)
                        .set("note", "x")
                        .set("text", "long", false)
                        .build(),
                Entity.builder(Key.of("Post", 2))
                        .set("author", ADA)
                        .set("likes", 4L)
                        .set("tags", "c")
                        .set("score", 1.5)
                        .set("note", 7L)
                        .set("Likes", true)
                        .build(),
                Entity.builder(Key.of("Post", 1).child("Comment", 5))
                        .set("at", LocalDate.of(2026, 1, 31))
                        .build(),
                Entity.builder(Key.of("Post", 9).inNamespace("shop"))
                        .set("likes", 8L)
                        .build()));
    }

    private static List<String> rows(Connection connection, String sql) throws SQLException {
        List<String> found = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                StringJoiner row = new StringJoiner(" ");
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    row.add(rows.getString(i));
                }
                found.add(row.toString());
            }
        }
        return found;
    }

    @ParameterizedTest
    @EnumSource(Backend.class)
    void eachKindIsATable(Backend backend) throws SQLException {
        try (TestStore store = backend.create()) {
            try (Datastore datastore = Datastore.open(store.url())) {
                fill(datastore);
            }
            Properties shop = new Properties();
            shop.setProperty("namespace", "shop");
            try (Connection connection = DriverManager.getConnection("jdbc:kindred:" + store.url());
                    Connection second = DriverManager.getConnection("jdbc:kindred:" + store.url(), shop)) {
                assertThat(rows(
                                connection,
                                "select __key__, __id__, likes, likes_2, tags, score, note from post order by __id__"))
                        .containsExactly("Post(1) 1 3 null [a, b] 1.0 x", "Post(2) 2 4 TRUE [c] 1.5 7");
                assertThat(
                                rows(
                                        connection,
                                        "select u.__name__, u.\"home.floor\", sum(p.likes) from post p join user u on u.__key__ = p.author group by u.__name__, u.\"home.floor\""))
                        .containsExactly("ada 2 7");
                assertThat(
                                rows(
                                        connection,
                                        "select c.at, p.text from comment c join post p on p.__key__ = c.__parent__ where p.text = 'long'"))
                        .containsExactly("2026-01-31 long");
                assertThat(
                                rows(
                                        connection,
                                        "select __id__ from post where author = 'User(\"ada\")' and score > 1.2 and array_contains(tags, 'c')"))
                        .containsExactly("2");
                assertThat(rows(connection, "select city from user where __key__ in ('User(\"ada\")', 'nonsense(')"))
                        .containsExactly("London");
                assertThat(rows(connection, "select home from user").get(0)).contains("\"floor\":2");
                assertThat(rows(second, "select __key__, likes from post where __key__ = 'shop:Post(9)'"))
                        .containsExactly("shop:Post(9) 8");
            }
        }
    }

    @Test
    void itOnlyReadsAndSeesNewCommits() throws SQLException {
        try (TestStore store = Backend.MEMORY.create();
                Datastore datastore = Datastore.open(store.url())) {
            fill(datastore);
            try (Connection connection = DriverManager.getConnection("jdbc:" + store.url());
                    PreparedStatement count =
                            connection.prepareStatement("select count(*) from post where likes > ?")) {
                connection.setReadOnly(false);
                connection.setAutoCommit(false);
                for (String sql : List.of(
                        "delete from post",
                        "update post set likes = 0",
                        "insert into post (likes) values (1)",
                        "select * from post for update")) {
                    assertThatThrownBy(() ->
                                    count.getConnection().createStatement().execute(sql))
                            .as(sql)
                            .hasMessageContaining("only reads");
                }
                assertThatThrownBy(() -> connection
                                .getMetaData()
                                .getConnection()
                                .createStatement()
                                .execute("drop table post"))
                        .hasMessageContaining("cannot change the schema");
                connection.rollback();
                datastore.put(Entity.builder(Key.of("Post", 3)).set("likes", 5L).build());
                count.setInt(1, 3);
                try (ResultSet rows = count.executeQuery()) {
                    assertThat(rows.next()).isTrue();
                    assertThat(rows.getLong(1)).isEqualTo(2);
                }
            }
        }
    }

    @Test
    void everyQuestionOfABrowserHasAnAnswer() throws ReflectiveOperationException, SQLException {
        try (TestStore store = Backend.MEMORY.create();
                Datastore datastore = Datastore.open(store.url())) {
            fill(datastore);
            try (Connection connection = DriverManager.getConnection("jdbc:kindred:" + store.url())) {
                DatabaseMetaData metadata = connection.getMetaData();
                for (Method question : DatabaseMetaData.class.getDeclaredMethods()) {
                    Object[] arguments = Stream.of(question.getParameterTypes())
                            .map(type -> Array.get(Array.newInstance(type, 1), 0))
                            .toArray();
                    if (arguments.length > 2 && question.getParameterTypes()[2] == String.class) {
                        arguments[2] = "POST";
                    }
                    if (question.invoke(metadata, arguments) instanceof ResultSet rows) {
                        while (rows.next()) {
                            rows.getString(1);
                        }
                    }
                }
                assertThat(metadata.getDatabaseProductName()).isEqualTo("Kindred");
                assertThat(metadata.isReadOnly()).isTrue();
                assertThat(rows(connection, "show tables"))
                        .containsExactly("COMMENT PUBLIC", "POST PUBLIC", "USER PUBLIC");
                assertThat(rows(connection, "show columns from comment")).hasSize(5);
            }
        }
    }

    @Test
    void aWrongAddressCreatesNoStore(@TempDir Path directory) {
        assertThatThrownBy(() -> DriverManager.getConnection("jdbc:kindred:file:" + directory))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("There is no store");
        assertThat(directory).isEmptyDirectory();
        assertThatThrownBy(() -> DriverManager.getConnection("jdbc:kindred:nowhere"))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("kindred:file:DIR");
    }
}
