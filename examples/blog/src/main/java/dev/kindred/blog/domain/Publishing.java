package dev.kindred.blog.domain;

import static dev.kindred.blog.domain.Entries.BLOG;
import static dev.kindred.blog.domain.Entries.BLOG_NAME;
import static dev.kindred.blog.domain.Entries.NUMBERS;

import dev.kindred.EntityHistory;
import dev.kindred.EntityKeys;
import dev.kindred.Kindred;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Revision;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EntityNotFoundException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What authors do with their entries. A change runs in its caller's transaction, to be committed with its receipt. */
public final class Publishing {
    private final EntityManagerFactory factory;

    public Publishing(EntityManagerFactory factory) {
        this.factory = factory;
    }

    /** Creates the blog, unless the store has it already. */
    public void createBlog() {
        Kindred.runInTransaction(factory, em -> {
            if (BLOG.find(em).isEmpty()) {
                em.persist(new Blog(BLOG_NAME));
            }
        });
    }

    /**
     * Gives entries that were written without {@link VisibleWords} theirs. The rewrite has a name, so later starts read
     * only its record, and it leaves the version alone, so that an open editor can still save.
     */
    public void addVisibleWords() {
        factory.unwrap(Datastore.class)
                .rewrite(
                        "visible-words",
                        Query.kind("Entry"),
                        entry -> {
                            Draft draft = new Draft(
                                    entry.require("title", String.class),
                                    entry.require("body", String.class),
                                    entry.getList("tags", String.class));
                            return entry.toBuilder()
                                    .setUnindexed("visibleWords", VisibleWords.of(draft))
                                    .build();
                        },
                        progress -> {});
    }

    /** The entry, its number and its cover are committed together, or not at all. */
    public Entry post(EntityManager em, String author, Draft draft, @Nullable Upload cover) {
        Key key = NUMBERS.nextKey(em.unwrap(Datastore.class), "Entry");
        Entry entry = new Entry(key, em.getReference(Blog.class, BLOG_NAME), author, draft);
        em.persist(entry);
        if (cover != null) {
            setCover(em, entry, cover);
        }
        return entry;
    }

    public Entry forEditing(String author, long number) {
        return Kindred.transact(factory, em -> own(em, author, number));
    }

    /** Changes an entry, provided that it still has the version that the editor saw. */
    public void edit(
            EntityManager em,
            String author,
            long number,
            long version,
            Draft draft,
            boolean keepCover,
            @Nullable Upload cover) {
        Entry entry = unchanged(own(em, author, number), version);
        entry.revise(draft);
        if (cover != null) {
            setCover(em, entry, cover);
        } else if (!keepCover && entry.hasCover()) {
            entry.coverChanged(false);
            entry.cover().delete(em.unwrap(Datastore.class));
        }
    }

    private static Entry unchanged(Entry entry, long version) {
        if (entry.version() != version) {
            throw new StaleEditException(entry.number());
        }
        return entry;
    }

    private static void setCover(EntityManager em, Entry entry, Upload cover) {
        entry.coverChanged(true);
        entry.cover().write(em.unwrap(Datastore.class), cover.type(), cover.source());
    }

    /** The store deletes the cover, attachments and comments. Counters and revisions would outlive the entry. */
    public void delete(EntityManager em, String author, long number) {
        Entry entry = own(em, author, number);
        Datastore datastore = em.unwrap(Datastore.class);
        entry.viewCount().delete(datastore);
        entry.commentCount().delete(datastore);
        NUMBERS.release(datastore, number);
        history(em, entry).erase();
        em.remove(entry);
    }

    public List<Revision> revisions(String author, long number) {
        return Kindred.transact(
                factory, em -> history(em, own(em, author, number)).newest(Entry.REVISIONS));
    }

    public Entry revision(String author, long number, long revision) {
        return Kindred.transact(factory, em -> past(em, own(em, author, number), revision));
    }

    /** Brings back the text alone. {@link EntityHistory#restore} would bring back whether there was a cover, too. */
    public void restore(EntityManager em, String author, long number, long version, long revision) {
        Entry entry = own(em, author, number);
        Draft past = past(em, entry, revision).draft();
        unchanged(entry, version).revise(past);
    }

    private static Entry past(EntityManager em, Entry entry, long revision) {
        return history(em, entry).get(revision).orElseThrow(EntityNotFoundException::new);
    }

    private static EntityHistory<Entry> history(EntityManager em, Entry entry) {
        return EntityHistory.of(em, Entry.class, EntityKeys.of(em, entry));
    }

    static Entry own(EntityManager em, String author, long number) {
        Entry entry = Entries.find(em, number);
        if (!entry.author().equals(author)) {
            throw new NotAllowedException("Only its author may change an entry or see its history.");
        }
        return entry;
    }
}
