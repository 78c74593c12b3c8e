package dev.kindred.blog.domain;

import dev.kindred.Kindred;
import dev.kindred.Queries;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Page;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EntityNotFoundException;
import jakarta.persistence.TypedQuery;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and writes the blog. Each method is one transaction, which Kindred runs again if it meets a conflict. */
public final class Entries {
    private static final String BLOG = "main";
    private static final int ENTRIES_PER_PAGE = 10;
    private static final int COMMENTS_PER_PAGE = 50;

    private final EntityManagerFactory factory;

    public Entries(EntityManagerFactory factory) {
        this.factory = factory;
    }

    /** Creates the blog with some first entries, unless the store has it already. */
    public void createBlog(List<Draft> drafts) {
        Kindred.runInTransaction(factory, em -> {
            if (em.find(Blog.class, BLOG) == null) {
                Blog blog = new Blog(BLOG);
                em.persist(blog);
                drafts.forEach(draft -> em.persist(new Entry(blog, draft)));
            }
        });
    }

    public Page<Entry> newest(@Nullable Cursor after) {
        return page("from Entry e where e.blog = :blog order by e.posted desc", Map.of(), after);
    }

    public Page<Entry> tagged(String tag, @Nullable Cursor after) {
        return page(
                "from Entry e where e.blog = :blog and :tag member of e.tags order by e.posted desc",
                Map.of("tag", tag),
                after);
    }

    public Page<Entry> writtenBy(String name, @Nullable Cursor after) {
        return page(
                "from Entry e where e.blog = :blog and e.author.name = :name order by e.posted desc",
                Map.of("name", name),
                after);
    }

    public Page<Comment> comments(Entry entry, @Nullable Cursor after) {
        return Kindred.transact(factory, em -> {
            TypedQuery<Comment> query =
                    em.createQuery("from Comment c where c.entry = :entry order by c.posted desc", Comment.class);
            return Queries.page(query.setParameter("entry", entry), COMMENTS_PER_PAGE, after);
        });
    }

    public Entry get(long id) {
        return Kindred.transact(factory, em -> entry(em, id));
    }

    public Entry post(Draft draft) {
        return Kindred.transact(factory, em -> {
            Entry entry = new Entry(em.getReference(Blog.class, BLOG), draft);
            em.persist(entry);
            return entry;
        });
    }

    /** Changes an entry, provided that it still has the version that the editor saw. */
    public void edit(long id, long version, Draft draft) {
        Kindred.runInTransaction(factory, em -> {
            Entry entry = entry(em, id);
            if (entry.version() != version) {
                throw new StaleEditException(id);
            }
            entry.revise(draft);
        });
    }

    /** Deletes an entry and, since it owns them, its comments. */
    public void delete(long id) {
        Kindred.runInTransaction(factory, em -> em.remove(entry(em, id)));
    }

    public void comment(long id, Author author, String text) {
        Kindred.runInTransaction(factory, em -> em.persist(new Comment(entry(em, id), author, text)));
    }

    private Page<Entry> page(String jpql, Map<String, String> parameters, @Nullable Cursor after) {
        return Kindred.transact(factory, em -> {
            TypedQuery<Entry> query =
                    em.createQuery(jpql, Entry.class).setParameter("blog", em.getReference(Blog.class, BLOG));
            parameters.forEach(query::setParameter);
            return Queries.page(query, ENTRIES_PER_PAGE, after);
        });
    }

    private static Entry entry(EntityManager em, long id) {
        Entry entry = em.find(Entry.class, id);
        if (entry == null) {
            throw new EntityNotFoundException("There is no entry " + id + ".");
        }
        return entry;
    }
}
