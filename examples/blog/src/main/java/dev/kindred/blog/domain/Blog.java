package dev.kindred.blog.domain;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.List;

/** The root of everything that is stored. */
@Entity
public class Blog {
    @Id
    private String name;

    // Orphan removal makes the relation owned: each entry's key lies under its blog's.
    @OneToMany(mappedBy = "blog", orphanRemoval = true)
    private List<Entry> entries = new ArrayList<>();

    protected Blog() {}

    Blog(String name) {
        this.name = name;
    }

    public List<Entry> entries() {
        return entries;
    }
}
