package dev.kindred.benchmarks.features;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.Kindred;
import dev.kindred.TableCopy;
import dev.kindred.benchmarks.subject.Location;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Query;
import jakarta.persistence.Column;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Version;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** {@code Kindred.importTables} from MariaDB into an embedded store, with its comparison, in 256 MB of heap. */
@Fork(
        value = 1,
        jvmArgs = {"-Xmx256m", "-XX:+UseSerialGC"})
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and runs the set-up
public class TableImports {
    /** A fifth are buyers, and the others their sales. */
    @Param("1000000")
    public int rows;

    private Location tables;
    private HikariDataSource source;
    private EntityManagerFactory factory;
    private Duration cpuBefore;

    @jakarta.persistence.Entity(name = "buyer")
    static class Buyer {
        @Id
        long id;

        @Column(unique = true)
        String email;

        String name;
        LocalDate since;
    }

    @jakarta.persistence.Entity(name = "sale")
    static class Sale {
        @Id
        long id;

        @Version
        int version;

        @ManyToOne
        Buyer buyer;

        String item;
        BigDecimal price;
        LocalDateTime placed;
    }

    @Setup(Level.Iteration)
    public void fill() throws IOException, SQLException {
        tables = Location.create(Location.Kind.MYSQL);
        source = new HikariDataSource();
        source.setJdbcUrl(tables.kindredUrl());
        int buyers = rows / 5;
        try (Connection connection = source.getConnection();
                java.sql.Statement sql = connection.createStatement()) {
            sql.execute(
                    "CREATE TABLE buyer (id BIGINT PRIMARY KEY, email VARCHAR(255) UNIQUE, name VARCHAR(255), since DATE) COLLATE utf8mb4_general_ci");
            sql.execute(
                    "CREATE TABLE sale (id BIGINT PRIMARY KEY, version INT NOT NULL, buyer_id BIGINT, item VARCHAR(255), price DECIMAL(38, 2), placed DATETIME(6)) COLLATE utf8mb4_general_ci");
            sql.execute(
                    "INSERT INTO buyer SELECT seq, CONCAT(LEFT(MD5(seq), 16), '@example.com'), CONCAT('Name ', CRC32(seq)), '2000-01-01' + INTERVAL seq % 9000 DAY FROM seq_1_to_"
                            + buyers);
            sql.execute("INSERT INTO sale SELECT seq, 0, 1 + CRC32(seq) % " + buyers
                    + ", CONCAT('Item ', CRC32(seq) % 5000), seq % 10000 / 100, '2020-01-01' + INTERVAL seq MINUTE FROM seq_1_to_"
                    + (rows - buyers));
            sql.execute("ALTER TABLE sale ADD FOREIGN KEY (buyer_id) REFERENCES buyer (id)");
        }
        factory = Kindred.open(
                "kindred:file:" + tables.directory().resolve("data"),
                Map.of("kindred.collation", "utf8mb4_general_ci"),
                Buyer.class,
                Sale.class);
        cpuBefore = cpu();
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    @Benchmark
    public TableCopy.Report importTables() {
        return Kindred.importTables(factory, source);
    }

    @TearDown(Level.Iteration)
    public void check() throws IOException, SQLException {
        System.out.printf("(%,d ms of processor time) ", cpu().minus(cpuBefore).toMillis());
        try {
            Datastore datastore = factory.unwrap(Datastore.class);
            long stored = datastore.count(Query.kind("buyer")) + datastore.count(Query.kind("sale"));
            if (stored != rows) {
                throw new IllegalStateException("The store has " + stored + " of " + rows + " rows.");
            }
        } finally {
            factory.close();
            source.close();
            tables.delete();
        }
    }
}
