package dev.kindred.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.EntityHistory;
import dev.kindred.EntityKeys;
import dev.kindred.Kindred;
import dev.kindred.KindredPersistenceProvider;
import dev.kindred.Queries;
import dev.kindred.annotations.History;
import dev.kindred.annotations.Searchable;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.Cacheable;
import jakarta.persistence.CascadeType;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EntityNotFoundException;
import jakarta.persistence.Id;
import jakarta.persistence.LockModeType;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.OneToMany;
import jakarta.persistence.PersistenceConfiguration;
import jakarta.persistence.PersistenceException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.NaturalId;
import org.hibernate.annotations.TenantId;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Two tenants in one store, kept apart in either way, try every road to each other's data. */
@ParameterizedClass
@EnumSource(TenantsTest.Way.class)
class TenantsTest {
    enum Way {
        COLUMN,
        NAMESPACE
    }

    @MappedSuperclass
    abstract static class Row {
        @Id
        long id;

        @TenantId
        @Nullable
        String tenant;
    }

    @Entity(name = "Client")
    @Cacheable
    @History
    static class Client extends Row {
        @NaturalId
        String code = "";

        @Searchable
        String name = "";

        @OneToMany(mappedBy = "client", cascade = CascadeType.ALL)
        List<Bill> bills = new ArrayList<>();

        @org.hibernate.annotations.Formula("(select count(*) from Bill)")
        long allBills;

        @ElementCollection
        List<String> notes = new ArrayList<>();
    }

    @Entity(name = "Bill")
    static class Bill extends Row {
        @ManyToOne
        @Nullable
        Client client;
    }

    @Entity(name = "Plan")
    static class Plan {
        @Id
        long id;

        @ManyToMany
        Set<Client> clients = new HashSet<>();
    }

    /** Takes the annotation away, so that only the namespace keeps tenants apart. */
    private static final String WITHOUT_COLUMN = "tenants-without-column.xml";

    @org.junit.jupiter.params.Parameter
    Way way;

    private String current = "a";
    private TestStore store;
    private EntityManagerFactory factory;

    @BeforeEach
    void open() {
        store = Backend.H2.create();
        PersistenceConfiguration configuration = new PersistenceConfiguration("tenants")
                .provider(KindredPersistenceProvider.class.getName())
                .property(Kindred.URL, store.url())
                .property("kindred.sync", false)
                .property("kindred.cache_staleness_millis", 3_600_000)
                .property("kindred.collation", "ci")
                .property("hibernate.tenant_identifier_resolver", new CurrentTenantIdentifierResolver<String>() {
                    @Override
                    public String resolveCurrentTenantIdentifier() {
                        return current;
                    }

                    @Override
                    public boolean validateExistingCurrentSessions() {
                        return false;
                    }

                    @Override
                    public boolean isRoot(String tenant) {
                        return tenant.equals("root");
                    }
                });
        Stream.of(Client.class, Bill.class, Plan.class).forEach(configuration::managedClass);
        factory = (way == Way.COLUMN
                        ? configuration
                        : configuration.property("kindred.tenants", "namespace").mappingFile(WITHOUT_COLUMN))
                .createEntityManagerFactory();
        as("a", em -> List.of(1, 2).forEach(id -> em.persist(client(id, "green a"))));
        as("A", em -> List.of(3, 4).forEach(id -> em.persist(client(id, "green other"))));
    }

    @AfterEach
    void close() {
        Soundness.assertSound(factory.unwrap(Datastore.class));
        factory.close();
        store.close();
    }

    private static Client client(long id, String name) {
        Client client = new Client();
        client.id = id;
        client.code = "c" + id;
        client.name = name;
        client.notes.add(name);
        Bill bill = new Bill();
        bill.id = id * 10;
        bill.client = client;
        client.bills.add(bill);
        return client;
    }

    private void as(String tenant, Consumer<EntityManager> work) {
        current = tenant;
        factory.runInTransaction(work);
    }

    private void othersAreUntouched() {
        as(
                "A",
                em -> assertThat(em.createQuery("select c.name from Bill b join b.client c", String.class)
                                .getResultList())
                        .containsExactly("green other", "green other"));
    }

