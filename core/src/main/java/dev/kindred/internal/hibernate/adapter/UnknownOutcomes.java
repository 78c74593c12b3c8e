package dev.kindred.internal.hibernate.adapter;

/**
 * Reports a commit whose outcome is unknown in the terms of whoever commits. Spring takes any failure of a commit for a
 * rollback, unless it is one of its own transaction exceptions. Kindred does not depend on Spring, and an application
 * need not tell it of Spring, so the stack has to.
 */
final class UnknownOutcomes {
    private static final String HEURISTIC = "org.springframework.transaction.HeuristicCompletionException";

    private UnknownOutcomes() {}

    static RuntimeException forCaller(RuntimeException failure) {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.filter(frame -> frame.getMethodName().equals("doCommit")
                                && frame.getClassName().startsWith("org.springframework.orm."))
                        .findFirst())
                .map(manager -> forSpring(failure, manager.getDeclaringClass().getClassLoader()))
                .orElse(failure);
    }

    private static RuntimeException forSpring(RuntimeException failure, ClassLoader spring) {
        try {
            Class<?> type = Class.forName(HEURISTIC, true, spring);
            return (RuntimeException) type.getConstructor(int.class, Throwable.class)
                    .newInstance(type.getField("STATE_UNKNOWN").get(null), failure);
        } catch (ReflectiveOperationException e) {
            failure.addSuppressed(e);
            return failure;
        }
    }
}
