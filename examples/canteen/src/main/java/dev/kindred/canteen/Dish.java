package dev.kindred.canteen;

import javax.jdo.annotations.PersistenceCapable;
import javax.jdo.annotations.Persistent;
import javax.jdo.annotations.PrimaryKey;

/** Orders are numbered from 1 for each dish, and cooked in that order. */
@PersistenceCapable
public class Dish {
    private static final int FULL_STOCK = 5;

    @PrimaryKey
    private String name;

    @Persistent
    private int stock;

    @Persistent
    private int ordered;

    @Persistent
    private int served;

    public Dish(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** Gives the order's number. */
    public int order() {
        stock--;
        return ++ordered;
    }

    public boolean isOversold() {
        return stock < 0;
    }

    /** A task may run twice, so this must do no harm the second time. */
    public void serve(int order) {
        served = Math.max(served, order);
    }

    public void restock() {
        stock = FULL_STOCK;
    }

    public String line() {
        return name + ": " + stock + " left, " + served + " of " + ordered + " orders served\n";
    }
}
