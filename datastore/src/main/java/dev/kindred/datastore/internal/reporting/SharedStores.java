package dev.kindred.datastore.internal.reporting;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.engine.Inventory;
import dev.kindred.datastore.internal.jdbc.Passwords;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.HashMap;
import java.util.Map;

/** The datastores of the driver's open connections. A browser opens several to one store, which may have only one owner. */
public final class SharedStores {
    private record Address(String url, Map<String, String> settings) {}

    private static final class Shared {
        final Datastore datastore;
        int connections;

        Shared(Datastore datastore) {
            this.datastore = datastore;
        }
    }

    private final Map<Address, Shared> open = new HashMap<>();

    /** @param shown the URL that the connection's metadata gives, less any password */
    public Connection connect(String url, Map<String, String> settings, String namespace, String shown)
            throws SQLException {
        Map<String, String> ofStore = new HashMap<>(settings);
        String mode = ofStore.remove("kindred.sql_mode");
        ofStore.putIfAbsent("kindred.background_writes", "false");
        Address address = new Address(url, ofStore);
        try {
            return ReportingConnection.open(
                    borrow(address), namespace, mode, Passwords.hideIn(shown), () -> giveBack(address));
        } catch (DatastoreException | IllegalArgumentException e) {
            throw new SQLNonTransientConnectionException(e.getMessage(), "08001", e);
        }
    }

    private synchronized Datastore borrow(Address address) {
        Shared shared = open.computeIfAbsent(
                address, unused -> new Shared(existing(address.url(), Settings.from(address.settings()))));
        shared.connections++;
        return shared.datastore;
    }

    private static Datastore existing(String url, Settings settings) {
        if (!Inventory.exists(url, settings)) {
            throw new StoreException("There is no store at " + Passwords.hideIn(url)
                    + (url.startsWith("kindred:") ? "" : " in table " + settings.table())
                    + ". Check the URL; the driver creates none.");
        }
        return Datastore.open(url, settings);
    }

    private synchronized void giveBack(Address address) {
        Shared shared = requireNonNull(open.get(address));
        if (--shared.connections == 0) {
            open.remove(address);
            shared.datastore.close();
        }
    }
}
