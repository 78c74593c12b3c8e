package dev.kindred.benchmarks;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Keeps the processes of one trial in step, through files in a directory that they share. */
final class Barrier {
    private final Path directory;
    private final int self;
    private final int processes;
    private int step;

    Barrier(Path directory, int self, int processes) {
        this.directory = directory;
        this.self = self;
        this.processes = processes;
    }

    /** Waits until every process has come this far, and gives what each has brought, in their order. */
    List<double[]> exchange(double... mine) throws IOException, InterruptedException {
        step++;
        ByteBuffer bytes = ByteBuffer.allocate(mine.length * Double.BYTES);
        bytes.asDoubleBuffer().put(mine);
        Files.move(
                Files.write(directory.resolve("draft-" + self), bytes.array()),
                file(self),
                StandardCopyOption.ATOMIC_MOVE);
        List<double[]> all = new ArrayList<>();
        for (int process = 0; process < processes; process++) {
            while (!Files.exists(file(process))) {
                Thread.sleep(2);
            }
            DoubleBuffer theirs =
                    ByteBuffer.wrap(Files.readAllBytes(file(process))).asDoubleBuffer();
            double[] values = new double[theirs.remaining()];
            theirs.get(values);
            all.add(values);
        }
        return all;
    }

    /** The sums, over all processes, of what each has brought. */
    double[] sum(double... mine) throws IOException, InterruptedException {
        double[] sums = new double[mine.length];
        for (double[] each : exchange(mine)) {
            Arrays.setAll(sums, i -> sums[i] + each[i]);
        }
        return sums;
    }

    private Path file(int process) {
        return directory.resolve("step-" + step + "-" + process);
    }
}
