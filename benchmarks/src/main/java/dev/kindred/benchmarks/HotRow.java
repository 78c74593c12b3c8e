package dev.kindred.benchmarks;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceConfiguration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/**
 * Commits a second while 16 threads add to one row with no retry, on Kindred and on Hibernate with a table, from one process
 * and from two. Run it under {@code scripts/mariadb}, with the seconds to warm up and to measure as its arguments.
 * {@code -Dprocesses=N} runs only the trials with that many.
 */
public final class HotRow {
    private static final int THREADS = 16;

    private HotRow() {}

    /** The row. */
    @Entity(name = "Counter")
    public static class Counter {
        @Id
        long id = 1;

        long n;
    }

    public static void main(String[] arguments)
            throws IOException, InterruptedException, SQLException, ClassNotFoundException {
        // Google's SDK lists a driver that it lacks, which ends the search for the others.
        Class.forName("com.mysql.cj.jdbc.Driver");
        String server = requireNonNull(System.getenv("KINDRED_TEST_MYSQL_URL"), "Run this under scripts/mariadb.");
        Logger.getLogger("").setLevel(Level.SEVERE);
        int warmUp = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 20;
        int seconds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 10;
        if (arguments.length > 2) {
            work(server, warmUp, seconds, arguments);
            return;
        }
        System.out.println(
                "| provider | processes | way | commits a second | least share | statements each | syncs each |");
        System.out.println("|---|--:|---|--:|--:|--:|--:|");
        Integer only = Integer.getInteger("processes");
        for (int processes : only == null ? List.of(1, 2) : List.of(only)) {
            for (String provider : List.of("Hibernate", "Kindred")) {
                runTrial(server, provider, processes, warmUp, seconds);
            }
        }
    }