    @Test
    void readsFindOnlyTheTenantsOwn() {
        for (String tenant : List.of("a", "A", "a")) {
            List<Long> own = tenant.equals("a") ? List.of(1L, 2L) : List.of(3L, 4L);
            long other = tenant.equals("a") ? 3 : 1;
            as(tenant, em -> {
                Session session = em.unwrap(Session.class);
                for (String hql : List.of(
                        "select id from Client",
                        "select client.id from Bill",
                        "select max(id) over (partition by code) from Client",
                        "select c.id from Client c join c.notes n",
                        "select id from Client where id in (1, 2, 3, 4)",
                        "select id from Client c where search(c, 'green')",
                        "select c.id from Client c where exists (from Bill b where b.client = c)")) {
                    assertThat(em.createQuery(hql, Long.class)
                                    .setHint("org.hibernate.cacheable", true)
                                    .getResultList())
                            .as(hql)
                            .containsExactlyInAnyOrderElementsOf(own);
                }
                for (String sql : List.of(
                        "select id from Client",
                        "select client_id from Bill",
                        "select Client_id from Client_notes",
                        "select id from Client where id in (1, 2, 3, 4)")) {
                    assertThat(session.createNativeQuery(sql, Long.class).getResultList())
                            .as(sql)
                            .containsExactlyInAnyOrderElementsOf(own);
                }
                assertThat(em.createQuery("select count(*) from Client").getSingleResult())
                        .isEqualTo(2L);
                assertThat(em.createNativeQuery("select count(*) from Client").getSingleResult())
                        .isEqualTo(2L);
                assertThat(em.find(Client.class, own.get(0)).bills)
                        .map(bill -> bill.id)
                        .containsExactly(own.get(0) * 10);
                assertThat(em.find(Client.class, other)).isNull();
                assertThat(em.find(Client.class, own.get(0)).allBills).isEqualTo(2);
                assertThat(em.find(Bill.class, other * 10)).isNull();
                assertThat(em.find(Client.class, other, LockModeType.PESSIMISTIC_WRITE))
                        .isNull();
                assertThat(em.createQuery("from Client", Client.class)
                                .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                                .getResultList())
                        .hasSize(2);
                assertThat(session.find(Client.class, "c" + other, org.hibernate.KeyType.NATURAL))
                        .isNull();
                assertThat(EntityHistory.of(em, Client.class, other).newest(9)).isEmpty();
                assertThat(EntityHistory.of(em, Client.class, other).get(1)).isEmpty();
                assertThat(EntityHistory.of(em, Client.class, own.get(0)).get(1))
                        .map(client -> client.id)
                        .contains(own.get(0));
            });
            // Outside a transaction, reads come from the cache.
            try (EntityManager em = factory.createEntityManager()) {
                assertThat(em.find(Client.class, own.get(0))).isNotNull();
                assertThat(factory.getCache().contains(Client.class, own.get(0)))
                        .isTrue();
                assertThat(em.find(Client.class, other)).isNull();
                assertThatThrownBy(() -> Hibernate.initialize(em.getReference(Client.class, other)))
                        .isInstanceOf(EntityNotFoundException.class);
            }
        }
    }

    @Test
    void plainJdbcGoesByTheResolver() throws SQLException {
        for (String tenant : List.of("a", "A")) {
            current = tenant;
            try (Connection connection = Kindred.sql(factory).getConnection();
                    Statement statement = connection.createStatement();
                    ResultSet sum = statement.executeQuery("select sum(id) from Client")) {
                assertThat(sum.next()).isTrue();
                assertThat(sum.getLong(1)).isEqualTo(tenant.equals("a") ? 3 : 7);
            }
        }
    }

    @Test
    void aTransactionIsSharedWithinOneTenant() {
        as("a", em -> {
            try (Session same = em.unwrap(Session.class)
                            .sessionWithOptions()
                            .connection()
                            .openSession();
                    Session other = em.unwrap(Session.class)
                            .sessionWithOptions()
                            .tenantIdentifier((Object) "A")
                            .connection()
                            .openSession()) {
                assertThat(same.find(Client.class, 1L)).isNotNull();
                assertThatThrownBy(() -> other.find(Client.class, 1L))
                        .hasMessageContaining("cannot share the transaction");
            }
        });
    }

    @Test
    void aCursorServesOneTenant() {
        current = "a";
        Cursor cursor = factory.callInTransaction(
                em -> Queries.page(em.createQuery("from Client order by code", Client.class), 1, null)
                        .next());
        as(
                "a",
                em -> assertThat(Queries.page(em.createQuery("from Client order by code", Client.class), 9, cursor)
                                .items())
                        .map(client -> client.id)
                        .containsExactly(2L));
        assertThatThrownBy(() -> as(
                        "A", em -> Queries.page(em.createQuery("from Client order by code", Client.class), 9, cursor)))
                .hasMessageContaining("another query");
    }

