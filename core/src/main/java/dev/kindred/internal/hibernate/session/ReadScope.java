package dev.kindred.internal.hibernate.session;

import dev.kindred.internal.work.UnitOfWork;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A session's transaction as it was when this was opened, or a snapshot that lasts until this is closed. */
public final class ReadScope implements AutoCloseable {
    private final SessionWork session;
    private final UnitOfWork reads;
    private final boolean own;

    ReadScope(SessionWork session, UnitOfWork reads, boolean own) {
        this.session = session;
        this.reads = reads;
        this.own = own;
    }

    public <T extends @Nullable Object> T read(Function<UnitOfWork, T> work) {
        return session.readFrom(reads, work);
    }

    @Override
    public void close() {
        if (own) {
            reads.close();
        }
    }
}
