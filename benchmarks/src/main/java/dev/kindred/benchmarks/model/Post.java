package dev.kindred.benchmarks.model;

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
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The blog's aggregate: assigned ids, long text, and no reference to anything outside it. */
@Entity
@Table(indexes = @Index(name = "by_author", columnList = "author, created desc"))
@SuppressWarnings("UnusedVariable") // the providers read the fields
public class Post implements Aggregate {
    @Id
    private long id;

    private String author;
    private String title;

    @Column(length = 2000)
    private String body;

    private Instant created;
    private int counter;

    @ElementCollection
    private Set<String> tags = new HashSet<>();

    @OneToMany(mappedBy = "post", cascade = CascadeType.ALL, orphanRemoval = true)
    private Set<Comment> children = new HashSet<>();

    protected Post() {}

    Post(long number, int group) {
        this.id = number + 1;
        this.author = author(group);
        this.title = title(number);
        this.body = body(number);
        this.created = Aggregate.timeOf(number);
        this.tags.addAll(tags(number));
        for (int i = 0; i < CHILDREN; i++) {
            children.add(new Comment(id * CHILDREN + i, this));
        }
    }

    public static String author(int group) {
        return "author" + group;
    }

    public static String title(long number) {
        return "Post number " + number;
    }

    public static String body(long number) {
        return ("Some words about " + number + ". ").repeat(12);
    }

    public static List<String> tags(long number) {
        return IntStream.range(0, TAGS).mapToObj(i -> "tag" + (number + i) % 50).toList();
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public Instant time() {
        return created;
    }

    @Override
    public boolean isWhole() {
        return children.size() == CHILDREN && tags.size() == TAGS;
    }

    @Override
    public void count() {
        counter++;
    }
}
