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
    @CsvSource({"all, jdbc:hsqldb:mem:", "h2, jdbc:h2:mem:"})
    void anApplicationWithHsqldbKeepsItUnlessItSpeaksOfH2(String platform, String url) throws SQLException {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(DataSourceAutoConfiguration.class)
                        .web(WebApplicationType.NONE)
                        .run(
                                "--spring.config.name=none",
                                "--spring.main.banner-mode=off",
                                "--logging.level.root=warn",
                                "--spring.sql.init.platform=" + platform);
                Connection connection = context.getBean(DataSource.class).getConnection()) {
            assertThat(connection.getMetaData().getURL()).startsWith(url);
        }
    }
}
