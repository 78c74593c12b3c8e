package dev.kindred.internal.hibernate.mapping;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** All that is wrong with one persistence unit. Boot goes on past each refusal, so that one run reports them all. */
public final class Refusals implements Consumer<String> {
    private final Set<String> messages = new LinkedHashSet<>();
    private final List<RuntimeException> causes = new ArrayList<>();

    @Override
    public void accept(String message) {
        messages.add(message);
    }

    int count() {
        return messages.size();
    }

    /** Runs one step of the boot, and notes it if the step refuses. */
    public void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            note(e);
        } catch (AssertionError e) {
            // Hibernate asserts what a refused construct does not meet.
            if (messages.isEmpty()) {
                throw e;
            }
        }
    }

    /** Any other failure after a refusal is taken for its consequence, since the model then has gaps. */
    public void note(RuntimeException failure) {
        BootException refusal = BootException.behind(failure);
        if (refusal == null && messages.isEmpty()) {
            throw failure;
        }
        if (refusal != null) {
            String.valueOf(refusal.getMessage()).lines().forEach(this);
        }
        if (refusal == null || refusal.getCause() != null) {
            causes.add(failure);
        }
    }

    public void throwIfAny() {
        if (!messages.isEmpty()) {
            throw failure();
        }
    }

    public BootException failure() {
        BootException all = new BootException(String.join("\n", messages));
        causes.forEach(all::addSuppressed);
        return all;
    }
}