    @Test
    void writesChangeOnlyTheTenantsOwn() {
        as("a", em -> {
            assertThat(em.createQuery("update Client set name = 'red'").executeUpdate())
                    .isEqualTo(2);
            assertThat(em.createNativeQuery("update Client set name = 'blue' where id < 9")
                            .executeUpdate())
                    .isEqualTo(2);
            em.find(Bill.class, 10L).client = em.find(Client.class, 2L);
        });
        as("a", em -> {
            EntityHistory.of(em, Client.class, 3L).erase();
            assertThat(EntityHistory.of(em, Client.class, 2L).restore(1).name).isEqualTo("green a");
            assertThat(em.find(Client.class, 2L).bills).hasSize(2);
            assertThat(em.unwrap(Datastore.class).get(EntityKeys.of(em, em.find(Bill.class, 10L))))
                    .isPresent();
        });
        assertThatThrownBy(() ->
                        as("a", em -> EntityHistory.of(em, Client.class, 3L).restore(1)))
                .isInstanceOf(IllegalArgumentException.class);
        SessionFactory sessions = factory.unwrap(SessionFactory.class);
        assertThatThrownBy(() -> sessions.inStatelessTransaction(session -> session.update(client(3, "taken"))))
                .isInstanceOf(PersistenceException.class);
        assertThatThrownBy(() -> sessions.inStatelessTransaction(session -> session.delete(client(3, "taken"))))
                .isInstanceOf(PersistenceException.class);
        as("a", em -> {
            assertThat(em.createNativeQuery("delete from Bill").executeUpdate()).isEqualTo(2);
            assertThat(em.createQuery("delete from Client").executeUpdate()).isEqualTo(2);
        });
        othersAreUntouched();
        as(
                "A",
                em -> assertThat(EntityHistory.of(em, Client.class, 3L).newest(9))
                        .hasSize(1));
    }

    @Test
    void namespacesHaveTheirOwnIdsAndUniqueValues() {
        Assumptions.assumeTrue(way == Way.NAMESPACE);
        as("a", em -> em.persist(client(3, "twin")));
        othersAreUntouched();
        assertThat(factory.unwrap(Datastore.class).get(Key.of("Client", 3).inNamespace("a")))
                .map(stored -> stored.get("name") + " " + stored.get("tenant"))
                .contains("twin null");
        assertThatThrownBy(() -> as("no/name", em -> em.find(Client.class, 1L)))
                .hasMessageContaining("names its namespace");
    }

    @Test
    void aColumnKeepsATenantFromWritingAsAnother() {
        Assumptions.assumeTrue(way == Way.COLUMN);
        List<Consumer<EntityManager>> attempts = List.of(
                em -> em.persist(client(3, "twin")),
                em -> em.merge(client(3, "twin")),
                em -> em.createQuery("update Client set tenant = 'A'").executeUpdate(),
                em -> em.createNativeQuery("insert into Bill (id, tenant, client_id) values (99, 'A', 3)")
                        .executeUpdate());
        attempts.forEach(
                attempt -> assertThatThrownBy(() -> as("a", attempt)).isInstanceOf(PersistenceException.class));
        othersAreUntouched();
        as(
                "root",
                em -> assertThat(em.createQuery("select tenant from Client order by id", String.class)
                                .getResultList())
                        .containsExactly("a", "a", "A", "A"));
    }

    @Test
    void aSharedOwnerKeepsTheElementsOfOtherTenants() {
        Assumptions.assumeTrue(way == Way.COLUMN);
        as("a", em -> em.persist(new Plan()));
        as("a", em -> em.find(Plan.class, 0L).clients.add(em.find(Client.class, 1L)));
        as("A", em -> em.find(Plan.class, 0L).clients.add(em.find(Client.class, 3L)));
        as("A", em -> {
            assertThat(em.find(Plan.class, 0L).clients).map(client -> client.id).containsExactly(3L);
            em.find(Plan.class, 0L).clients.clear();
        });
        as(
                "a",
                em -> assertThat(em.find(Plan.class, 0L).clients)
                        .map(client -> client.id)
                        .containsExactly(1L));
    }
}
