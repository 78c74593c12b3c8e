package dev.kindred;

import static java.lang.annotation.RetentionPolicy.RUNTIME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityTransaction;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.NamedQuery;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.annotation.Retention;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.IdGeneratorType;
import org.hibernate.annotations.TypeBinderType;
import org.hibernate.binder.TypeBinder;
import org.hibernate.boot.MetadataSources;
import org.hibernate.boot.SessionFactoryBuilder;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.boot.spi.MetadataBuildingContext;
import org.hibernate.bytecode.internal.bytebuddy.BytecodeProviderImpl;
import org.hibernate.bytecode.spi.BytecodeProvider;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.exception.ConstraintViolationException;
import org.hibernate.id.enhanced.SequenceStyleGenerator;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.PersistentClass;
import org.junit.jupiter.api.Test;

/** What applications plug into Hibernate works, or is refused. */
class HibernateExtensionsTest {
    @Retention(RUNTIME)
    @IdGeneratorType(Prefixed.class)
    @interface InvoiceNumber {}

    public static class Prefixed extends SequenceStyleGenerator {
        private static final long serialVersionUID = 1;

        @Override
        public Object generate(SharedSessionContractImplementor session, Object entity) {
            return 2027_000 + (Long) super.generate(session, entity);
        }
    }

    @Entity(name = "Invoice")
    static class Invoice {
        @Id
        @InvoiceNumber
        Long id;
    }

    @Entity(name = "Login")
    static class Login implements Serializable {
        private static final long serialVersionUID = 1;

        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @Column(unique = true)
        String name = "ann";
    }

    @Test
    void aSubclassOfTheSequenceGeneratorKeepsItsLogic() {
        Scenario.agree(
                Backend.MEMORY,
                List.of(Invoice.class),
                story -> story.step(manager -> {
                    for (int i = 0; i < 2; i++) {
                        Invoice invoice = new Invoice();
                        manager.persist(invoice);
                        story.see(invoice.id);
                    }
                }));
    }

    @Test
    void persistItselfRefusesADuplicateWithAnIdentity() {
        Scenario.agree(Backend.MEMORY, List.of(Login.class), story -> {
            story.step(manager -> manager.persist(new Login()));
            story.fails(ConstraintViolationException.class, manager -> {
                manager.persist(new Login());
                story.see("not reached");
            });
        });
    }

    private static StandardServiceRegistryBuilder services() {
        return new StandardServiceRegistryBuilder().applySetting(Kindred.URL, "kindred:mem:" + UUID.randomUUID());
    }

    private static SessionFactoryBuilder builder(StandardServiceRegistryBuilder services) {
        return new MetadataSources(services.build())
                .addAnnotatedClass(Login.class)
                .buildMetadata()
                .getSessionFactoryBuilder();
    }

    @Test
    void theApplicationsBytecodeProviderStays() {
        BytecodeProvider own = new BytecodeProviderImpl();
        try (SessionFactory factory =
                builder(services().addService(BytecodeProvider.class, own)).build()) {
            assertThat(factory.unwrap(SessionFactoryImplementor.class)
                            .getServiceRegistry()
                            .getService(BytecodeProvider.class))
                    .isSameAs(own);
        }
    }

    @Test
    void aClosedSessionCommitsNothing() {
        try (SessionFactory factory = builder(services()).build()) {
            Session session = factory.openSession();
            EntityTransaction transaction = session.beginTransaction();
            session.persist(new Login());
            session.close();
            assertThatThrownBy(transaction::commit).isInstanceOf(IllegalStateException.class);
            assertThat(factory.<Login>fromTransaction(other -> other.find(Login.class, 1L)))
                    .isNull();
        }
    }

    @Test
    void aSerializedFactoryComesBackAsItself() throws Exception {
        try (SessionFactory factory = builder(services()).build()) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(factory);
            }
            assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
                    .isSameAs(factory);
        }
    }

    @Test
    void aTenantResolverThatWouldSeparateNothingIsRefused() {
        SessionFactoryBuilder builder = builder(services())
                .applyCurrentTenantIdentifierResolver(new CurrentTenantIdentifierResolver<String>() {
                    @Override
                    public String resolveCurrentTenantIdentifier() {
                        return "acme";
                    }

                    @Override
                    public boolean validateExistingCurrentSessions() {
                        return false;
                    }
                });
        assertThatThrownBy(builder::build).hasMessageContaining("its tenants would share all their data");
    }

    @Retention(RUNTIME)
    @TypeBinderType(binder = Restricting.class)
    @interface OnlyActive {}

    public static class Restricting implements TypeBinder<OnlyActive> {
        @Override
        public void bind(OnlyActive annotation, MetadataBuildingContext context, PersistentClass entity) {
            entity.getRootClass()
                    .setStateManagementType(org.hibernate.persister.state.internal.HistoryStateManagement.class);
        }

        @Override
        public void bind(OnlyActive annotation, MetadataBuildingContext context, Component embeddable) {}
    }

    @Entity(name = "Member")
    @OnlyActive
    static class Member {
        @Id
        long id;
    }

    @Entity(name = "Report")
    @org.hibernate.annotations.SQLInsert(sql = "insert into Report values (?)")
    @NamedQuery(name = "ranked", query = "select ranking(id) from Report")
    @Table(indexes = @Index(columnList = "nowhere"))
    static class Report {
        @Id
        long id;

        @org.hibernate.annotations.GeneratedColumn("id * 2")
        long twice;

        @OneToMany
        @org.hibernate.annotations.SQLDelete(sql = "delete from Report_Member")
        List<Member> members;
    }

    @Test
    void oneBootReportsEveryRefusal() {
        Map<String, String> settings = Map.of("javax.persistence.schema-generation.create-script-source", "data.sql");
        assertThatThrownBy(() -> Kindred.open("kindred:mem:" + UUID.randomUUID(), settings, Member.class, Report.class))
                .hasMessageContainingAll(
                        "schema-generation.create-script-source",
                        "Member gets auditing",
                        "@SQLInsert",
                        "@GeneratedColumn",
                        "Report.members has @SQLDelete",
                        "'nowhere'",
                        "Named query ranked");
    }
}
