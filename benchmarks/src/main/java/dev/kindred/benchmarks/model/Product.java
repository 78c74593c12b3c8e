package dev.kindred.benchmarks.model;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** What a {@link Line} is for. */
@Entity
@SuppressWarnings("UnusedVariable") // the providers read the fields
public class Product {
    static final int COUNT = 200;

    @Id
    private long id;

    private String name;

    protected Product() {}

    Product(long id) {
        this.id = id;
        this.name = "Product " + id;
    }

    public boolean isNamed() {
        return name.equals("Product " + id);
    }
}
