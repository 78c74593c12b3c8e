package dev.kindred.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.hibernate.Session;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.configuration.support.MapJobRegistry;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.launch.support.TaskExecutorJobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.JdbcJobRepositoryFactoryBean;
import org.springframework.batch.core.step.builder.ChunkOrientedStepBuilder;
import org.springframework.batch.infrastructure.item.support.ListItemReader;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.session.SessionRepository;
import org.springframework.session.jdbc.JdbcIndexedSessionRepository;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The application's SQL on its own tables, in the transactions of its entities. */
class OwnSqlTest {
    @Entity(name = "Ticket")
    static class Ticket {
        @Id
        long id;

        Ticket() {}

        Ticket(long id) {
            this.id = id;
        }
    }

    private static final class Application {
        final DataSource source;
        final JdbcTemplate jdbc;
        final EntityManager manager;
        final JpaTransactionManager transactions;
        final TransactionTemplate template;

        Application(ApplicationContext context) {
            source = context.getBean(DataSource.class);
            jdbc = new JdbcTemplate(source);
            manager = SharedEntityManagerCreator.createSharedEntityManager(context.getBean(EntityManagerFactory.class));
            transactions = context.getBean(JpaTransactionManager.class);
            template = new TransactionTemplate(transactions);
        }

        List<Long> tickets() {
            return manager.createQuery("select id from Ticket order by id", Long.class)
                    .getResultList();
        }

        void createTables(String library, Backend backend) {
            new ResourceDatabasePopulator(new ClassPathResource("org/springframework/" + library + "/schema-"
                            + backend.name().toLowerCase(Locale.ROOT) + ".sql"))
                    .execute(source);
        }
    }

    private interface Story {
        void tell(Application application) throws Exception;
    }

    private static void run(Backend backend, Story story) {
        try (TestStore store = backend.create()) {
            run(story, "spring.datasource.url=" + store.url());
        }
    }

