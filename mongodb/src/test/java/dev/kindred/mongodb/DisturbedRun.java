package dev.kindred.mongodb;

import dev.kindred.datastore.testing.Backend;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Makes a run of any module's tests one on a troubled cluster: it keeps the cases that take {@link Backend#MONGODB}, and has a
 * {@link Disturbance} beside them. JUnit finds it when {@code junit.jupiter.extensions.autodetection.enabled} is set.
 */
public final class DisturbedRun implements ExecutionCondition, BeforeAllCallback {
    private static final Pattern BACKEND = Pattern.compile(
            Stream.of(Backend.values()).map(Backend::name).collect(Collectors.joining("|", "\\b(", ")\\b")));

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        List<String> named = Stream.iterate(
                        context, Objects::nonNull, inner -> inner.getParent().orElse(null))
                .flatMap(each -> BACKEND.matcher(each.getDisplayName()).results())
                .map(MatchResult::group)
                .toList();
        boolean plainTest = context.getTestMethod()
                .filter(method ->
                        method.isAnnotationPresent(Test.class) || method.isAnnotationPresent(TestFactory.class))
                .isPresent();
        return named.contains(Backend.MONGODB.name()) || (named.isEmpty() && !plainTest)
                ? ConditionEvaluationResult.enabled("It may run on MongoDB")
                : ConditionEvaluationResult.disabled("It does not run on MongoDB");
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(Background.class, unused -> new Background());
    }

    /** JUnit closes it at the end of the run. */
    private static final class Background implements AutoCloseable {
        private static final long PAUSE_SECONDS = Long.getLong("kindred.test.pause", 10);
        private static final int MOVES_PER_KILL = 20;

        private final CountDownLatch ended = new CountDownLatch(1);
        private final FutureTask<String> outcome = new FutureTask<>(this::disturb);

        Background() {
            new Thread(outcome, "disturbance").start();
        }

        private String disturb() throws InterruptedException {
            try (Disturbance disturbance = new Disturbance()) {
                while (!ended.await(PAUSE_SECONDS, TimeUnit.SECONDS)) {
                    if (disturbance.moveAChunk()
                            && disturbance.moves() % MOVES_PER_KILL == 2
                            && System.getenv("MEMBERS") != null) {
                        disturbance.killPrimary();
                    }
                }
                return disturbance.toString();
            }
        }

        @Override
        public void close() throws ExecutionException, InterruptedException {
            ended.countDown();
            System.out.println(outcome.get());
        }
    }
}
