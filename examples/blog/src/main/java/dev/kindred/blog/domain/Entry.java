package dev.kindred.blog.domain;

import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Lob;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One row in the store, with its author and tags inside it, and its comments under it. */
@Entity
@Table(
        indexes = {
            @Index(columnList = "blog, posted desc"),
            @Index(columnList = "blog, tags, posted desc"),
            @Index(columnList = "blog, author.name, posted desc")
        })
public class Entry {
    @Id
    @GeneratedValue
    private long id;

    @Version
    private long version;

    @ManyToOne(fetch = FetchType.LAZY)
    private Blog blog;

    private Instant posted = Instant.now();

    private String title;

    @Lob
    private String body;

    @Embedded
    private Author author;

    @ElementCollection(fetch = FetchType.EAGER)
    private List<String> tags = new ArrayList<>();

    @OneToMany(mappedBy = "entry", orphanRemoval = true)
    private List<Comment> comments = new ArrayList<>();

    protected Entry() {}

    Entry(Blog blog, Draft draft) {
        this.blog = blog;
        revise(draft);
    }

    final void revise(Draft draft) {
        title = draft.title();
        body = draft.body();
        author = draft.author();
        tags.clear();
        tags.addAll(draft.tags());
    }

    public long id() {
        return id;
    }

    public long version() {
        return version;
    }

    public Blog blog() {
        return blog;
    }

    public Instant posted() {
        return posted;
    }

    public String title() {
        return title;
    }

    public String body() {
        return body;
    }

    public Author author() {
        return author;
    }

    public List<String> tags() {
        return tags;
    }

    public List<Comment> comments() {
        return comments;
    }
}
