package dev.kindred.appengine.jdo;

import com.google.appengine.api.datastore.Key;
import javax.jdo.annotations.IdGeneratorStrategy;
import javax.jdo.annotations.PersistenceCapable;
import javax.jdo.annotations.Persistent;
import javax.jdo.annotations.PrimaryKey;

@PersistenceCapable
public class Ingredient {
    @PrimaryKey
    @Persistent(valueStrategy = IdGeneratorStrategy.IDENTITY)
    private Key key;

    @Persistent
    private String name;

    @Persistent
    private int grams;

    public Ingredient(String name, int grams) {
        this.name = name;
        this.grams = grams;
    }

    public Key key() {
        return key;
    }

    public String name() {
        return name;
    }

    public int grams() {
        return grams;
    }
}
