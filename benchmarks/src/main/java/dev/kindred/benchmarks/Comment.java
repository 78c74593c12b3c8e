package dev.kindred.benchmarks;

import dev.kindred.annotations.Unindexed;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;

/** A child of a {@link Post}. */
@Entity
@Unindexed
public class Comment {
    @Id
    long id;

    String body;

    @ManyToOne(fetch = FetchType.LAZY)
    Post post;

    protected Comment() {}

    Comment(long id, Post post) {
        this.id = id;
        this.body = "A comment with the number " + id;
        this.post = post;
    }
}
