package tenants;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Kindred;
import dev.kindred.TableCopy;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Query;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import org.h2.jdbcx.JdbcDataSource;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.TenantId;
import org.junit.jupiter.api.Test;

// sample docs/tenants.md: @Table

@Entity
class Note {
    @Id
    @GeneratedValue
    Long id;
}

class TenantsTest {
    @Test
    void aTenantHasANamespace() {
        String url = "kindred:mem:namespaces";
        // sample docs/tenants.md: EntityManagerFactory
        try (factory) {
            assertThat(factory.unwrap(Datastore.class).count(Query.kind("Note").inNamespace("acme")))
                    .isEqualTo(1);
        }
    }

    @Test
    void aTenantMovesIn() throws SQLException {
        JdbcDataSource acmeDatabase = new JdbcDataSource();
        acmeDatabase.setURL("jdbc:h2:mem:acme");
        try (Connection connection = acmeDatabase.getConnection();
                EntityManagerFactory factory =
                        Kindred.open("kindred:mem:tenant-import", Map.of("kindred.tenants", "namespace"), Note.class)) {
            connection.createStatement().execute("create table note (id bigint primary key) as values 1, 2");
            // sample docs/tenants.md: Kindred.importTables
            assertThat(factory.unwrap(Datastore.class).count(Query.kind("Note").inNamespace("acme")))
                    .isEqualTo(2);
        }
    }

    @Test
    void aTicketGetsItsTenant() {
        Ticket ticket = new Ticket();
        try (EntityManagerFactory factory = Kindred.open("kindred:mem:tickets", Ticket.class);
                Session acme = factory.unwrap(SessionFactory.class)
                        .withOptions()
                        .tenantIdentifier("acme")
                        .openSession()) {
            acme.inTransaction(transaction -> acme.persist(ticket));
        }
        assertThat(ticket.tenant).isEqualTo("acme");
    }
}