    private static void runTrial(String server, String provider, int processes, int warmUp, int seconds)
            throws IOException, InterruptedException, SQLException {
        Path directory = Files.createTempDirectory("kindred_hot_row");
        List<Process> started = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection(server);
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + directory.getFileName());
            try {
                String java =
                        Path.of(System.getProperty("java.home"), "bin", "java").toString();
                for (int self = 0; self < processes; self++) {
                    started.add(new ProcessBuilder(Stream.of(
                                            java,
                                            "-Xmx1g",
                                            "-XX:+UseParallelGC",
                                            "-cp",
                                            System.getProperty("java.class.path"),
                                            HotRow.class.getName(),
                                            warmUp,
                                            seconds,
                                            provider,
                                            directory,
                                            self,
                                            processes)
                                    .map(String::valueOf)
                                    .toList())
                            .inheritIO()
                            .start());
                }
                for (Process process : started) {
                    if (process.waitFor() != 0) {
                        throw new IllegalStateException("A process of " + provider + " has failed.");
                    }
                }
            } finally {
                started.forEach(Process::destroyForcibly);
                statement.execute("DROP DATABASE " + directory.getFileName());
                try (Stream<Path> files = Files.list(directory)) {
                    for (Path file : files.toList()) {
                        Files.delete(file);
                    }
                }
                Files.delete(directory);
            }
        }
    }

    /** One process of a trial. The first sets the row up, checks that no addition is lost, and prints the figures. */
    private static void work(String server, int warmUp, int seconds, String[] arguments)
            throws IOException, InterruptedException, SQLException {
        Path directory = Path.of(arguments[3]);
        int self = Integer.parseInt(arguments[4]);
        int processes = Integer.parseInt(arguments[5]);
        Barrier barrier = new Barrier(directory, self, processes);
        String url = server.replaceFirst("/\\w+\\?", "/" + directory.getFileName() + "?");
        Map<String, Consumer<EntityManager>> additions = Map.of(
                "PESSIMISTIC_WRITE",
                manager -> manager.find(Counter.class, 1L, LockModeType.PESSIMISTIC_WRITE).n++,
                "set n = n + 1",
                manager -> manager.createQuery("update Counter set n = n + 1 where id = 1")
                        .executeUpdate());
        if (self > 0) {
            barrier.exchange();
        }
        try (HikariDataSource pool = new HikariDataSource();
                EntityManagerFactory factory = open(arguments[2], url, pool, self == 0)) {
            if (self == 0) {
                factory.runInTransaction(manager -> manager.persist(new Counter()));
                barrier.exchange();
            }
            StringBuilder lines = new StringBuilder();
            long all = 0;
            for (String way : new TreeSet<>(additions.keySet())) {
                Consumer<EntityManager> addition = requireNonNull(additions.get(way));
                barrier.exchange();
                all += (long) barrier.sum(commits(factory, addition, THREADS / processes, warmUp))[0];
                long statements = status(server, "Questions");
                long syncs = status(server, "Innodb_data_fsyncs");
                long start = System.nanoTime();
                List<double[]> each = barrier.exchange(
                        commits(factory, addition, THREADS / processes, seconds), (System.nanoTime() - start) / 1e9);
                double sum = each.stream().mapToDouble(one -> one[0]).sum();
                double least = each.stream().mapToDouble(one -> one[0]).min().orElseThrow();
                lines.append("| %s | %d | %s | %,.0f | %.2f | %.2f | %.2f |%n"
                        .formatted(
                                arguments[2],
                                processes,
                                way,
                                each.stream()
                                        .mapToDouble(one -> one[0] / one[1])
                                        .sum(),
                                least * processes / sum,
                                (status(server, "Questions") - statements) / sum,
                                (status(server, "Innodb_data_fsyncs") - syncs) / sum));
                all += (long) sum;
            }
            long stored = factory.callInTransaction(manager -> manager.find(Counter.class, 1L).n);
            if (stored != all) {
                throw new IllegalStateException(all + " commits have left the row at " + stored + ".");
            }
            if (self == 0) {
                System.out.print(lines);
            }
        }
    }

    /** One of the server's counters. */
    private static long status(String server, String name) throws SQLException {
        try (Connection connection = DriverManager.getConnection(server);
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SHOW GLOBAL STATUS LIKE '" + name + "'")) {
            return row.next() ? row.getLong(2) : 0;
        }
    }

    private static EntityManagerFactory open(String provider, String url, HikariDataSource pool, boolean createSchema) {
        PersistenceConfiguration unit = new PersistenceConfiguration("hot-row").managedClass(Counter.class);
        if (provider.equals("Kindred")) {
            return unit.provider("dev.kindred.KindredPersistenceProvider")
                    .property("kindred.url", url)
                    .createEntityManagerFactory();
        }
        pool.setAutoCommit(false);
        pool.setMaximumPoolSize(THREADS);
        pool.setJdbcUrl(url
                + "&cachePrepStmts=true&useServerPrepStmts=true&useLocalSessionState=true&elideSetAutoCommits=true");
        return unit.provider("org.hibernate.jpa.HibernatePersistenceProvider")
                .property("jakarta.persistence.nonJtaDataSource", pool)
                .property("hibernate.dialect", "org.hibernate.dialect.MariaDBDialect")
                .property("hibernate.connection.provider_disables_autocommit", true)
                .property(PersistenceConfiguration.SCHEMAGEN_DATABASE_ACTION, createSchema ? "create" : "none")
                .createEntityManagerFactory();
    }

    /** Any failure of a transaction ends the trial. */
    private static double commits(
            EntityManagerFactory factory, Consumer<EntityManager> work, int threads, int seconds) {
        long end = System.nanoTime() + seconds * 1_000_000_000L;
        LongAdder commits = new LongAdder();
        Runnable loop = () -> {
            while (System.nanoTime() < end) {
                factory.runInTransaction(work);
                commits.increment();
            }
        };
        Stream.generate(() -> CompletableFuture.runAsync(loop, task -> new Thread(task).start()))
                .limit(threads)
                .toList()
                .forEach(CompletableFuture::join);
        return commits.doubleValue();
    }
}
