package dev.kindred.blog.domain;

import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Lob;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.time.Instant;

/** A child of its entry. Adding one does not rewrite the entry, so comments never conflict with each other. */
@Entity
@Table(indexes = @Index(columnList = "entry, posted desc"))
public class Comment {
    @Id
    @GeneratedValue
    private long id;

    @ManyToOne(fetch = FetchType.LAZY)
    private Entry entry;

    private Instant posted = Instant.now();

    @Embedded
    private Author author;

    @Lob
    private String text;

    protected Comment() {}

    Comment(Entry entry, Author author, String text) {
        this.entry = entry;
        this.author = author;
        this.text = text;
    }

    public Entry entry() {
        return entry;
    }

    public Instant posted() {
        return posted;
    }

    public Author author() {
        return author;
    }

    public String text() {
        return text;
    }
}
