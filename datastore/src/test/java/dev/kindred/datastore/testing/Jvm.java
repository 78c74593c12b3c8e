package dev.kindred.datastore.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs a class of the tests in a process of its own. */
public final class Jvm {
    private Jvm() {}

    /** The command for a JVM with a heap of 256 MB. */
    public static List<String> command(Class<?> main, Object... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        return command;
    }

    /** Runs a command to its end, which must be a good one, and returns the lines that it printed. */
    public static List<String> run(List<String> command) {
        try {
            Path output = Files.createTempFile("kindred", ".out");
            Path errors = Files.createTempFile("kindred", ".err");
            Process process = new ProcessBuilder(command)
                    .redirectOutput(output.toFile())
                    .redirectError(errors.toFile())
                    .start();
            try {
                assertThat(process.waitFor(30, TimeUnit.MINUTES))
                        .as("the process ends")
                        .isTrue();
                assertThat(process.exitValue()).as(Files.readString(errors)).isZero();
                return Files.readAllLines(output);
            } finally {
                process.destroyForcibly();
                Files.delete(output);
                Files.delete(errors);
            }
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
