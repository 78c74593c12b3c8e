package dev.kindred.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

class EmbeddedDatabaseDefaultTest {
    @ParameterizedTest
    @CsvSource({
        "all, none, jdbc:hsqldb:mem:",
        "all, any, jdbc:hsqldb:mem:",
        "h2, none, jdbc:h2:mem:",
        "h2, any, jdbc:h2:mem:"
    })
    void anApplicationWithHsqldbKeepsItUnlessItSpeaksOfH2(String platform, String replace, String url)
            throws SQLException {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(
                                org.springframework.boot.jdbc.test.autoconfigure.TestDatabaseAutoConfiguration.class,
                                DataSourceAutoConfiguration.class,
                                KindredAutoConfiguration.class)
                        .web(WebApplicationType.NONE)
                        .run(
                                "--spring.config.name=none",
                                "--spring.test.database.replace=" + replace,
                                "--spring.test.database.connection=NONE",
                                "--spring.main.banner-mode=off",
                                "--logging.level.root=warn",
                                "--spring.sql.init.platform=" + platform);
                Connection connection = context.getBean(DataSource.class).getConnection()) {
            assertThat(connection.getMetaData().getURL()).startsWith(url);
        }
    }
}
