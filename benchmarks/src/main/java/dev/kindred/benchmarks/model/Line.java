package dev.kindred.benchmarks.model;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.TableGenerator;
import java.math.BigDecimal;

/** A child of a {@link Purchase}. */
@Entity
@SuppressWarnings("UnusedVariable") // the providers read the fields
public class Line {
    @Id
    @GeneratedValue(strategy = GenerationType.TABLE, generator = "lines")
    @TableGenerator(name = "lines", table = "ids", allocationSize = 1_000)
    private long id;

    @ManyToOne(fetch = FetchType.LAZY)
    private Purchase purchase;

    @ManyToOne(fetch = FetchType.LAZY)
    private Product product;

    private int quantity;

    @Column(precision = 12, scale = 2)
    private BigDecimal price;

    protected Line() {}

    Line(Purchase purchase, Product product, int quantity) {
        this.purchase = purchase;
        this.product = product;
        this.quantity = quantity;
        this.price = BigDecimal.valueOf(995L * quantity, 2);
    }

    boolean knowsItsProduct() {
        return product.isNamed();
    }
}
