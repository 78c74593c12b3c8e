package dev.kindred.blog.web;

import java.util.Locale;

/** A field of a form, with its limits. */
public enum Field {
    TITLE("Title", 200),
    BODY("Text", 50_000),
    TAGS("Tags", 400),
    NAME("Your name", 80),
    WEBSITE("Website", 200),
    TEXT("Comment", 4_000);

    public final String label;
    public final int maxLength;

    Field(String label, int maxLength) {
        this.label = label;
        this.maxLength = maxLength;
    }

    public String parameter() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isRequired() {
        return this != TAGS && this != WEBSITE;
    }

    public boolean isMultiline() {
        return this == BODY || this == TEXT;
    }
}
