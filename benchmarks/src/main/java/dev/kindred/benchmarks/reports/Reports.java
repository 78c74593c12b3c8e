package dev.kindred.benchmarks.reports;

import static java.util.Objects.requireNonNull;

import com.sun.management.OperatingSystemMXBean;
import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.benchmarks.CpuTime;
import dev.kindred.benchmarks.subject.Contender;
import dev.kindred.benchmarks.subject.Location;
import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/**
 * Times ten unlike reports on Kindred and on tuned Hibernate, in turns in one process, and checks that their answers agree.
 * The arguments are the store ({@code embedded}, {@code mysql} or {@code postgresql}) and the number of clients; the default
 * of 10,000 makes 140,000 entities. A cold run is the first after Kindred is opened anew, with the JVM warm.
 */
public final class Reports {
    private static final Map<String, String> QUERIES = new LinkedHashMap<>();
    private static final int ROUNDS = Integer.getInteger("rounds", 5);
    private static final long NANOS_PER_TURN = 200_000_000;

    static {
        QUERIES.put("group", "select i.quantity, count(*), sum(i.price) from Item i group by i.quantity");
        QUERIES.put(
                "group by month",
                "select year(v.issued), month(v.issued), sum(v.total) from Invoice v where v.status <> 'VOID' group by year(v.issued), month(v.issued)");
        QUERIES.put(
                "join",
                "select a.category, sum(i.price * i.quantity) from Item i join i.article a group by a.category");
        QUERIES.put(
                "three-way join",
                "select c.country, sum(i.quantity) from Item i join i.invoice v join v.client c where v.status = 'PAID' group by c.country");
        QUERIES.put(
                "left join, top",
                "select c.id, c.name, count(v.id) from Client c left join c.invoices v group by c.id, c.name order by count(v.id) desc, c.id limit 20");
        QUERIES.put("distinct", "select distinct v.status, v.issued from Invoice v");
        QUERIES.put(
                "count distinct", "select i.quantity, count(distinct i.article.id) from Item i group by i.quantity");
        QUERIES.put(
                "exists",
                "select count(*) from Client c where exists (select 1 from Invoice v where v.client = c and v.total > 900) and not exists (select 1 from Campaign k join k.clients m where m = c and k.running = true)");
        QUERIES.put(
                "correlated max",
                "select count(*) from Invoice v where v.total = (select max(w.total) from Invoice w where w.client = v.client)");
        QUERIES.put("like", "select v.id, v.total from Invoice v where v.remark like '%gift wrapped%fragile%'");
    }

    private Reports() {}

    /** Milliseconds for one run, by the clock and of the processors of this process and the server. */
    private record Time(double wall, double cpu) {
        Time min(Time other) {
            return new Time(Math.min(wall, other.wall), Math.min(cpu, other.cpu));
        }
    }

    public static void main(String[] arguments) throws IOException, SQLException {
        java.util.logging.Logger.getLogger("").setLevel(java.util.logging.Level.WARNING);
        String store = arguments.length > 0 ? arguments[0] : "embedded";
        int clients = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 10_000;
        Location own = Location.create(store);
        Location other = Location.create(store);
        List<HikariDataSource> pools = new ArrayList<>();
        try (EntityManagerFactory sql =
                Contender.HIBERNATE.factory("REPORTS", other, true, false, Map.of(), pools::add)) {
            Sales.fill(sql, clients);
            Supplier<EntityManagerFactory> open =
                    () -> Contender.KINDRED.factory("REPORTS", own, false, false, Map.of(), pools::add);
            Map<String, Time[]> times;
            try (EntityManagerFactory kindred = open.get()) {
                Sales.fill(kindred, clients);
                times = compare(kindred, sql);
            }
            QUERIES.forEach((name, query) -> {
                try (EntityManagerFactory cold = open.get()) {
                    cold.runInTransaction(em -> em.createQuery(query, Object[].class));
                    requireNonNull(times.get(name))[2] = time(cold, query, 0);
                }
            });
            print(times);
        } finally {
            pools.forEach(HikariDataSource::close);
            own.delete();
            other.delete();
        }
    }

    /** The best of several rounds for each, since other work on the machine only ever adds time. */
    private static Map<String, Time[]> compare(EntityManagerFactory kindred, EntityManagerFactory sql) {
        Map<String, Time[]> times = new LinkedHashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            QUERIES.forEach((name, query) -> {
                if (!answer(kindred, query).equals(answer(sql, query))) {
                    throw new IllegalStateException("The answers differ for " + query);
                }
                Time[] now = {time(sql, query, NANOS_PER_TURN), time(kindred, query, NANOS_PER_TURN), null};
                times.merge(name, now, (a, b) -> new Time[] {a[0].min(b[0]), a[1].min(b[1]), null});
            });
        }
        return times;
    }

    private static List<Object[]> run(EntityManagerFactory factory, String query) {
        return factory.callInTransaction(
                em -> em.createQuery(query, Object[].class).getResultList());
    }

    private static List<String> answer(EntityManagerFactory factory, String query) {
        return run(factory, query).stream().map(Arrays::toString).sorted().toList();
    }

    private static Time time(EntityManagerFactory factory, String query, long nanos) {
        long cpu = cpuNanos();
        long start = System.nanoTime();
        int runs = 0;
        do {
            run(factory, query);
            runs++;
        } while (cpuNanos() - cpu < nanos);
        return new Time((double) (System.nanoTime() - start) / 1e6 / runs, (double) (cpuNanos() - cpu) / 1e6 / runs);
    }

    private static long cpuNanos() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime()
                + CpuTime.serverNanos();
    }

    private static void print(Map<String, Time[]> times) {
        System.out.println(
                "| report | SQL, ms | Kindred, ms | speed | SQL, CPU ms | Kindred, CPU ms | speed by CPU | cold, ms | cold, CPU ms |");
        System.out.println("|---|---|---|---|---|---|---|---|---|");
        times.forEach((name, time) -> System.out.printf(
                Locale.ROOT,
                "| %s | %.1f | %.1f | %.2f | %.1f | %.1f | %.2f | %.0f | %.0f |%n",
                name,
                time[0].wall,
                time[1].wall,
                time[0].wall / time[1].wall,
                time[0].cpu,
                time[1].cpu,
                time[0].cpu / time[1].cpu,
                time[2].wall,
                time[2].cpu));
        System.out.printf(
                Locale.ROOT,
                "%nGeometric mean of the speeds: %.2f by the clock, %.2f by CPU; cold against SQL warm, %.2f and %.2f.%n",
                mean(times, time -> time[0].wall / time[1].wall),
                mean(times, time -> time[0].cpu / time[1].cpu),
                mean(times, time -> time[0].wall / time[2].wall),
                mean(times, time -> time[0].cpu / Math.max(1, time[2].cpu)));
    }

    private static double mean(Map<String, Time[]> times, ToDoubleFunction<Time[]> ratio) {
        return Math.exp(times.values().stream()
                .mapToDouble(ratio)
                .map(Math::log)
                .average()
                .orElseThrow());
    }
}
