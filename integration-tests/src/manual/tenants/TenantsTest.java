package tenants;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Kindred;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Query;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Map;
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
