package dev.kindred.benchmarks;

import dev.kindred.annotations.Unindexed;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;

/** An aggregate. Both providers get the same indexes: the one declared here, and those that its relations need. */
@Entity
@Unindexed
@Table(indexes = @Index(columnList = "author, posted desc"))
public class Post {
    static final int COMMENTS = 10;
    static final int TAGS = 3;

    @Id
    long id;

    String author;
    String title;

    @Column(length = 2000)
    String body;

    Instant posted;
    int score;

    @ElementCollection
    Set<String> tags = new HashSet<>();

    @OneToMany(mappedBy = "post", cascade = CascadeType.ALL, orphanRemoval = true)
    Set<Comment> comments = new HashSet<>();

    protected Post() {}

    Post(long id, String author) {
        this.id = id;
        this.author = author;
        this.title = "Post number " + id;
        this.body = ("Some words about " + id + ". ").repeat(12);
        this.posted = Instant.ofEpochSecond(1_700_000_000 + id);
        for (int i = 0; i < TAGS; i++) {
            tags.add("tag" + (id + i) % 50);
        }
        for (int i = 0; i < COMMENTS; i++) {
            comments.add(new Comment(id * COMMENTS + i, this));
        }
    }
}
