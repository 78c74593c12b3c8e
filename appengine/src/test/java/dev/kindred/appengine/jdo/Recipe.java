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

    /** A lambda, a static method of an interface and a joined string, none of which Java 7's format has. */
    public String summary() {
        return List.copyOf(ingredients).stream()
                .map(each -> each.name() + " for " + title)
                .findFirst()
                .orElseThrow();
    }

    /** Sets a private field without an accessor. */
    public class Editor {
        public void rename(String newTitle) {
            title = newTitle;
        }
    }

    public List<Ingredient> ingredients() {
        return ingredients;
    }
}
