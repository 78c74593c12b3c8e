package dev.kindred.benchmarks.model;

import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;

/** A child of a {@link Post}. */
@Entity
@SuppressWarnings("UnusedVariable") // the providers read the fields
public class Comment {
    @Id
    private long id;

    private String body;
    private int stars;

    @ManyToOne(fetch = FetchType.LAZY)
    private Post post;

    protected Comment() {}

    Comment(long id, Post post) {
        this.id = id;
        this.body = body(id);
        this.stars = (int) (id % Aggregate.CLASSES);
        this.post = post;
    }

    public static String body(long id) {
        return "A comment with the number " + id;
    }

    boolean knowsItsPost() {
        return post.time().equals(Aggregate.timeOf(id / Aggregate.CHILDREN - 1));
    }
}
