package dev.kindred.blog.web;

import java.util.Locale;

/** A field of a form, with its limit. */
public enum Field {
    TITLE("Title", 200),
    BODY("Text", 50_000),
    TAGS("Tags", 400),
    COVER("Cover image", 0),
    FILE("File", 0),
    TEXT("Comment", 4_000),
    NAME("Name", 30),
    PASSWORD("Password", 200),
    NEW_PASSWORD("New password", 200);

    public final String label;
    final int maxLength;

    Field(String label, int maxLength) {
        this.label = label;
        this.maxLength = maxLength;
    }

    public String parameter() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isRequired() {
        return this != TAGS && this != COVER;
    }

    public boolean isMultiline() {
        return this == BODY || this == TEXT;
    }

    public boolean isSecret() {
        return this == PASSWORD || this == NEW_PASSWORD;
    }
}
