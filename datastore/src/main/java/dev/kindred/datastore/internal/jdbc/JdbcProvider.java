package dev.kindred.datastore.internal.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.spi.StoreProvider;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;

/** Opens the stores at JDBC URLs. */
public final class JdbcProvider implements StoreProvider {
    private static final String H2_DATABASE_NOT_FOUND = "[90146-";

    @Override
    public String urlForms() {
        return "a jdbc: URL";
    }

    @Override
    public boolean accepts(String url) {
        return url.startsWith("jdbc:");
    }

    @Override
    public Store open(String url, Settings settings) {
        return JdbcStore.open(url, settings);
    }

    @Override
    public boolean exists(String url, Settings settings) {
        boolean wouldCreate =
                url.startsWith("jdbc:h2:") && !url.toUpperCase(Locale.ROOT).contains(";IFEXISTS=");
        try (HikariDataSource pool =
                        ConnectionPools.open(wouldCreate ? url + ";IFEXISTS=TRUE" : url, settings.withConnections(1));
                Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            // Opening refuses a name that is not a plain word.
            return !settings.table().matches("\\w+")
                    || statement.execute("SELECT 1 FROM " + settings.table() + " WHERE 1 = 0");
        } catch (SQLException absent) {
            return false;
        } catch (StoreException e) {
            if (String.valueOf(e.getMessage()).contains(H2_DATABASE_NOT_FOUND)) {
                return false;
            }
            throw e;
        }
    }
}
