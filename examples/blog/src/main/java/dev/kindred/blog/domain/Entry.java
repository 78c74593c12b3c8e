package dev.kindred.blog.domain;

import dev.kindred.annotations.History;
import dev.kindred.annotations.Indexed;
import dev.kindred.annotations.Parent;
import dev.kindred.annotations.Searchable;
import dev.kindred.annotations.Unindexed;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.patterns.Blob;
import dev.kindred.datastore.patterns.ShardedCounter;
import jakarta.persistence.Cacheable;
import jakarta.persistence.CascadeType;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.Lob;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A child of its blog, with a key such as {@code Blog("main")/Entry(7)}. */
@Entity
@Cacheable
@History(revisions = Entry.REVISIONS)
public class Entry {
    public static final int REVISIONS = 50;

    @Id
    private Key key;

    @Version
    @Unindexed
    private long version;

    @Parent
    @ManyToOne(fetch = FetchType.LAZY)
    Blog blog;

    @Indexed
    private String author;

    private Instant posted = Instant.now();
    private Instant updated = posted;
    private boolean hasCover;

    @Searchable(weight = 3, language = "en")
    private String title;

    @Searchable
    @Lob
    private String body;

    @Searchable(weight = 2)
    @ElementCollection(fetch = FetchType.EAGER)
    @Indexed
    private List<String> tags;

    @Searchable
    @Lob
    @SuppressWarnings("UnusedVariable") // Only the search index reads it.
    private String visibleWords;

    // Cascading removal makes the relation owned: each attachment's key lies under its entry's.
    @OneToMany(mappedBy = "entry", cascade = CascadeType.ALL, orphanRemoval = true)
    List<Attachment> attachments = new ArrayList<>();

    protected Entry() {}

    Entry(Key key, Blog blog, String author, Draft draft) {
        this.key = key;
        this.blog = blog;
        this.author = author;
        write(draft);
    }

    private void write(Draft draft) {
        title = draft.title();
        body = draft.body();
        tags = new ArrayList<>(draft.tags());
        visibleWords = VisibleWords.of(draft);
    }

    void revise(Draft draft) {
        if (!draft.equals(draft())) {
            write(draft);
            updated = Instant.now();
        }
    }

    /** The time changes even if one cover replaces another, and with it the version by which a stale form is known. */
    void coverChanged(boolean hasCover) {
        this.hasCover = hasCover;
        updated = Instant.now();
    }

    /** The bytes lie under the entry and go with it, but are not loaded with it. */
    Blob cover() {
        return Blob.of(key, "cover");
    }

    /** Counts are kept apart, so that readers never write the entry, evict it from the cache or add a revision. */
    public ShardedCounter viewCount() {
        return ShardedCounter.of(key, "views");
    }

    public ShardedCounter commentCount() {
        return ShardedCounter.of(key, "comments");
    }

    public Draft draft() {
        return new Draft(title, body, List.copyOf(tags));
    }

    public long number() {
        return key.id();
    }

    public long version() {
        return version;
    }

    public String author() {
        return author;
    }

    public Instant posted() {
        return posted;
    }

    public Instant updated() {
        return updated;
    }

    public boolean hasCover() {
        return hasCover;
    }

    public String title() {
        return title;
    }

    public String body() {
        return body;
    }

    public List<String> tags() {
        return tags;
    }
}
