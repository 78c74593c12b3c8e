package dev.kindred.blog.domain;

import dev.kindred.Kindred;
import dev.kindred.blog.accounts.AccountKind;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Page;
import dev.kindred.datastore.patterns.DenseSequence;
import dev.kindred.typed.KindQuery;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EntityNotFoundException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The comments on entries. */
public final class Comments {
    private static final int PER_PAGE = 50;

    private final EntityManagerFactory factory;
    private final Object[] turns = Stream.generate(Object::new).limit(1_024).toArray();

    public Comments(EntityManagerFactory factory) {
        this.factory = factory;
    }

    public Page<Comment> on(Entry entry, @Nullable Cursor after) {
        return Kindred.transact(factory, em -> newest(em, entry).page(PER_PAGE, after));
    }

    static KindQuery<Comment> newest(EntityManager em, Entry entry) {
        return CommentKind.query(em).where(CommentKind.ENTRY.eq(entry)).orderBy(CommentKind.ID.asc());
    }

    /** One author's comments share a sequence. Dozens at once would use up their retries, so they wait in line. */
    public void inTurn(String author, Runnable transaction) {
        synchronized (turns[Math.floorMod(author.hashCode(), turns.length)]) {
            transaction.run();
        }
    }

    /** Writes the comment, its author's sequence and one shard of the count: nothing that all commenters share. */
    public void add(EntityManager em, String author, long entryNumber, String text) {
        Entry entry = Entries.find(em, entryNumber);
        Datastore datastore = em.unwrap(Datastore.class);
        long number =
                DenseSequence.of(AccountKind.key(author).key(), "comments").next(datastore);
        entry.commentCount().add(datastore, 1);
        em.persist(new Comment(entry, author, number, text));
    }

    /** Returns the number of the comment's entry. */
    public long delete(EntityManager em, String user, String id) {
        Comment comment = CommentKind.key(id).find(em).orElseThrow(EntityNotFoundException::new);
        if (!user.equals(comment.author()) && !user.equals(comment.entry.author())) {
            throw new NotAllowedException("Only its author, or the entry's, may delete a comment.");
        }
        comment.entry.commentCount().add(em.unwrap(Datastore.class), -1);
        em.remove(comment);
        return comment.entry.number();
    }
}
