package dev.kindred;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Settings;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Persistence;
import jakarta.persistence.PersistenceConfiguration;
import jakarta.persistence.PersistenceException;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A unit that has tried to name a store never gets the default one. */
class StoreSettingsTest {
    private static final String MEMORY = "kindred:mem:settings";

    @Entity(name = "Note")
    static class Note {
        @Id
        Long id;
    }

    private static void boot(Map<String, ?> properties) {
        new PersistenceConfiguration("notes")
                .provider(KindredPersistenceProvider.class.getName())
                .managedClass(Note.class)
                .properties(properties)
                .createEntityManagerFactory()
                .close();
    }

    @AfterEach
    void theDefaultStoreWasNotMade() {
        assertThat(Path.of("kindred-data")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({
        "kindred.uri, kindred.url",
        "kindred.URL, kindred.url",
        "KINDRED_URL, kindred.url",
        "kindered.url, kindred.url",
        "hibernate.kindred.url, kindred.url",
        "'kindred.url ', kindred.url",
        "kindred.username, kindred.user",
        "kindred.max-rows-in-memory, kindred.max_rows_in_memory",
        "kindred.moveData, kindred.move_data"
    })
    void aMisspeltNameIsRefusedWithTheNearest(String name, String nearest) {
        String message = "'" + name + "' is not a setting of Kindred. The nearest is " + nearest + ".";
        assertThatThrownBy(() -> Settings.from(Map.of(name, "1"))).hasMessageContaining(message);
        assertThatThrownBy(() -> boot(Map.of(name, MEMORY)))
                .isInstanceOf(PersistenceException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({
        "hibernate.hikari.jdbcUrl, jdbc:h2:mem:real",
        "hibernate.hikari.dataSourceClassName, org.h2.jdbcx.JdbcDataSource",
        "hibernate.connection.provider_class, com.example.Connections",
        "jakarta.persistence.jdbc.URL, jdbc:h2:mem:real",
        "jakarta.persistence.jdbc.user, owner",
        "javax.persistence.nonJtaDataSource, java:/real",
        "spring.datasource.url, jdbc:h2:mem:real",
        "database, jdbc:h2:mem:real"
    })
    void aDatabaseThatIsNotReadIsRefusedUnlessTheStoreIsNamed(String name, String value) {
        assertThatThrownBy(() -> boot(Map.of(name, value)))
                .isInstanceOf(PersistenceException.class)
                .hasMessageContaining("speaks of a database")
                .hasMessageContaining("Give the unit kindred.url");
        boot(Map.of(name, value, Kindred.URL, MEMORY));
    }

    @Test
    void soIsADataSourceUnderAnotherName() {
        assertThatThrownBy(() -> boot(Map.of("dataSource", new JdbcDataSource())))
                .hasMessageContaining("dataSource speaks of a database");
        assertThatThrownBy(() -> boot(Map.of("jakarta.persistence.jtaDataSource", "java:/real")))
                .hasMessageContaining("JNDI name [java:/real]");
    }

    @ParameterizedTest
    @CsvSource({"jakarta.persistence.validation.mode, ddl, Use callback or auto"})
    void aSettingThatOnlySqlCouldFollowIsRefused(String name, String value, String wayOut) {
        assertThatThrownBy(() ->
                        Persistence.createEntityManagerFactory("from-xml", Map.of(name, value, Kindred.URL, MEMORY)))
                .hasMessageContaining(wayOut);
    }

    @Test
    void ofTheSystemPropertiesOnlySlipsAndStoresCount() {
        boot(Map.of(Kindred.URL, MEMORY));
        try {
            System.setProperty("kindred.home", "/opt/kindred");
            assertThat(Settings.from(System.getProperties()).table()).isEqualTo("kindred");
            System.setProperty("kindred.tabel", "notes");
            assertThatThrownBy(() -> Settings.from(System.getProperties())).hasMessageContaining("is kindred.table");
            System.setProperty(Kindred.URL, MEMORY);
            assertThatThrownBy(() -> boot(Map.of())).hasMessageContaining("kindred.url speaks of a database");
        } finally {
            System.clearProperty("kindred.home");
            System.clearProperty("kindred.tabel");
            System.clearProperty(Kindred.URL);
        }
    }

    @Test
    void theStoreThatWasOpenedIsLoggedWithoutItsPassword() {
        JdbcDataSource source = new JdbcDataSource();
        source.setURL("jdbc:h2:mem:pooled;DB_CLOSE_DELAY=-1");
        source.setPassword("hunter2");
        ByteArrayOutputStream logged = new ByteArrayOutputStream();
        StreamHandler handler = new StreamHandler(logged, new SimpleFormatter());
        Logger logger = Logger.getLogger(Datastore.class.getName());
        logger.setLevel(java.util.logging.Level.INFO);
        logger.addHandler(handler);
        try {
            boot(Map.of(Kindred.URL, MEMORY));
            boot(Map.of("javax.persistence.jdbc.url", "jdbc:h2:mem:direct;USER=owner;PASSWORD=hunter2"));
            boot(Map.of(PersistenceConfiguration.JDBC_DATASOURCE, source, "kindred.table", "notes"));
        } finally {
            logger.removeHandler(handler);
            logger.setLevel(null);
        }
        handler.flush();
        assertThat(logged.toString(UTF_8))
                .contains(
                        "opened " + MEMORY, "table kindred in jdbc:h2:mem:direct", "table notes in jdbc:h2:mem:pooled")
                .doesNotContain("hunter2");
    }
}
