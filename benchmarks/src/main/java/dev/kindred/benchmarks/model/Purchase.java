package dev.kindred.benchmarks.model;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import jakarta.persistence.TableGenerator;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.IntFunction;

/** The shop's aggregate: generated ids, a version, decimals, an embeddable, and references that must hold. */
@Entity
@Table(indexes = @Index(name = "by_customer", columnList = "customer_id, created desc"))
@SuppressWarnings("UnusedVariable") // the providers read the fields
public class Purchase implements Aggregate {
    /** How far a purchase has come. */
    public enum Stage {
        PLACED,
        PAID,
        SHIPPED
    }

    @Id
    @GeneratedValue(strategy = GenerationType.TABLE, generator = "purchases")
    @TableGenerator(name = "purchases", table = "ids", allocationSize = 1_000)
    private long id;

    @Version
    private int version;

    @ManyToOne(fetch = FetchType.LAZY)
    @JoinColumn(name = "customer_id")
    private Customer customer;

    @Enumerated(EnumType.STRING)
    private Stage stage;

    @Embedded
    private Address address;

    @Column(precision = 12, scale = 2)
    private BigDecimal total;

    private Instant created;
    private int counter;

    @ElementCollection
    private Set<String> tags = new HashSet<>();

    @OneToMany(mappedBy = "purchase", cascade = CascadeType.ALL, orphanRemoval = true)
    private Set<Line> children = new HashSet<>();

    protected Purchase() {}

    Purchase(long number, Customer customer, IntFunction<Product> products) {
        this.customer = customer;
        this.stage = Stage.values()[(int) (number % 3)];
        this.address = new Address(number);
        this.total = BigDecimal.valueOf(number % 100_000, 2);
        this.created = Aggregate.timeOf(number);
        this.tags.addAll(Post.tags(number));
        for (int i = 0; i < CHILDREN; i++) {
            children.add(new Line(this, products.apply((int) ((number * 7 + i) % Product.COUNT)), 1 + i % CLASSES));
        }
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
