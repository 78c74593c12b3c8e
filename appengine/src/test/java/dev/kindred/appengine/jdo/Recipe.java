package dev.kindred.appengine.jdo;

import com.google.appengine.api.datastore.Key;
import java.util.ArrayList;
import java.util.List;
import javax.jdo.annotations.Element;
import javax.jdo.annotations.IdGeneratorStrategy;
import javax.jdo.annotations.PersistenceCapable;
import javax.jdo.annotations.Persistent;
import javax.jdo.annotations.PrimaryKey;

@PersistenceCapable
public class Recipe {
    @PrimaryKey
    @Persistent(valueStrategy = IdGeneratorStrategy.IDENTITY)
    private Key key;

    @Persistent
    private String title;

    @Persistent
    @Element(dependent = "true")
    private List<Ingredient> ingredients = new ArrayList<>();

    public Recipe(String title) {
        this.title = title;
    }

    public Key key() {
        return key;
    }

    public String title() {
        return title;
    }

    public List<Ingredient> ingredients() {
        return ingredients;
    }
}