    private static void run(Story story, String... properties) {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        DataSourceAutoConfiguration.class,
                        HibernateJpaAutoConfiguration.class,
                        KindredAutoConfiguration.class))
                .withBean(PersistenceManagedTypes.class, () -> PersistenceManagedTypes.of(Ticket.class.getName()))
                .withPropertyValues(properties)
                .withPropertyValues("kindred.sync=false")
                .run(context -> story.tell(new Application(context)));
    }

    @Test
    void besideAStoreElsewhereOnlyADatabaseInMemoryJoins() {
        try (TestStore database = Backend.H2.create()) {
            run(
                    application -> assertThatThrownBy(() -> application.template.executeWithoutResult(
                                    status -> application.jdbc.execute("select 1")))
                            .hasMessageContaining("NOT_SUPPORTED"),
                    "spring.datasource.url=" + database.url(),
                    "kindred.use-data-source=false",
                    "kindred.url=" + Backend.MEMORY.create().url());
        }
        run(
                application -> {
                    application.jdbc.execute("create table audit (id int)");
                    Consumer<Integer> issue = id -> application.template.executeWithoutResult(status -> {
                        application.jdbc.update("insert into audit values (?)", id);
                        application.manager.persist(new Ticket(1));
                    });
                    issue.accept(1);
                    assertThatThrownBy(() -> issue.accept(2)).isInstanceOf(DataIntegrityViolationException.class);
                    assertThat(application.jdbc.queryForList("select id from audit", Integer.class))
                            .containsExactly(1);
                },
                "kindred.url=" + Backend.MEMORY.create().url());
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "MYSQL", "POSTGRESQL"})
    void jdbcTemplateAndDoWorkCommitWithTheEntities(Backend backend) {
        run(backend, application -> {
            JdbcTemplate jdbc = application.jdbc;
            application
                    .manager
                    .getEntityManagerFactory()
                    .unwrap(org.hibernate.SessionFactory.class)
                    .inSession(outside -> outside.doWork(connection ->
                            connection.createStatement().execute("create table audit (id bigint primary key)")));
            for (long id : new long[] {1, 2}) {
                application.template.executeWithoutResult(status -> {
                    application.manager.persist(new Ticket(id));
                    jdbc.update("insert into audit values (?)", id);
                    application
                            .manager
                            .unwrap(Session.class)
                            .doWork(connection -> connection
                                    .createStatement()
                                    .execute("update audit set id = id + 10 where id = " + id));
                    TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                        @Override
                        public void afterCommit() {
                            jdbc.update("insert into audit values (99)");
                        }
                    });
                    if (id == 2) {
                        status.setRollbackOnly();
                    }
                });
            }
            assertThatThrownBy(() -> application.template.executeWithoutResult(status -> {
                        jdbc.update("insert into audit values (3)");
                        application.manager.persist(new Ticket(1));
                    }))
                    .isInstanceOf(DataIntegrityViolationException.class);
            assertThat(application.tickets()).containsExactly(1L);
            assertThat(jdbc.queryForList("select id from audit order by id", Long.class))
                    .containsExactly(11L, 99L);

            ConnectionCallback<Integer> level = Connection::getTransactionIsolation;
            Integer usual = jdbc.execute(level);
            application.template.setIsolationLevel(TransactionDefinition.ISOLATION_READ_UNCOMMITTED);
            assertThat(application.template.<Integer>execute(status -> jdbc.execute(level)))
                    .isEqualTo(Connection.TRANSACTION_READ_UNCOMMITTED);
            assertThat(jdbc.execute(level)).isEqualTo(usual);
            if (backend.isServer()) {
                application.template.setReadOnly(true);
                assertThatThrownBy(() ->
                                application.template.executeWithoutResult(status -> jdbc.update("delete from audit")))
                        .isInstanceOf(DataAccessException.class);
            }
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "MYSQL", "POSTGRESQL"})
    void springBatchCountsTheChunksThatWereCommitted(Backend backend) {
        run(backend, application -> {
            application.createTables("batch/core", backend);

            // The third chunk repeats an id, which shows only at its commit.
            JobExecution execution = runJob(
                    application,
                    "issue",
                    new ListItemReader<>(List.of(1L, 2L, 3L, 4L, 5L, 1L)),
                    id -> application.manager.persist(new Ticket(id)));
            assertThat(execution.getStatus()).isNotEqualTo(BatchStatus.COMPLETED);
            assertThat(application.tickets()).containsExactly(1L, 2L, 3L, 4L);
            assertThat(application.jdbc.queryForObject("select COMMIT_COUNT from BATCH_STEP_EXECUTION", Long.class))
                    .isEqualTo(2);
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "MYSQL", "POSTGRESQL"})
    void springSessionRollsBackWithTheEntities(Backend backend) {
        run(backend, application -> {
            application.createTables("session/jdbc", backend);
            SessionRepository<?> sessions = new JdbcIndexedSessionRepository(application.jdbc, application.template);
            List<String> ids = new ArrayList<>();
            for (long id : new long[] {1, 2}) {
                application.template.executeWithoutResult(status -> {
                    ids.add(logIn(sessions));
                    application.manager.persist(new Ticket(id));
                    if (id == 2) {
                        status.setRollbackOnly();
                    }
                });
            }
            assertThat(application.tickets()).containsExactly(1L);
            assertThat(sessions.findById(ids.get(0)).<String>getAttribute("user"))
                    .isEqualTo("ann");
            assertThat(sessions.findById(ids.get(1))).isNull();
        });
    }

    /** Commits after every two ids. */
    private static JobExecution runJob(
            Application application,
            String name,
            org.springframework.batch.infrastructure.item.ItemReader<Long> ids,
            Consumer<Long> write)
            throws Exception {
        JdbcJobRepositoryFactoryBean factory = new JdbcJobRepositoryFactoryBean();
        factory.setDataSource(application.source);
        factory.setTransactionManager(application.transactions);
        factory.setIsolationLevelForCreateEnum(org.springframework.transaction.annotation.Isolation.REPEATABLE_READ);
        factory.afterPropertiesSet();
        JobRepository repository = factory.getObject();
        Job job = new JobBuilder(name, repository)
                .start(new ChunkOrientedStepBuilder<Long, Long>("tickets", repository, 2)
                        .transactionManager(application.transactions)
                        .reader(ids)
                        .writer(chunk -> chunk.forEach(write))
                        .build())
                .build();
        TaskExecutorJobOperator operator = new TaskExecutorJobOperator();
        operator.setJobRepository(repository);
        operator.setJobRegistry(new MapJobRegistry());
        operator.afterPropertiesSet();
        return operator.start(job, new JobParameters());
    }

    /** Runs a job without end, which writes a ticket, a row and a session for each id. */
    public static void main(String[] arguments) {
        run(
                application -> {
                    SessionRepository<?> sessions =
                            new JdbcIndexedSessionRepository(application.jdbc, application.template);
                    java.util.concurrent.atomic.AtomicLong last = new java.util.concurrent.atomic.AtomicLong(
                            application.tickets().size());
                    runJob(application, arguments[1], last::incrementAndGet, id -> {
                        application.manager.persist(new Ticket(id));
                        application.jdbc.update("insert into audit values (?)", id);
                        logIn(sessions);
                    });
                },
                "spring.datasource.url=" + arguments[0]);
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void aKilledJobLeavesItsCountsRowsSessionsAndEntitiesAlike(Backend backend) {
        Random random = new Random(1);
        try (TestStore store = backend.create()) {
            run(
                    application -> {
                        JdbcTemplate jdbc = application.jdbc;
                        application.createTables("batch/core", backend);
                        application.createTables("session/jdbc", backend);
                        jdbc.execute("create table audit (id bigint primary key)");
                        for (int round = 0; round < (Boolean.getBoolean("kindred.test.long") ? 6 : 1); round++) {
                            int before = application.tickets().size();
                            Process process = new ProcessBuilder(
                                            Jvm.command(OwnSqlTest.class, store.url(), "job" + round))
                                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                                    .start();
                            try {
                                while (process.isAlive()
                                        && jdbc.queryForObject("select count(*) from audit", Integer.class)
                                                < before + 20) {
                                    Thread.sleep(50);
                                }
                                Thread.sleep(random.nextInt(100));
                                assertThat(process.isAlive()).isTrue();
                            } finally {
                                process.destroyForcibly().waitFor();
                            }
                            // A commit that the server had received may still be ending, and holds the step's row until
                            // then.
                            long written = application.template.execute(status -> jdbc
                                    .queryForList("select WRITE_COUNT from BATCH_STEP_EXECUTION for update", Long.class)
                                    .stream()
                                    .mapToLong(Long::longValue)
                                    .sum());
                            assertThat(application.tickets())
                                    .hasSize((int) written)
                                    .isEqualTo(jdbc.queryForList("select id from audit order by id", Long.class));
                            assertThat(jdbc.queryForObject("select count(*) from SPRING_SESSION", Long.class))
                                    .isEqualTo(written);
                        }
                    },
                    "spring.datasource.url=" + store.url());
        }
    }

    private static <S extends org.springframework.session.Session> String logIn(SessionRepository<S> sessions) {
        S session = sessions.createSession();
        session.setAttribute("user", "ann");
        sessions.save(session);
        return session.getId();
    }
}
