package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.spi.StoreProvider;
import java.sql.Connection;
import java.sql.SQLException;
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
        try (Connection connection = ConnectionPools.connect(wouldCreate ? url + ";IFEXISTS=TRUE" : url, settings)) {
            return Table.exists(connection, settings);
        } catch (SQLException e) {
            throw new StoreException("Cannot use the database: " + e.getMessage(), e);
        } catch (StoreException e) {
            if (String.valueOf(e.getMessage()).contains(H2_DATABASE_NOT_FOUND)) {
                return false;
            }
            throw e;
        }
    }
}
