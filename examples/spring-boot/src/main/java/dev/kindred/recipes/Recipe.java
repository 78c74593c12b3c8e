package dev.kindred.recipes;

import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import java.util.ArrayList;
import java.util.List;

/** Add a field and restart: the recipes that are stored still load, filter and sort. */
@Entity
class Recipe {
    @Id
    @GeneratedValue
    long id;

    @Column(unique = true)
    String name;

    int minutes;

    @ElementCollection
    List<String> ingredients = new ArrayList<>();

    protected Recipe() {}

    Recipe(String name, int minutes, List<String> ingredients) {
        this.name = name;
        this.minutes = minutes;
        this.ingredients.addAll(ingredients);
    }
}
