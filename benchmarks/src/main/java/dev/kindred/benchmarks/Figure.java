package dev.kindred.benchmarks;

import dev.kindred.benchmarks.model.Model;
import dev.kindred.benchmarks.subject.Contender;
import dev.kindred.benchmarks.subject.Location;
import dev.kindred.benchmarks.subject.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;

/**
 * One measurement, as a line of results.csv.
 *
 * @param value microseconds, or kilobytes for a size
 * @param deviation the standard deviation of the iterations
 * @param leastShare what the slowest process got done, as a part of an equal share
 */
record Figure(
        Setting setting,
        Contender contender,
        Operation operation,
        double value,
        double deviation,
        double javaCpu,
        double serverCpu,
        double leastShare) {
    static final String HEADER =
            "store,model,entities,threads,conditions,contender,operation,value,deviation,java_cpu,server_cpu,least_share";

    /** What the figures of one table have in common. */
    record Setting(Location.Kind store, Model model, int entities, int threads, String conditions) {
        @Override
        public String toString() {
            return String.format(
                            Locale.ROOT,
                            "%s, %s, %,d entities, %d thread%s, %s",
                            store,
                            model,
                            entities,
                            threads,
                            threads == 1 ? "" : "s",
                            conditions)
                    .toLowerCase(Locale.ROOT);
        }
    }

    static Figure parse(String line) {
        String[] cells = line.split(",", -1);
        return new Figure(
                new Setting(
                        Location.Kind.valueOf(cells[0]),
                        Model.valueOf(cells[1]),
                        Integer.parseInt(cells[2]),
                        Integer.parseInt(cells[3]),
                        cells[4]),
                Contender.valueOf(cells[5]),
                Operation.valueOf(cells[6]),
                Double.parseDouble(cells[7]),
                Double.parseDouble(cells[8]),
                Double.parseDouble(cells[9]),
                Double.parseDouble(cells[10]),
                Double.parseDouble(cells[11]));
    }

    /** Also shows it, as a sign of progress. */
    void appendTo(Path file) throws IOException {
        String line = String.format(
                Locale.ROOT,
                "%s,%s,%d,%d,%s,%s,%s,%.2f,%.2f,%.1f,%.1f,%.2f%n",
                setting.store(),
                setting.model(),
                setting.entities(),
                setting.threads(),
                setting.conditions(),
                contender,
                operation,
                value,
                deviation,
                javaCpu,
                serverCpu,
                leastShare);
        System.err.print(line);
        Files.writeString(file, line, StandardOpenOption.APPEND);
    }
}
