package dev.kindred.benchmarks.model;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** Who made a {@link Purchase}. */
@Entity
@SuppressWarnings("UnusedVariable") // the providers read the fields
public class Customer {
    @Id
    private long id;

    private String name;

    protected Customer() {}

    Customer(long id) {
        this.id = id;
        this.name = "Customer " + id;
    }
}
