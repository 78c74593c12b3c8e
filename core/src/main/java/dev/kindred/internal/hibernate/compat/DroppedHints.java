package dev.kindred.internal.hibernate.compat;

import java.lang.reflect.Field;
import org.hibernate.query.QueryLogging;
import org.jboss.logging.DelegatingBasicLogger;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Turns Hibernate's note that it ignores one certain hint into an error.
 *
 * <p>A query that Hibernate makes without asking the session drops each hint that it does not know, and tells only its
 * logger, without the value. So this stands in front of that logger, and passes all else on.
 */
public final class DroppedHints extends Logger {
    private static final long serialVersionUID = 1;

    private final Logger logger;
    private final String hint;
    private final String refusal;

    private DroppedHints(Logger logger, String hint, String refusal) {
        super(logger.getName());
        this.logger = logger;
        this.hint = hint;
        this.refusal = refusal;
    }

    /** Holds for every unit that shares these Hibernate classes. Only the first call counts. */
    public static synchronized void refuse(String hint, String refusal) {
        try {
            Field field = DelegatingBasicLogger.class.getDeclaredField("log");
            field.setAccessible(true);
            Logger logger = (Logger) field.get(QueryLogging.QUERY_MESSAGE_LOGGER);
            if (!(logger instanceof DroppedHints)) {
                field.set(QueryLogging.QUERY_MESSAGE_LOGGER, new DroppedHints(logger, hint, refusal));
            }
        } catch (ReflectiveOperationException | RuntimeException e) {
            System.getLogger(DroppedHints.class.getName())
                    .log(System.Logger.Level.DEBUG, "A dropped " + hint + " is only logged", e);
        }
    }

    /** The note has the level INFO, and must arrive though nobody would read it. */
    @Override
    public boolean isEnabled(Level level) {
        return level == Level.INFO || logger.isEnabled(level);
    }

    @Override
    protected void doLog(
            Level level, String caller, Object message, Object @Nullable [] values, @Nullable Throwable cause) {
        logger.log(caller, level, message, values, cause);
    }

    @Override
    protected void doLogf(
            Level level, String caller, String format, Object @Nullable [] values, @Nullable Throwable cause) {
        if (values != null && values.length == 1 && hint.equals(values[0])) {
            throw new IllegalArgumentException(refusal);
        }
        logger.logf(caller, level, cause, format, values);
    }
}
